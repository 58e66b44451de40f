"""Request bodies in JSON, YAML or protobuf, as plain JSON values."""

from typing import Any

from api.kube.call import Call, Request
from api.rest.wire import decode_json
from sandbox.engine.errors import ApiError
from sandbox.engine.records import Json
from sandbox.formats.documents import read_documents
from sandbox.formats.limits import plain_copy
lazy from api.kube import protobuf  # slow to import, and few requests need it

JSON, YAML, PROTOBUF = "application/json", "application/yaml", "application/vnd.kubernetes.protobuf"
LARGEST_BODY = 3 * 2**20  # the API server's


def unsupported(*accepted: str) -> ApiError:
    why = "the body of the request was in an unknown format"
    return ApiError(415, f"{why} - accepted media types include: {', '.join(accepted)}")


def read_body(request: Request) -> Any:
    if len(request.body) > LARGEST_BODY:
        raise ApiError(413, f"Request entity too large: limit is {LARGEST_BODY}")
    if request.media_type == PROTOBUF:
        return plain_copy(protobuf.decode(request.body))
    text = request.body.decode(errors="replace")
    if request.media_type.endswith("+yaml") or request.media_type == YAML:
        return next((document.value for document in read_documents(text)), None)
    return plain_copy(decode_json(text))


def read_mapping(request: Request) -> Json:
    if request.media_type not in (JSON, YAML, PROTOBUF):
        raise unsupported(JSON, YAML, PROTOBUF)
    return as_mapping(read_body(request))


def as_mapping(value: Any, what: str = "the body of the request") -> Json:
    if not isinstance(value, dict):
        raise ApiError(400, f"{what} must be an object")
    return value


def read_object(request: Request, type_meta: Json) -> Json:
    return as_object(read_mapping(request), type_meta)


def read_about_pod(call: Call, type_meta: Json) -> Json:
    """A Binding or an Eviction."""
    item = read_object(call.request, type_meta)
    if call.address.name and item["metadata"].get("name") != call.address.name:
        raise ApiError(400, f"name in URL does not match name in {item['kind']} object")
    return item


def as_object(value: Json, type_meta: Json) -> Json:
    """With metadata, and with the apiVersion and kind that the path implies."""
    item = value | {field: value.get(field) or implied for field, implied in type_meta.items()}
    for field, implied in type_meta.items():
        if item[field] != implied:
            raise ApiError(
                400, f"the {field} in the data ({item[field]}) does not match the expected {implied}"
            )
    return item | {"metadata": as_mapping(item.get("metadata") or {}, "metadata")}
