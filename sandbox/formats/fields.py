"""Mappings to typed forms, with errors that name the field."""

import re
from collections.abc import Callable
from typing import Annotated, Any

import msgspec

from sandbox.engine.actions import Target
from sandbox.engine.objects.selectors import Selector
from sandbox.formats.errors import InputError

Name = Annotated[str, msgspec.Meta(min_length=1)]

_MSGSPEC_ERROR = re.compile(r"(?P<message>.*?)(?: - at `\$\.(?P<field>\w+).*`)?", re.DOTALL)
_TYPE_WORDS = {
    "str": "text",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "object": "a mapping",
    "array": "a list",
    "null": "nothing",
}


class Form(msgspec.Struct, kw_only=True, rename="camel"):
    """The fields that a mapping may have."""


class Targeted(Form, kw_only=True):
    kind: Name = "Pod"
    namespace: str = "default"
    name: Name | None = None
    selector: Name | None = None

    def target(self) -> Target:
        if self.name and self.selector:
            raise InputError("give `name` or `selector`, not both")
        if self.selector:
            parsed("selector", Selector.parse, self.selector)
        return Target(self.kind, self.namespace, self.name, self.selector)


def read_form[F: Form](value: Any, form: type[F]) -> F:
    if isinstance(value, dict):
        known = form.__struct_encode_fields__
        for field in value:
            if field not in known:
                raise InputError(f"unknown field; the fields here are {', '.join(known)}", field=field)
    checked: F = converted(value, form)
    return checked


def converted(value: Any, wanted: Any) -> Any:
    try:
        return msgspec.convert(value, wanted)
    except msgspec.ValidationError as error:
        raise _reworded(str(error)) from None


def parsed[T](field: str, parse: Callable[[str], T], text: str) -> T:
    try:
        return parse(text)
    except ValueError as error:
        raise InputError(str(error), field=field) from None


def _reworded(report: str) -> InputError:
    """msgspec speaks of Python's types; people wrote YAML."""
    match = _MSGSPEC_ERROR.fullmatch(report)
    assert match, "the pattern matches any text"
    if missing := re.fullmatch(r"Object missing required field `(\w+)`", match["message"]):
        return InputError("this field is required", field=missing[1])

    def in_words(types: re.Match[str]) -> str:
        names = types[1].removesuffix(" | null").split(" | ")
        return " or ".join(_TYPE_WORDS.get(name, name) for name in names)

    message = re.sub(r"`([a-z| ]+)`", in_words, match["message"])
    return InputError(message[0].lower() + message[1:], field=match["field"])
