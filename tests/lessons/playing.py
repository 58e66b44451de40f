from functools import cache

import pytest

from sandbox.formats.documents import read_documents
from sandbox.formats.scenarios import scenario_of
from sandbox.lessons import lessons

each_lesson = pytest.mark.parametrize("slug", lessons())


@cache
def scenario(slug):
    return scenario_of(read_documents(lessons()[slug].text))
