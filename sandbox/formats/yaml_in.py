"""YAML to JSON values, by kubectl's rules.

No ready-made loader has those rules, so this builds values from libyaml's events. That is also several
times faster, and lets the limits act before memory is spent. No message quotes the text, which may be a
Secret's.
"""

import base64
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import yaml

from sandbox.formats.errors import FieldPath, InputError
from sandbox.formats.limits import (
    CHARACTERS_PER_VALUE,
    MAX_DEPTH,
    NOT_FINITE,
    TOO_DEEP,
    AliasAllowance,
    plain_copy,
)
from sandbox.formats.scalars import Scalar, resolve

_STANDARD = "tag:yaml.org,2002:"
_TAGGED_TYPES = {
    f"{_STANDARD}null": (type(None),),
    f"{_STANDARD}bool": (bool,),
    f"{_STANDARD}int": (int,),
    f"{_STANDARD}float": (int, float),
}
_MERGE = object()  # the key `<<`


def load_yaml(text: str, allowance: AliasAllowance) -> Any:
    """The value of one document; None if it is empty."""
    builder = _Builder(allowance)
    for event in _events(text):
        try:
            builder.take(event)
        except InputError as error:
            error.line, error.column = _position(event.start_mark)
            raise
    return builder.root


def locate(text: str, path: FieldPath) -> tuple[int, int]:
    """The line and column of a field, or of the nearest thing around it that the text spells out."""
    try:
        node: Any = yaml.compose(text, yaml.CSafeLoader)
    except yaml.YAMLError:  # some JSON is not YAML
        return 1, 1
    mark = node.start_mark
    for part in path:
        if isinstance(node, yaml.SequenceNode) and isinstance(part, int) and part < len(node.value):
            node = node.value[part]
            mark = node.start_mark
        elif isinstance(node, yaml.MappingNode) and (pairs := [p for p in node.value if p[0].value == part]):
            key, node = pairs[-1]
            mark = key.start_mark
        else:
            break
    return _position(mark)


def _position(mark: Any) -> tuple[int, int]:
    return mark.line + 1, mark.column + 1


def _events(text: str) -> Iterator[Any]:
    data = text.encode(errors="replace")
    try:
        yield from iter(yaml.CSafeLoader(data).get_event, None)
    except yaml.MarkedYAMLError as error:
        # A key with no colon or an open quote shows only later; the mistake is where it began.
        began_earlier = error.context in ("while scanning a simple key", "while scanning a quoted scalar")
        line, column = _position(error.context_mark if began_earlier else error.problem_mark)
        raise InputError(f"not valid YAML: {_cause(error, text)}", line=line, column=column) from None
    except yaml.reader.ReaderError as error:
        before = data[: error.position].decode(errors="ignore").split("\n")
        raise InputError(
            f"not valid YAML: {error.reason}", line=len(before), column=len(before[-1]) + 1
        ) from None


def _cause(error: Any, text: str) -> str:
    """libyaml's words, unless the text shows one of the usual accidents of copying and pasting."""
    at = error.problem_mark.index
    if text.startswith("\t", at):
        return "a tab cannot indent; use spaces"
    if text.startswith("```", at):
        return "remove the Markdown fence around it"
    if "nesting depth" in error.problem:  # libyaml reads ahead, and so can meet its own limit first
        return TOO_DEEP
    cause = " ".join(filter(None, (error.problem, error.context)))
    return (
        f"{cause}; the text has non-breaking spaces, which are not spaces to YAML"
        if "\xa0" in text
        else cause
    )


@dataclass(slots=True)
class _Open:
    """A list or mapping whose end has not been read yet."""

    value: Any
    anchor: str | None
    weight_before: int
    key: Any = None  # in a mapping, the key that waits for its value


class _Builder:
    def __init__(self, allowance: AliasAllowance) -> None:
        self.root: Any = None
        self._allowance = allowance
        self._open: list[_Open] = []
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._weight = 0

    def take(self, event: Any) -> None:
        kind, anchor, before = type(event), None, self._weight
        if kind is yaml.ScalarEvent:
            self._weight += 1 + len(event.value) // CHARACTERS_PER_VALUE
            if event.value == "<<" and event.implicit[0] and self._wants_key():
                self._open[-1].key = _MERGE
                return
            value, anchor = _scalar(event), event.anchor
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            if len(self._open) >= MAX_DEPTH:
                raise InputError(TOO_DEEP)
            if self._wants_key():
                raise InputError("a list or mapping cannot be a key; if this is a template, render it first")
            self._weight += 1
            self._open.append(_Open({} if kind is yaml.MappingStartEvent else [], event.anchor, before))
            return
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            closed = self._open.pop()
            value, anchor, before = closed.value, closed.anchor, closed.weight_before
        elif kind is yaml.AliasEvent:
            value = self._expand(event.anchor)
        elif kind is yaml.DocumentStartEvent and self._weight:
            raise InputError("kubectl would ignore the rest: separate documents with `---` alone on a line")
        else:
            return
        if anchor:
            self._anchors[anchor] = value, self._weight - before
        self._place(value)

    def _wants_key(self) -> bool:
        return bool(self._open) and self._open[-1].key is None and type(self._open[-1].value) is dict

    def _expand(self, anchor: str) -> Any:
        if anchor not in self._anchors:
            raise InputError("this alias names no earlier anchor; put it in quotes if it is text")
        value, weight = self._anchors[anchor]
        self._allowance.spend(weight)
        self._weight += weight
        return plain_copy(value, len(self._open))

    def _place(self, value: Any) -> None:
        if not self._open:
            self.root = value
            return
        parent = self._open[-1]
        if type(parent.value) is list:
            parent.value.append(value)
        elif parent.key is None:
            parent.key = value if type(value) is str else _key(value)
        else:
            if parent.key is _MERGE:
                _merge(parent.value, value)
            else:
                parent.value[parent.key] = value
            parent.key = None


def _scalar(event: Any) -> Scalar:
    text: str = event.value
    if event.tag == f"{_STANDARD}binary":
        try:
            return base64.b64decode(text).decode(errors="replace")
        except ValueError:
            raise InputError("this !!binary value is not base64") from None
    if event.tag not in _TAGGED_TYPES and (event.tag or not event.implicit[0]):
        return text
    value = resolve(text)
    if event.tag and type(value) not in _TAGGED_TYPES[event.tag]:
        raise InputError(f"this value is not a !!{event.tag.removeprefix(_STANDARD)}")
    if type(value) is float and not math.isfinite(value):
        raise InputError(NOT_FINITE)
    return value


def _key(value: Any) -> str:
    if not isinstance(value, int | float):
        raise InputError("a key must be text, a number or a boolean")
    return str(value).lower()


def _merge(mapping: dict[str, Any], value: Any) -> None:
    """Unlike standard YAML, kubectl lets `<<` override the keys written before it."""
    for source in reversed(value) if isinstance(value, list) else (value,):
        if not isinstance(source, dict):
            raise InputError("`<<` needs a mapping or a list of mappings")
        mapping.update(source)
