"""What is wrong with manifests, by line, before they are applied."""

import re
from collections.abc import Iterator

import msgspec

from sandbox.engine.actions import Apply, Result
from sandbox.engine.simulation import Simulation
from sandbox.formats.documents import Document
from sandbox.formats.errors import FieldPath, InputError
from sandbox.formats.manifests import objects_of
from sandbox.formats.scenarios import is_scenario, scenario_of
from sandbox.formats.sources import is_live, read_source
from sandbox.formats.yaml_in import locate

_MOST_FAULTS = 50
_NAMED_FIELD = re.compile(r'unknown field "([^"]+)"|Go struct field \w+\.(\S+)')
_STEP = re.compile(r"\[([0-9]{1,9})\]|\[([^\]]+)\]|([^.\[\]]+)")


class Fault(msgspec.Struct, frozen=True):
    line: int
    column: int
    message: str


def faults_in(sim: Simulation, text: str) -> list[Fault]:
    """`sim` is left as it was. A refusal by the cluster's state, such as a quota's, is no fault."""
    faults: list[Fault] = []
    try:
        documents = read_source("", text).documents
        if any(map(is_scenario, documents)):
            scenario_of(documents)
            return []
        for document in documents:
            objects = [
                item for item in objects_of([document]) if "items" not in document.value or not is_live(item)
            ]
            with sim.rehearsal():
                results = sim.act(Apply(objects, like_kubectl=True))
            for index, result in enumerate(results):
                faults += _faults(document, ("items", index) if "items" in document.value else (), result)
            if len(faults) >= _MOST_FAULTS:
                break
    except InputError as error:
        return [Fault(error.line or 1, error.column or 1, error.message)]
    return faults


def _faults(document: Document, top: FieldPath, result: Result) -> Iterator[Fault]:
    found = [(each["field"], each["message"]) for each in (result.details or {}).get("causes", ())]
    if result.code == 400:
        fields = [unknown or mistyped for unknown, mistyped in _NAMED_FIELD.findall(result.message)]
        found = [(field, result.message.partition(": ")[2] or result.message) for field in fields or [""]]
    elif result.message.startswith("no matches"):
        found = [("kind", result.message)]
    for field, message in found[:_MOST_FAULTS]:
        path = [int(index) if index else key or name for index, key, name in _STEP.findall(field)]
        line, column = locate(document.text, (*top, *path))
        yield Fault(document.lines_before + line, column, message)
