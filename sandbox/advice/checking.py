"""What is wrong with manifests, by line, before they are applied."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import msgspec

from sandbox.engine.actions import Apply, Result
from sandbox.engine.admission.decoding import DecodingError, decode
from sandbox.engine.objects.kinds import KINDS
from sandbox.engine.records import Json
from sandbox.engine.simulation import Simulation
from sandbox.formats.documents import Document
from sandbox.formats.errors import FieldPath, InputError
from sandbox.formats.manifests import objects_of
from sandbox.formats.scenarios import is_scenario, scenario_of
from sandbox.formats.sources import is_live, read_source
from sandbox.formats.yaml_in import locate

_MOST_FAULTS = 50
_UNKNOWN_FIELD = re.compile(r'unknown field "([^"]+)"')
_QUANTITY_RULE = re.compile(r"quantities must match the regular expression '.*'")
_QUANTITY_HINT = "expected a quantity, such as 512Mi, 2Gi or 250m"
_STEP = re.compile(r"\[([0-9]{1,9})\]|\[([^\]]+)\]|([^.\[\]]+)")


class Fault(msgspec.Struct, frozen=True):
    line: int
    column: int
    message: str


def faults_in(sim: Simulation, text: str) -> list[Fault]:
    """`sim` is left as it was. A refusal by the cluster's state, such as a quota's, is no fault."""
    try:
        documents = read_source("", text).documents
        if any(map(is_scenario, documents)):
            scenario_of(documents)
            return []
    except InputError as error:
        return [_unreadable(error)]
    # One rehearsal for all, since a document may need what an earlier one makes.
    with sim.rehearsal():
        faults = list(islice((fault for each in documents for fault in _faults(sim, each)), _MOST_FAULTS))
    return sorted(faults, key=lambda fault: (fault.line, fault.column))


def _unreadable(error: InputError) -> Fault:
    return Fault(error.line or 1, error.column or 1, error.message)


def _faults(sim: Simulation, document: Document) -> Iterator[Fault]:
    try:
        objects = objects_of([document])
    except InputError as error:
        yield _unreadable(error)
        return
    is_list = "items" in document.value
    for index, item in enumerate(objects):
        if is_list and is_live(item):
            continue
        top = ("items", index) if is_list else ()
        result = sim.act(Apply([*_namespace_of(item), item], like_kubectl=True))[-1]
        for path, message in _complaints(item, result):
            line, column = locate(document.text, (*top, *path))
            yield Fault(document.lines_before + line, column, _QUANTITY_RULE.sub(_QUANTITY_HINT, message))


def _namespace_of(item: Json) -> list[Json]:
    """To be applied first, since the refusal for a missing namespace would hide every other."""
    match item:
        case {"metadata": {"namespace": str(name)}}:
            return [{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}]
    return []


def _complaints(item: Json, result: Result) -> list[tuple[FieldPath, str]]:
    if result.message.startswith("no matches"):
        return [(("apiVersion" if item["kind"] in KINDS else "kind",), result.message)]
    if result.code == 400:
        unknown = [(_path(found[1]), found[0]) for found in _UNKNOWN_FIELD.finditer(result.message)]
        return unknown or _mistyped(item) or [((), result.message)]
    causes = (result.details or {}).get("causes", ())
    return [(_path(each["field"]), f"{each['field']}: {each['message']}") for each in causes]


def _path(field: str) -> FieldPath:
    return tuple(int(index) if index else key or name for index, key, name in _STEP.findall(field))


def _mistyped(item: Json) -> list[tuple[FieldPath, str]]:
    """The API server names only the first such value, and not where it is, so each part is read alone."""
    kind = KINDS.get(item["kind"])
    type_name = kind.schema(item["apiVersion"]) if kind else ""

    def refusal(whole: Json) -> str:
        try:
            decode(whole, type_name)
        except DecodingError as error:
            return str(error)
        return ""

    return list(islice(_culprits(item, (), refusal), _MOST_FAULTS)) if type_name else []


def _culprits(value: Any, path: FieldPath, refusal: Callable[[Json], str]) -> Iterator[tuple[FieldPath, str]]:
    if not (message := refusal(_alone_at(path, value))):
        return
    if not isinstance(value, dict | list) or refusal(_alone_at(path, type(value)())):
        yield path, message
        return
    for step, part in value.items() if isinstance(value, dict) else enumerate(value):
        yield from _culprits(part, (*path, step), refusal)


def _alone_at(path: FieldPath, value: Any) -> Any:
    for step in reversed(path):
        value = [value] if isinstance(step, int) else {step: value}
    return value
