"""JSON in and out through msgspec, which is many times faster than a serializer for each object."""

from collections.abc import Mapping
from typing import IO, Any

import msgspec
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from sandbox.formats.documents import as_text, read_text
from sandbox.formats.errors import InputError, within
from sandbox.formats.fields import Form, parsed, read_form
from sandbox.formats.limits import TOO_DEEP, check_density

_SMALL = 4 * 2**20
_NUMBERS = frozenset({"limit", "revision", "now", "before"})


class JsonParser(BaseParser):
    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        return decode_json(read_text(stream))


class SmallJsonParser(JsonParser):
    """For bodies that are slow to work on, or that are sent on to every viewer."""

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        body = stream.read(_SMALL + 1)
        if len(body) > _SMALL:
            raise InputError(f"this call takes at most {_SMALL // 2**20} MiB")
        return decode_json(as_text(body))


class JsonRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self,
        data: Any,
        accepted_media_type: str | None = None,
        renderer_context: Mapping[str, Any] | None = None,
    ) -> bytes:
        return b"" if data is None else msgspec.json.encode(data)  # a 204 may have no body


def decode_json(text: str) -> Any:
    check_density(text)
    try:
        return msgspec.json.decode(text)
    except msgspec.DecodeError as error:
        raise InputError(str(error)) from None
    except RecursionError:
        raise InputError(TOO_DEEP) from None


def read_nested[F: Form](value: Any, form: type[F], **inner_forms: type[Form]) -> F:
    """`read_form` names, and checks for strangers, only the fields at the top."""
    for name, inner in inner_forms.items():
        if isinstance(value, dict) and value.get(name) is not None:
            with within(name):
                read_form(value[name], inner)
    return read_form(value, form)


def read_query[F: Form](request: Request, form: type[F]) -> F:
    fields: dict[str, Any] = request.query_params.dict()
    for name in _NUMBERS.intersection(fields):
        fields[name] = parsed(name, _whole_number, fields[name])
    for each in msgspec.structs.fields(form):
        if each.encode_name in fields and isinstance(each.default, bool):
            fields[each.encode_name] = {"true": True, "false": False}.get(fields[each.encode_name], "")
    return read_form(fields, form)


def _whole_number(text: str) -> int:
    if not text.isdecimal():
        raise ValueError("expected a whole number")
    return int(text)
