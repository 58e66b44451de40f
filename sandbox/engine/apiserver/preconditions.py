"""Is the stored object still the one that the client read? Each verb says no in words of its own."""

from sandbox.engine.actions import Preconditions
from sandbox.engine.admission.validation.fields import Problems
from sandbox.engine.errors import ApiError, conflict, invalid
from sandbox.engine.objects.kinds import Kind
from sandbox.engine.records import Json, Pod, Resource

_MODIFIED = "the object has been modified; please apply your changes to the latest version and try again"


def check_version(kind: Kind, record: Pod | Resource, metadata: Json) -> None:
    if metadata.get("resourceVersion") not in (None, "", "0", str(record.version)):
        raise conflict(kind.resource, record.name, _MODIFIED)


def check_patched(kind: Kind, record: Pod | Resource, metadata: Json) -> None:
    check_version(kind, record, metadata)
    problems, uid = Problems(), record.uid
    problems.immutable("metadata.uid", metadata.get("uid", uid), uid)
    if problems:
        raise invalid(kind, record.name, problems)


def check_replacement(kind: Kind, record: Pod | Resource, metadata: Json) -> None:
    uid = record.uid
    if (expected := metadata.get("uid") or uid) != uid:
        why = f"Precondition failed: UID in precondition: {expected}, UID in object meta: {uid}"
        raise conflict(kind.resource, record.name, why)
    check_version(kind, record, metadata)


def check_removal(kind: Kind, record: Pod | Resource, expected: Preconditions) -> None:
    for what, wanted, found, guess in (
        ("UID", expected.uid, record.uid, "deleted and then recreated"),
        ("ResourceVersion", expected.resource_version, str(record.version), "modified"),
    ):
        if wanted and wanted != found:
            why = f"the {what} in the precondition ({wanted}) does not match the {what} in record ({found})"
            raise conflict(kind.qualified, record.name, f"{why}. The object might have been {guess}")


def misnamed(given: object, in_url: str) -> ApiError:
    return ApiError(400, f"the name of the object ({given}) does not match the name on the URL ({in_url})")
