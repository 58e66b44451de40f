"""Reading an object by its schema, as Go's round trip through typed structs does.

One pass checks types, sets unknown fields aside, drops empty values, respells quantities and fills in
defaults. The result shares nothing with its input, and the rest of the engine can trust its types.
"""

from contextlib import suppress
from datetime import datetime
from typing import Any

from sandbox.engine.admission.defaults import CONSTANTS, RULES
from sandbox.engine.admission.workloads import as_v2
from sandbox.engine.objects.kinds import FIELDS
from sandbox.engine.objects.quantity import canonical
from sandbox.engine.records import Json

Path = tuple[Any, str | int] | None
"""A chain of (parent, step), spelled out only when something is wrong."""

_JSON_TYPES = {dict: "object", list: "array", str: "string", bool: "bool", int: "number", float: "number"}
_RANGES = {"int32": 2**31, "int64": 2**63, "intstr": 2**31}
# The schema does not say which fields are pointers, and only pointers keep a zero value.
_EMPTY_MATTERS = {"storageClassName", "policies"}
_ZERO_IS_UNSET = {
    "hostNetwork", "hostPID", "hostIPC", "hostPort", "readOnly", "stdin", "tty",
    "paused", "minReadySeconds", "unschedulable", "globalDefault",
    "initialDelaySeconds", "periodSeconds", "successThreshold", "failureThreshold",
}  # fmt: skip
# Structs that Go holds by value: there even when nobody wrote them.
_ALWAYS_PRESENT = {
    type_name: names
    for type_name, fields in FIELDS.items()
    if (
        names := [
            name for name in ("metadata", "spec", "template", "jobTemplate") if fields.get(name) in FIELDS
        ]
    )
}


class DecodingError(ValueError):
    pass


def decode(item: Json, type_name: str) -> tuple[Json, list[str]]:
    """The object as it would be stored, and the paths of the fields that the schema does not have."""
    unknown: list[str] = []
    if type_name == "v1.HorizontalPodAutoscaler":
        # One that has been merged into a stored object has fields of both versions.
        if not (isinstance(item.get("metadata"), dict) and "uid" in item["metadata"]):
            item = _struct(item, type_name, None, unknown)
        item, type_name = as_v2(item) | {"status": None}, "v2.HorizontalPodAutoscaler"
    return _struct(item, type_name, None, unknown), sorted(unknown)


def _struct(value: Json, type_name: str, path: Path, unknown: list[str]) -> Json:
    fields = FIELDS[type_name]
    result: Json = {}
    for name, raw in value.items():
        wanted = fields.get(name)
        if wanted is None:
            unknown.append(_spell((path, name), indexes=True))
        elif wanted == "string" and type(raw) is str:
            if raw or name in _EMPTY_MATTERS:
                result[name] = raw
        elif raw is not None:
            read = _value(raw, wanted, type_name, (path, name), unknown)
            if read or name in _EMPTY_MATTERS or (wanted[0] not in "[{" and name not in _ZERO_IS_UNSET):
                result[name] = read
    for name in _ALWAYS_PRESENT.get(type_name, ()):
        if name not in result:
            result[name] = _struct({}, fields[name], None, unknown)
    if type_name in CONSTANTS:
        result |= {name: default for name, default in CONSTANTS[type_name].items() if name not in result}
    if type_name in RULES:
        RULES[type_name](result)
    return result


def _value(raw: Any, wanted: str, holder: str, path: Path, unknown: list[str]) -> Any:
    given = type(raw)
    if wanted in FIELDS:
        if given is dict or raw is None:
            return _struct(raw or {}, wanted, path, unknown)
    elif wanted == "string":
        if given is str or raw is None:
            return raw or ""
    elif wanted == "time":
        if given is str:
            return _time(raw)
    elif wanted == "quantity":
        try:
            return canonical("0" if raw is None else str(raw).strip())
        except ValueError as error:
            raise DecodingError(str(error)) from None
    elif wanted[0] == "[":
        if given is list:
            return [_value(each, wanted[2:], holder, (path, n), unknown) for n, each in enumerate(raw)]
    elif wanted[0] == "{":
        if given is dict:
            return {key: _value(each, wanted[2:], holder, path, unknown) for key, each in raw.items()}
    elif wanted in _RANGES:
        if wanted == "intstr" and given is str:
            return raw
        if given in (int, float) and -_RANGES[wanted] <= raw < _RANGES[wanted] and raw == int(raw):
            return int(raw)
    elif wanted == "any" or given is bool:
        return raw
    what = _JSON_TYPES.get(given, "null") + (f" {raw}" if wanted in _RANGES and given in (int, float) else "")
    go_type = (
        wanted.replace("{}", "map[string]")
        .replace("intstr", "int32")
        .replace("time", "string")
        .replace("quantity", "resource.Quantity")
    )
    field = f"{holder.partition('.')[2]}.{_spell(path, indexes=False)}"
    raise DecodingError(f"json: cannot unmarshal {what} into Go struct field {field} of type {go_type}")


def _time(text: str) -> str:
    with suppress(ValueError):
        if datetime.fromisoformat(text).tzinfo:
            return text
    raise DecodingError(f'parsing time "{text}" as "2006-01-02T15:04:05Z07:00": cannot parse it')


def _spell(path: Path, *, indexes: bool) -> str:
    steps = []
    while path:
        path, step = path
        steps.append(f".{step}" if isinstance(step, str) else f"[{step}]" if indexes else "")
    return "".join(reversed(steps)).removeprefix(".")
