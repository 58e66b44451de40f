"""The JSON Schema of scenario files, drawn from the forms that read them."""

from typing import Any

import msgspec

from sandbox.engine.records import Json
from sandbox.formats.actions import FORMS, RunRequest
from sandbox.formats.expectations import ExpectObjects, ExpectRefusal
from sandbox.formats.scenarios import API_VERSION, Chapter, ScenarioFile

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
    schema = _form(ScenarioFile)
    schema["properties"] |= {
        "apiVersion": {"const": API_VERSION},
        "kind": {"const": "Scenario"},
        "chapters": {"type": "array", "items": _form(Chapter)},
        "steps": {"type": "array", "items": step, "minItems": 1},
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
