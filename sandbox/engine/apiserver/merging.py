"""Strategic merge patches, and the patch that `kubectl apply` works out. Inputs are never changed."""

from collections.abc import Iterable
from typing import Any

from sandbox.engine.admission.validation.fields import Problems
from sandbox.engine.errors import ApiError, invalid
from sandbox.engine.objects.kinds import FIELDS, MERGES
from sandbox.engine.records import Json

_DIRECTIVES = ("$patch", "$retainKeys", "$setElementOrder/", "$deleteFromPrimitiveList/")


def _field(type_name: str, field: str) -> tuple[str, str, str]:
    """The type of a field or of its items, its patch strategies and its merge key."""
    strategies, _, key = MERGES.get(type_name, {}).get(field, "").partition(":")
    return FIELDS.get(type_name, {}).get(field, "").removeprefix("[]"), strategies, key


def merge(current: Json, patch: Json, type_name: str) -> Json:
    """For a type without a schema, this is a plain JSON merge patch."""
    if patch.get("$patch") == "delete":
        return {}
    if patch.get("$patch", "replace") != "replace":
        raise ApiError(500, f"unknown patch type: {_printed(patch['$patch'])} in map: {_printed(patch)}")
    retained = patch.get("$retainKeys")
    result = {} if patch.get("$patch") == "replace" else dict(current)
    if isinstance(retained, list):
        result = {field: result[field] for field in _among(result, retained, present=True)}
    for field, value in patch.items():
        if field.startswith(_DIRECTIVES):
            continue
        inner, strategies, key = _field(type_name, field)
        before = result.get(field)
        if value is None:
            result.pop(field, None)
        elif isinstance(value, dict):
            result[field] = merge(before if isinstance(before, dict) else {}, value, inner)
        elif isinstance(value, list) and "merge" in strategies and isinstance(before or [], list):
            result[field] = _merge_list(before or [], value, inner, key)
        else:
            result[field] = value
    for field, items in patch.items():
        directive, _, listed = field.partition("/")
        if isinstance(items, list) and isinstance(result.get(listed), list):
            if directive == "$deleteFromPrimitiveList":
                result[listed] = _among(result[listed], items, present=False)
            elif directive == "$setElementOrder":
                result[listed] = _in_order(result[listed], items, _field(type_name, listed)[2])
    return result


def _among(values: Iterable[Any], others: list[Any], *, present: bool) -> list[Any]:
    spelled = set(map(repr, others))  # they need not be hashable
    return [each for each in values if (repr(each) in spelled) == present]


def malformed(patch: Json, why: str) -> ApiError:
    """For a patch whose result cannot be read as an object."""
    problems = Problems()
    problems.invalid("patch", _printed(patch), why)
    return invalid("", "", problems)


def _printed(value: Any) -> str:
    """As Go prints it."""
    if isinstance(value, dict):
        return "map" + _printed([f"{field}:{_printed(value[field])}" for field in sorted(value)])
    if isinstance(value, list):
        return f"[{' '.join(map(_printed, value))}]"
    return "<nil>" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _in_order(items: list[Any], order: list[Any], key: str) -> list[Any]:
    """The items that `order` names trade places among themselves."""
    rank = {_identity(each, key): position for position, each in enumerate(order)}
    ranks = [rank.get(_identity(each, key)) for each in items]
    named = iter(sorted((place, position) for position, place in enumerate(ranks) if place is not None))
    return [
        each if place is None else items[next(named)[1]] for each, place in zip(items, ranks, strict=True)
    ]


def _identity(item: Any, key: str) -> str:
    if key and not (isinstance(item, dict) and key in item):
        raise ApiError(500, f"map: {_printed(item)} does not contain declared merge key: {key}")
    return repr(item[key] if key else item)


def _merge_list(current: list[Any], patch: list[Any], type_name: str, key: str) -> list[Any]:
    if {"$patch": "replace"} in patch:
        return [item for item in patch if item != {"$patch": "replace"}]
    # A key can repeat, as a port does for TCP and UDP: the nth patch item then goes with the nth item.
    positions: dict[str, list[int]] = {}
    for position, item in enumerate(current):
        positions.setdefault(repr(item.get(key) if key else item), []).append(position)
    patched: list[tuple[int | None, Any]] = []
    for item in patch:
        matches = positions.get(_identity(item, key), [])
        if key and item.get("$patch") == "delete":
            matches.clear()
            continue
        match = matches.pop(0) if matches else None
        patched.append(
            (match, merge({} if match is None else current[match], item, type_name) if key else item)
        )
    # Items keep the patch's order, and those it does not name stay ahead of the ones they preceded.
    untouched = sorted((position for left in positions.values() for position in left), reverse=True)
    merged = []
    for match, item in patched:
        while untouched and match is not None and untouched[-1] < match:
            merged.append(current[untouched.pop()])
        merged.append(item)
    return merged + [current[position] for position in reversed(untouched)]


def with_removals(applied: Json, last: Json, type_name: str) -> Json:
    """`applied` as a patch that also removes what `last` set and it does not."""
    # kubectl always sends an annotation of its own, so the object's annotations never go as a whole.
    metadata = applied["metadata"] | {"annotations": applied["metadata"].get("annotations") or {}}
    return _with_removals(applied | {"metadata": metadata}, last, type_name)


def _with_removals(applied: Json, last: Json, type_name: str) -> Json:
    patch: Json = applied | {
        field: None for field in last if field not in applied and not field.startswith("$")
    }
    for field, before in last.items():
        value = applied.get(field)
        inner, strategies, key = _field(type_name, field)
        if isinstance(before, dict) and isinstance(value, dict):
            patch[field] = _changed_map(value, before, inner, strategies)
        elif isinstance(before, list) and isinstance(value, list) and key:
            earlier = {repr(item[key]): item for item in before if isinstance(item, dict) and key in item}
            patch[field] = [
                _changed_map(i, earlier.pop(_identity(i, key), {}), inner, strategies) for i in value
            ]
            patch[field] += [{key: item[key], "$patch": "delete"} for item in earlier.values()]
    for field in applied.keys() - last.keys():
        if isinstance(applied[field], dict):
            patch[field] = _changed_map(applied[field], {}, *_field(type_name, field)[:2])
    return patch


def _changed_map(applied: Json, last: Json, type_name: str, strategies: str) -> Json:
    patch = _with_removals(applied, last, type_name)
    return patch | {"$retainKeys": list(applied)} if "retainKeys" in strategies and applied != last else patch
