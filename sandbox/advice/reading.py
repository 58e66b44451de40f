"""Reading what advice or a question is about, as REST and the command line get it."""

from typing import Any, get_args

from sandbox.advice.attempts import subject_named
from sandbox.advice.questions.types import Question
from sandbox.advice.types import Subject
from sandbox.engine.objects.kinds import kind_named
from sandbox.engine.records import Json
from sandbox.formats.errors import InputError
from sandbox.formats.fields import read_form

QUESTIONS: dict[str, Any] = {each.__struct_config__.tag: each for each in get_args(Question)}
_LONGEST = 317  # a qualified name


def read_question(written: Json) -> Question:
    """Such as `{"question": "replicas", "name": "web"}`."""
    fields = dict(written)
    name = fields.pop("question", None)
    if not isinstance(name, str) or name not in QUESTIONS:
        raise InputError(f"the questions are {', '.join(QUESTIONS)}", field="question")
    form = QUESTIONS[name]
    for field, value in fields.items():
        if not form.__struct_fields__:
            raise InputError(f"{name} takes nothing further", field=field)
        if isinstance(value, str) and (len(value) > _LONGEST or not value.isprintable()):
            raise InputError(f"expected at most {_LONGEST} printable characters", field=field)
    question: Question = read_form(fields, form)
    return question


def subject(word: str, namespace: str, name: str) -> Subject:
    if kind_named(word) is None:
        raise InputError(f'there is no kind "{word}"', field="kind")
    return subject_named(word, namespace, name)
