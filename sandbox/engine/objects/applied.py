"""What was last applied to an object. Records keep it in a field, and clients see kubectl's annotation."""

import msgspec

from sandbox.engine.records import Applied, Json

LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
CLIENT_SIDE = ""
_sorted_json = msgspec.json.Encoder(order="sorted").encode


def text_of(item: Json) -> str:
    """Byte for byte as kubectl writes it, since that is how it tells that nothing has changed."""
    text = _sorted_json(item).decode()
    return text.replace("<", r"\u003c").replace(">", r"\u003e").replace("&", r"\u0026") + "\n"


def parsed(text: object) -> Json:
    """The annotation is the user's to write, so it may hold anything."""
    try:
        return msgspec.json.decode(text, type=Json) if isinstance(text, str) else {}
    except msgspec.DecodeError, RecursionError:
        return {}


def as_remembered(item: Json, namespace: str) -> str:
    metadata = item["metadata"] | {"annotations": _other_annotations(item["metadata"])}
    metadata.pop("namespace", None)
    return text_of(item | {"metadata": metadata | {"namespace": namespace} if namespace else metadata})


def with_last_applied(item: Json, applied: Applied | None) -> Json:
    if not applied or CLIENT_SIDE not in applied:
        return item
    annotations = item["metadata"].get("annotations", {}) | {LAST_APPLIED: applied[CLIENT_SIDE]}
    return item | {"metadata": item["metadata"] | {"annotations": annotations}}


def take_last_applied(metadata: Json, before: Applied | None) -> Applied:
    """Move the annotation out of freshly decoded metadata."""
    applied = {manager: text for manager, text in (before or {}).items() if manager != CLIENT_SIDE}
    if LAST_APPLIED in metadata.get("annotations", ()):
        applied[CLIENT_SIDE] = metadata["annotations"].pop(LAST_APPLIED)
        if not metadata["annotations"]:
            del metadata["annotations"]
    return applied


def _other_annotations(metadata: Json) -> Json:
    return {key: text for key, text in (metadata.get("annotations") or {}).items() if key != LAST_APPLIED}
