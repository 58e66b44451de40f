"""Describes msgspec Structs to drf-spectacular, so that the page's types can come from the schema."""

from collections.abc import Callable, Iterable
from typing import Any

import msgspec
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.utils import OpenApiExample, OpenApiParameter, OpenApiResponse, extend_schema

from api.shapes import Failure, StreamMessage, StreamRequest
from sandbox.engine.records import Json

Shape = type[msgspec.Struct] | Json
"""A Struct, or a JSON schema."""

_REFERENCE = "#/components/schemas/{name}"
_structs: set[type[msgspec.Struct]] = {StreamMessage, StreamRequest}


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "api.rest.access.BearerToken"
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> Json:
        return {"type": "http", "scheme": "bearer"}


def described[Handler: Callable[..., Any]](
    operation: str,
    answer: Shape | None,
    *,
    body: Shape | None = None,
    query: type[msgspec.Struct] | None = None,
    example: Json | None = None,
    statuses: tuple[int, ...] = (200,),
    media_type: str = "application/json",
    answer_type: str = "application/json",
) -> Callable[[Handler], Handler]:
    responses: dict[Any, Any] = {
        (status, answer_type): OpenApiResponse(_schema(answer) if answer and status != 204 else None, "Done.")
        for status in statuses
    }
    responses["4XX"] = OpenApiResponse(_schema(Failure), "Refused.")
    return extend_schema(
        operation_id=operation,
        request={media_type: _schema(body)} if body else None,
        responses=responses,
        parameters=_parameters(query) if query else None,
        examples=[OpenApiExample("Example", example, request_only=True)] if example else None,
    )


def one_of(shapes: Iterable[Shape]) -> Json:
    return {"oneOf": [_schema(shape) for shape in shapes]}


def add_structs(result: Json, **_context: Any) -> Json:
    structs = sorted(_structs, key=lambda struct: struct.__name__)
    _, components = msgspec.json.schema_components(structs, ref_template=_REFERENCE)
    result["components"]["schemas"] = dict(sorted(components.items()))
    return result


def _schema(shape: Shape) -> Json:
    if isinstance(shape, dict):
        return shape
    _structs.add(shape)
    return {"$ref": _REFERENCE.format(name=shape.__name__)}


def _parameters(query: type[msgspec.Struct]) -> list[OpenApiParameter]:
    schema = msgspec.json.schema(query)["$defs"][query.__name__]
    return [
        OpenApiParameter(name, _never_null(field), required=name in schema["required"])
        for name, field in schema["properties"].items()
    ]


def _never_null(field: Json) -> Json:
    """A query leaves a parameter out instead."""
    return next((choice for choice in field.get("anyOf", ()) if choice != {"type": "null"}), field)
