import json
from pathlib import Path

import jsonschema
import pytest

from sandbox.formats.schema import scenario_schema
from sandbox.lessons import lessons


def test_the_schema_in_the_docs_is_the_one_that_is_served():
    assert json.loads(Path("docs/scenario.schema.json").read_text()) == json.loads(
        json.dumps(scenario_schema())
    )


@pytest.mark.parametrize("slug", lessons())
def test_every_lesson_meets_the_schema(slug):
    jsonschema.validate(lessons()[slug].scenario, scenario_schema())


@pytest.mark.parametrize(
    "step", [{"remove": {}}, {"delete": {}}, {"run": {"secs": 1}}, {"bind": {"name": "a"}}]
)
def test_the_schema_refuses_what_the_reader_refuses(step):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(
            {"apiVersion": "kubesandbox/v1", "kind": "Scenario", "steps": [step]}, scenario_schema()
        )
