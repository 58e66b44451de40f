"""YAML to JSON values, by kubectl's rules.

No ready-made loader has those rules, so this builds values from libyaml's events. That is also several
times faster, and lets the limits act before memory is spent. No message quotes the text, which may be a
Secret's.
"""

import base64
import math
from collections.abc import Iterator
from contextlib import contextmanager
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
_LONGEST_LOCATED = 4 * 2**20  # finding a place takes 40 times the text's size in memory


def load_yaml(text: str, allowance: AliasAllowance) -> Any:
    """The value of one document; None if it is empty.

    One loop with its state in locals, since an export has millions of events and a call for each doubles
    the time.
    """
    document: list[Any] = []
    holder: Any = document  # the list or mapping that is being read
    key: Any = None  # in a mapping, the key that waits for its value
    outer: list[tuple[Any, Any, str | None, int]] = []
    anchors: dict[str, tuple[Any, int]] = {}
    words: dict[str, Scalar] = {}
    value: Any
    weight = 0
    with _reading(text) as events:
        for event in events:
            kind, before = type(event), weight
            try:
                if kind is yaml.ScalarEvent:
                    word, anchor = event.value, event.anchor
                    weight += 1 + len(word) // CHARACTERS_PER_VALUE
                    if event.tag or not event.implicit[0]:
                        value = plain_copy(_scalar(event))  # an escape may spell any character
                    elif word in words:
                        value = words[word]
                    elif word != "<<":
                        value = words[word] = _scalar(event)
                    else:
                        value = _MERGE if key is None and type(holder) is dict else word
                elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
                    if len(outer) >= MAX_DEPTH:
                        raise InputError(TOO_DEEP)
                    if key is None and type(holder) is dict:
                        raise InputError(
                            "a list or mapping cannot be a key; if this is a template, render it first"
                        )
                    outer.append((holder, key, event.anchor, weight))
                    holder, key, weight = {} if kind is yaml.MappingStartEvent else [], None, weight + 1
                    continue
                elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
                    value = holder
                    holder, key, anchor, before = outer.pop()
                elif kind is yaml.AliasEvent:
                    value, added = _expand(anchors, event.anchor, allowance, len(outer))
                    anchor, weight = None, weight + added
                elif kind is yaml.DocumentStartEvent and weight:
                    raise InputError(
                        "kubectl would ignore the rest: separate documents with `---` alone on a line"
                    )
                else:
                    continue
                if anchor and value is not _MERGE:
                    anchors[anchor] = value, weight - before
                if type(holder) is list:
                    holder.append(value)
                elif key is None:
                    key = value if type(value) is str or value is _MERGE else _key(value)
                elif key is _MERGE:
                    _merge(holder, value)
                    key = None
                else:
                    holder[key], key = value, None
            except InputError as error:
                error.line, error.column = _position(event.start_mark)
                raise
    return document[0] if document else None


def _expand(
    anchors: dict[str, tuple[Any, int]], anchor: str, allowance: AliasAllowance, depth: int
) -> tuple[Any, int]:
    if anchor not in anchors:
        raise InputError("this alias names no earlier anchor; put it in quotes if it is text")
    value, weight = anchors[anchor]
    allowance.spend(weight)
    return plain_copy(value, depth), weight


def locate(text: str, path: FieldPath) -> tuple[int, int]:
    """The line and column of a field, or of the nearest thing around it that the text spells out."""
    if len(text) > _LONGEST_LOCATED:
        return 1, 1
    try:
        node: Any = yaml.compose(text.encode(errors="replace"), yaml.CSafeLoader)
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


@contextmanager
def _reading(text: str) -> Iterator[Iterator[Any]]:
    data = text.encode(errors="replace")
    try:
        yield iter(yaml.CSafeLoader(data).get_event, None)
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
    if text.startswith(("//", "/*")):
        return "JSON has no comments, and YAML's start with #"
    if "nesting depth" in error.problem:  # libyaml reads ahead, and so can meet its own limit first
        return TOO_DEEP
    cause = " ".join(filter(None, (error.problem, error.context)))
    return (
        f"{cause}; the text has non-breaking spaces, which are not spaces to YAML"
        if "\xa0" in text
        else cause
    )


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
