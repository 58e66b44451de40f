"""JSON values to YAML that kubectl reads back the same.

The values go straight to libyaml's emitter: PyYAML's tree of nodes would take most of the time.
"""

from functools import lru_cache, partial
from io import StringIO
from typing import Any

import yaml

from sandbox.formats.scalars import resolve

_MAPPING_START, _MAPPING_END = yaml.MappingStartEvent(None, None, True), yaml.MappingEndEvent()
_SEQUENCE_START, _SEQUENCE_END = yaml.SequenceStartEvent(None, None, True), yaml.SequenceEndEvent()


def to_yaml(value: Any) -> str:
    text = StringIO()
    dumper: Any = yaml.CSafeDumper(text, allow_unicode=True, width=2**30)
    emit, scalar = dumper.emit, lru_cache(maxsize=4096, typed=True)(partial(_scalar, dumper))

    def write(item: Any) -> None:
        if isinstance(item, dict):
            emit(_MAPPING_START)
            for key, each in item.items():
                emit(scalar(key))
                write(each)
            emit(_MAPPING_END)
        elif isinstance(item, (list, tuple)):
            emit(_SEQUENCE_START)
            for each in item:
                write(each)
            emit(_SEQUENCE_END)
        else:
            emit(scalar(item))

    dumper.open()
    emit(yaml.DocumentStartEvent())
    write(value)
    emit(yaml.DocumentEndEvent())
    dumper.close()
    return text.getvalue()


def _scalar(dumper: Any, value: Any) -> yaml.ScalarEvent:
    node = dumper.represent_data(value)
    plain_tag = dumper.resolve(yaml.ScalarNode, node.value, (True, False))
    is_text = isinstance(value, str)
    style = _style_of(value) if is_text else node.style
    return yaml.ScalarEvent(None, node.tag, (node.tag == plain_tag, is_text), node.value, style=style)


def _style_of(text: str) -> str | None:
    # PyYAML quotes only what it would misread itself, which leaves out `y`, `1e3` and `08`.
    if not isinstance(resolve(text), str) or any(odd in text for odd in "\x85\u2028\u2029"):
        return '"'
    return "|" if "\n" in text else None
