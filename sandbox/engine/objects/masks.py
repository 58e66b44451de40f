"""What an import hides of an exported object, before anything stores it. Masking twice changes nothing."""

import re
from typing import Any

from sandbox.engine.identity import digest
from sandbox.engine.objects.applied import LAST_APPLIED, parsed, text_of
from sandbox.engine.objects.custom import DEFINITION
from sandbox.engine.objects.kinds import is_custom, template_path
from sandbox.engine.objects.secrets import is_a_copy, without_secret_values
from sandbox.engine.records import Json

METRICS_GROUP = "metrics.k8s.io/"
MASK = re.compile("masked-[0-9a-f]{4}")
_HIDDEN = "masked"
_TOKEN = re.compile("kube-api-access-[a-z0-9]{5}")
_READ_OF_A_CONTAINER = ("name", "state", "lastState", "ready", "restartCount")
_CONTAINERS = ("initContainers", "containers", "ephemeralContainers")
_OTHER_TEMPLATES = {"PodTemplate": ("template",), "ControllerRevision": ("data", "spec", "template")}


def masked(item: Json) -> Json:
    item = _masked_body(item)
    if isinstance(metadata := item.get("metadata"), dict):
        metadata = {field: value for field, value in metadata.items() if field != "managedFields"}
        item = item | {"metadata": _masked_metadata(metadata)}
    return item


def keep_masks(new: Json, old: Json) -> Json:
    """`new`, but with the old template if the two differ only in that its values are masked."""
    path = ("spec",) if new["kind"] == "Pod" else _template_path(new["kind"])
    before = _at(old, path)
    return _with(new, path, before) if before and _at(_masked_body(new), path) == before else new


def _template_path(kind: str) -> tuple[str, ...]:
    return _OTHER_TEMPLATES.get(kind) or template_path(kind)


def _at(value: Any, path: tuple[str, ...]) -> Any:
    for field in path:
        value = value.get(field) if isinstance(value, dict) else None
    return value


def _with(holder: Json, path: tuple[str, ...], value: Json) -> Json:
    return holder | {path[0]: _with(holder[path[0]], path[1:], value)} if path else value


def _masked_body(item: Json) -> Json:
    kind, api_version = str(item.get("kind")), str(item.get("apiVersion"))
    if is_custom(api_version) and not api_version.startswith(METRICS_GROUP):
        # Nothing tells which of its fields are secret, and none of them is simulated.
        return {field: item[field] for field in ("apiVersion", "kind", "metadata") if field in item}
    if kind == "ConfigMap":
        hidden = {"data": _HIDDEN, "binaryData": ""}
        return item | {f: dict.fromkeys(item[f], hidden[f]) for f in hidden if isinstance(item.get(f), dict)}
    if kind == DEFINITION and isinstance(versions := _at(item, ("spec", "versions")), list):
        unread: list[Any] = [each | {"schema": {}} if isinstance(each, dict) else each for each in versions]
        return item | {"spec": item["spec"] | {"versions": unread}}
    path = _template_path(kind)
    if isinstance(template := _at(item, path), dict):
        return _with(item, path, _masked_template(template, nested=bool(path)))
    if kind == "ControllerRevision":  # of some operator's own
        return item | {"data": {}}
    return without_secret_values(item)


def _masked_template(template: Json, *, nested: bool) -> Json:
    changes = {}
    if nested and isinstance(metadata := template.get("metadata"), dict):
        changes["metadata"] = _masked_metadata(metadata)
    if isinstance(spec := template.get("spec"), dict):
        lists = [field for field in _CONTAINERS if isinstance(spec.get(field), list)]
        changes["spec"] = spec | {field: list(map(_masked_container, spec[field])) for field in lists}
        if not nested:
            changes["spec"] = _without_token(changes["spec"])
    if isinstance(status := template.get("status"), dict):
        lists = [field for field in status if field.endswith("Statuses") and isinstance(status[field], list)]
        changes["status"] = status | {field: list(map(_container_status, status[field])) for field in lists}
    return template | changes


def _masked_container(container: Any) -> Any:
    if not isinstance(container, dict) or not (env := container.get("env")):
        return container
    if not isinstance(env, list) or not all(isinstance(each, dict) for each in env):
        return container | {"env": _HIDDEN}  # it will be refused, and the journal keeps it all the same
    values = [str(each["value"]) for each in env if each.get("value") not in (None, "")]
    if all(map(MASK.fullmatch, values)):
        return container
    mask = {"value": _mask_of(values)}
    return container | {"env": [each if each.get("value") in (None, "") else each | mask for each in env]}


def _mask_of(values: list[str]) -> str:
    """Sixteen bits for all of them together: enough to tell two templates apart, too few to recover one."""
    return f"masked-{digest(values) % 2**16:04x}"


def _without_token(spec: Json) -> Json:
    """Admission gives each pod a volume with a random name, so replicas could not share a template."""

    def without(holder: Any, field: str) -> Any:
        if not isinstance(entries := _at(holder, (field,)), list):
            return holder
        return holder | {field: [each for each in entries if not _TOKEN.fullmatch(str(_at(each, ("name",))))]}

    if not isinstance(spec.get("volumes"), list):
        return spec
    lists = [field for field in _CONTAINERS if isinstance(spec.get(field), list)]
    return dict(without(spec, "volumes")) | {
        f: [without(each, "volumeMounts") for each in spec[f]] for f in lists
    }


def _container_status(status: Any) -> Any:
    """What is read of it. A termination message is often the tail of the container's log."""
    if isinstance(status, dict):
        status = {field: status[field] for field in _READ_OF_A_CONTAINER if field in status}
    for field in ("state", "lastState"):
        if isinstance(ended := _at(status, (field, "terminated")), dict) and "message" in ended:
            status = status | {field: {"terminated": ended | {"message": ""}}}
    return status


def _masked_metadata(metadata: Json) -> Json:
    if not isinstance(annotations := metadata.get("annotations"), dict):
        return metadata
    return metadata | {"annotations": {key: _masked_note(key, text) for key, text in annotations.items()}}


def _masked_note(key: str, text: Any) -> Any:
    if not is_a_copy(key, text) or MASK.fullmatch(text):
        return text
    if key == LAST_APPLIED and "kind" in (last := parsed(text)):
        return text_of(masked(last))
    return _mask_of([text])
