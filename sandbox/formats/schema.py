"""The JSON Schema of scenario files, drawn from the forms that read them."""

from typing import Any

import msgspec

from sandbox.engine.records import Json
from sandbox.formats.actions import FORMS, RunRequest
from sandbox.formats.expectations import ExpectObjects, ExpectRefusal
from sandbox.formats.lessons import Chapter, Prediction, WrittenChallenge, WrittenGoal
from sandbox.formats.scenarios import API_VERSION, ScenarioFile

_OBJECTS = {"anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "object"}}]}


def scenario_schema() -> Json:
    run = _form(RunRequest) | _exactly_one("seconds", "steps", "until")
    run["properties"]["until"] = {"const": "settled"}
    verbs = {
        "apply": _OBJECTS,
        "import": _OBJECTS,
        **{verb: _form(form) | _exactly_one("name", "selector") for verb, form in FORMS.items()},
        "request": {"type": "object", "required": ["verb"]},
        "run": run,
        "expect": {"anyOf": [_form(ExpectObjects), _form(ExpectRefusal)]},
    }
    step = {
        "type": "object",
        "properties": verbs,
        "additionalProperties": False,
        "minProperties": 1,
        "maxProperties": 1,
    }
    steps = {"type": "array", "items": {"$ref": "#/$defs/step"}}
    chapter, challenge, schema = _form(Chapter), _form(WrittenChallenge), _form(ScenarioFile)
    chapter["properties"]["predict"] = _form(Prediction)
    challenge["properties"] |= dict.fromkeys(("steps", "trial", "solution"), steps)
    challenge["properties"]["goals"] = {"type": "array", "items": _form(WrittenGoal), "minItems": 1}
    schema["$defs"] = {"step": step}
    schema["properties"] |= {
        "apiVersion": {"const": API_VERSION},
        "kind": {"const": "Scenario"},
        "chapters": {"type": "array", "items": chapter},
        "challenge": challenge,
        "steps": steps | {"minItems": 1},
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A kubesandbox scenario",
    } | schema


def _form(form: Any) -> Json:
    schema: Json = msgspec.json.schema(form)["$defs"][form.__name__]
    del schema["title"]
    return schema | {"additionalProperties": False}


def _exactly_one(*fields: str) -> Json:
    return {"oneOf": [{"required": [field]} for field in fields]}
