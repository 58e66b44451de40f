"""A Secret is kept without its values."""

from __future__ import annotations

from sandbox.engine.records import Json

LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"


def without_secret_values(item: Json, kind: str | None = None) -> Json:
    """`item` with its keys kept and their values blanked, if it is a Secret or a patch for one."""
    if str(kind or item.get("kind")).lower() not in ("secret", "secrets"):
        return item
    # Only known fields are copied: a value under a misspelt field is a secret too.
    kept: Json = {
        field: item[field] for field in ("apiVersion", "kind", "type", "immutable") if field in item
    }
    for field in ("data", "stringData"):
        if isinstance(values := item.get(field), dict):
            kept.setdefault("data", {}).update({k: None if v is None else "" for k, v in values.items()})
    if isinstance(metadata := item.get("metadata"), dict):
        kept["metadata"] = metadata = dict(metadata)
        if isinstance(annotations := metadata.get("annotations"), dict):
            # Tools such as kubectl and kapp keep a copy of the whole object in an annotation.
            metadata["annotations"] = {
                key: text
                for key, text in annotations.items()
                if key != LAST_APPLIED and not _quotes_data(text)
            }
    return kept


def _quotes_data(text: object) -> bool:
    return isinstance(text, str) and ('"data"' in text or '"stringData"' in text)
