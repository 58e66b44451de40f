"""From the JSON that a user wrote to a decoded object."""

from sandbox.engine.actions import FieldValidation
from sandbox.engine.admission.decoding import DecodingError, decode
from sandbox.engine.errors import ApiError
from sandbox.engine.objects.kinds import Kind
from sandbox.engine.objects.versions import as_stored
from sandbox.engine.records import Json


def read(kind: Kind, item: Json, namespace: str, validation: FieldValidation) -> tuple[Json, list[str]]:
    """The object, and the warnings about its unknown fields. Raises DecodingError."""
    api_version = item["apiVersion"]
    if type_name := kind.versions[api_version]:
        decoded, unknown = decode(item, type_name)
    else:  # kept as written but for its metadata, which every kind with a schema has alike
        envelope, unknown = decode({"metadata": item.get("metadata")}, "v1.ConfigMap")
        decoded = item | envelope
        if type_name := kind.schema(api_version):
            unknown = decode(item, type_name)[1]
    complaints = [] if validation == "Ignore" else [f'unknown field "{path}"' for path in unknown]
    if complaints and validation == "Strict":
        raise DecodingError(f"strict decoding error: {', '.join(complaints)}")
    decoded["metadata"].pop("namespace", None)
    if kind.namespaced:
        decoded["metadata"]["namespace"] = namespace
    return as_stored(decoded, api_version), complaints


def undecodable(item: Json, error: DecodingError) -> ApiError:
    name, version = item["kind"], item["apiVersion"].rpartition("/")[2]
    return ApiError(400, f'{name} in version "{version}" cannot be handled as a {name}: {error}')
