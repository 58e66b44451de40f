"""A Secret is kept without its values."""

import re

from sandbox.engine.objects.applied import LAST_APPLIED, parsed, text_of
from sandbox.engine.records import Json

_HARMLESS = ("apiVersion", "kind", "type", "immutable")
_VALUES = ("data", "stringData")
_COPY_KEY = re.compile("applied|/original$")
_COPIED_FIELD = re.compile('"(?:data|stringData|env)"')


def without_secret_values(item: Json, kind: str | None = None) -> Json:
    """`item` with its keys kept and their values blanked, if it is a Secret or a patch for one."""
    if str(kind or item.get("kind")).lower() not in ("secret", "secrets"):
        return item
    kept = _blanked(item)
    match item:
        case {"metadata": {"annotations": dict(annotations)}} if last := parsed(
            annotations.get(LAST_APPLIED)
        ):
            kept["metadata"]["annotations"][LAST_APPLIED] = text_of(_blanked(last))
    return kept


def _blanked(item: Json) -> Json:
    # A misspelt field stays, to be refused, but what is under it is a secret too.
    kept: Json = {field: "" for field in item if field not in (*_VALUES, "$patch")}
    kept |= {field: item[field] for field in _HARMLESS if field in item}
    for field in _VALUES:
        if isinstance(values := item.get(field), dict):
            kept.setdefault("data", {}).update({k: None if v is None else "" for k, v in values.items()})
    if "data" in item and item["data"] is None:
        kept.setdefault("data", None)
    if isinstance(metadata := item.get("metadata"), dict):
        kept["metadata"] = metadata = dict(metadata)
        if isinstance(annotations := metadata.get("annotations"), dict):
            metadata["annotations"] = {
                key: text for key, text in annotations.items() if not is_a_copy(key, text)
            }
    return kept


def is_a_copy(key: str, text: object) -> bool:
    """Tools such as kubectl, kapp and Rancher keep the whole object in an annotation, some compressed."""
    return isinstance(text, str) and bool(_COPY_KEY.search(key) or _COPIED_FIELD.search(text))
