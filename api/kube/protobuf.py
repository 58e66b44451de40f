"""Protobuf request bodies as Kubernetes JSON. `scripts/generate_descriptors.py` makes the descriptors."""

import gzip
from base64 import b64encode
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from importlib.resources import files
from typing import Any

from google.protobuf.descriptor_pb2 import FileDescriptorSet
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessages

from api.rest.wire import decode_json
from sandbox.engine.errors import ApiError
from sandbox.engine.records import Json

_MAGIC = b"k8s\0"
_descriptors = gzip.decompress(files(__package__).joinpath("descriptors.pb.gz").read_bytes())
_MESSAGES: dict[str, Any] = GetMessages(FileDescriptorSet.FromString(_descriptors).file)


def decode(body: bytes) -> Json:
    try:
        envelope = _MESSAGES["k8s.io.apimachinery.pkg.runtime.Unknown"].FromString(body.removeprefix(_MAGIC))
        api_version, kind = str(envelope.typeMeta.apiVersion), str(envelope.typeMeta.kind)
        item = _as_json(_message_for(api_version, kind).FromString(envelope.raw))
    except (DecodeError, OverflowError, UnicodeDecodeError) as error:
        raise ApiError(400, f"the body of the request is not valid protobuf: {error}") from None
    return {"apiVersion": api_version, "kind": kind, **item}


def _message_for(api_version: str, kind: str) -> Any:
    group, _, version = api_version.rpartition("/")
    own = f"k8s.io.api.{group.partition('.')[0] or 'core'}.{version}.{kind}"
    message = _MESSAGES.get(
        "k8s.io.apimachinery.pkg.apis.meta.v1.DeleteOptions" if kind == "DeleteOptions" else own
    )
    if message is None:
        raise ApiError(400, f'no kind "{kind}" is registered for version "{api_version}"')
    return message


def _as_json(message: Any) -> Json:
    result: Json = {}
    for field, raw in message.ListFields():
        name, _, option = field.json_name.partition(",")
        if field.message_type and field.message_type.GetOptions().map_entry:
            value: Any = {key: _value(raw[key]) for key in sorted(raw, key=str)}
        else:
            value = [_value(each) for each in raw] if field.is_repeated else _value(raw)
        if option == "inline":
            result |= value
        elif value is not None and not (option == "omitempty" and value in ("", 0)):
            result[name] = value
    return result


def _value(raw: Any) -> Any:
    if isinstance(raw, Message):
        unwrap = _WRAPPERS.get(raw.DESCRIPTOR.name)
        return unwrap(raw) if unwrap else _as_json(raw)
    return b64encode(raw).decode() if isinstance(raw, bytes) else raw


def _time(form: str) -> Callable[[Any], str | None]:
    def spell(time: Any) -> str | None:
        since = timedelta(seconds=time.seconds, microseconds=time.nanos // 1000)
        return (datetime.fromtimestamp(0, UTC) + since).strftime(form) if since else None

    return spell


_WRAPPERS: dict[str, Callable[[Any], Any]] = {
    "Quantity": lambda quantity: quantity.string,
    "IntOrString": lambda either: either.strVal if either.type else either.intVal,
    "Time": _time("%Y-%m-%dT%H:%M:%SZ"),
    "MicroTime": _time("%Y-%m-%dT%H:%M:%S.%fZ"),
    "RawExtension": lambda extension: decode_json(extension.raw.decode(errors="replace") or "null"),
    "FieldsV1": lambda _: {},
    "ExtraValue": lambda extra: list(extra.items),
}
