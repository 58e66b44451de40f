"""Object metadata, between its JSON form and the fields of a record."""

from sandbox.engine.identity import digest
from sandbox.engine.records import Json, Owner, Resource, Template

_KEPT_AS_WRITTEN = ("generateName", "finalizers")


def owner_of(resource: Resource) -> Owner:
    return Owner(resource.api_version, resource.kind, resource.name, resource.uid)


def owner_reference(owner: Owner) -> Json:
    identity = {"apiVersion": owner.api_version, "kind": owner.kind, "name": owner.name, "uid": owner.uid}
    return identity | {"controller": True, "blockOwnerDeletion": True}


def split_metadata(metadata: Json) -> tuple[Owner | None, Json | None]:
    """The controlling owner, and whatever else is kept that has no field of its own in a record."""
    other = {field: metadata[field] for field in _KEPT_AS_WRITTEN if field in metadata}
    owner = None
    for reference in metadata.get("ownerReferences", ()):
        if reference.get("controller") and not owner:
            owner = Owner(*[reference.get(field, "") for field in ("apiVersion", "kind", "name", "uid")])
        else:
            other.setdefault("ownerReferences", []).append(reference)
    return owner, other or None


def shared_metadata(record: Resource | Template) -> Json:
    metadata: Json = {"namespace": record.namespace} if record.namespace else {}
    if record.labels:
        metadata["labels"] = record.labels
    if record.annotations:
        metadata["annotations"] = record.annotations
    if record.other_metadata:
        metadata |= record.other_metadata
    if record.owner:
        metadata["ownerReferences"] = [owner_reference(record.owner), *metadata.get("ownerReferences", ())]
    return metadata


def template_of(metadata: Json, spec: Json) -> Template:
    if "nodeName" in spec:
        spec = {field: value for field, value in spec.items() if field != "nodeName"}
    parts = (
        metadata["namespace"],
        metadata.get("labels", {}),
        metadata.get("annotations", {}),
        spec,
        *split_metadata(metadata),
    )
    return Template(digest(parts), *parts)


def scaled(value: int | str, total: int, *, round_up: bool) -> int:
    """A number, or a percentage of `total`."""
    if isinstance(value, int):
        return value
    share = int(value[:-1]) * total
    return -(-share // 100) if round_up else share // 100
