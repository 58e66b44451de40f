"""Objects as their users would write them, and the difference between two of them."""

import difflib
from typing import Any

from sandbox.engine.admission import limit_range
from sandbox.engine.admission.decoding import DecodingError, decode
from sandbox.engine.admission.defaults import CONSTANTS
from sandbox.engine.admission.pods import tolerate_node_loss
from sandbox.engine.admission.queueing import without_gate
from sandbox.engine.admission.workloads import generated_labels
from sandbox.engine.cluster import Cluster
from sandbox.engine.objects.kinds import FIELDS, KINDS, MERGES, WORKLOADS, template_path
from sandbox.engine.records import Json, Labels, Pod, Resource
from sandbox.formats.yaml_out import to_yaml

_SET_BY_ADMISSION = ("priority", "preemptionPolicy", "overhead")
_NOT_THE_USERS = ("deployment.kubernetes.io/", "deprecated.daemonset.", limit_range.NOTE)
_JOB_LABELS = tuple(generated_labels("", ""))


def envelope(kind: str, name: str, namespace: str = "", **body: Any) -> Json:
    metadata = {"name": name} | ({"namespace": namespace} if namespace else {})
    return {"apiVersion": KINDS[kind].api_version, "kind": kind, "metadata": metadata, **body}


def target_of(manifest: Json) -> Json:
    metadata = manifest["metadata"]
    scope = {"namespace": metadata["namespace"]} if metadata.get("namespace") else {}
    return {"kind": manifest["kind"], **scope, "name": metadata["name"]}


def _described(labels: Labels, annotations: Labels) -> Json:
    own = {key: text for key, text in annotations.items() if not key.startswith(_NOT_THE_USERS)}
    return {field: values for field, values in (("labels", labels), ("annotations", own)) if values}


def of_resource(resource: Resource) -> Json:
    metadata: Json = {"name": resource.name} | (
        {"namespace": resource.namespace} if resource.namespace else {}
    )
    metadata |= _described(resource.labels, resource.annotations)
    kind = resource.kind.partition(".")[0]
    item: Json = {"apiVersion": resource.api_version, "kind": kind, "metadata": metadata, **resource.body}
    if resource.kind == "Node":
        item["status"] = {side: resource.status[side] for side in ("capacity", "allocatable")}
    if resource.kind == "Job" and not resource.spec["manualSelector"]:
        return _without_identity(item)
    return item


def _without_identity(job: Json) -> Json:
    """The API server refuses a new Job that brings the selector and labels which it generates itself."""

    def unlabelled(metadata: Json) -> Json:
        labels = {key: text for key, text in metadata.get("labels", {}).items() if key not in _JOB_LABELS}
        return without(metadata, "labels") | ({"labels": labels} if labels else {})

    template = job["spec"]["template"]
    template = template | {"metadata": unlabelled(template["metadata"])}
    spec = without(job["spec"], "selector") | {"template": template}
    return job | {"metadata": unlabelled(job["metadata"]), "spec": spec}


def of_pod(cluster: Cluster, pod: Pod) -> Json:
    """Without what admission added, which it would refuse or add twice."""
    template = cluster.shape(pod).template
    spec = _without_label_keys(without(without_gate(template.spec), *_SET_BY_ADMISSION))
    added: Json = {}
    tolerate_node_loss(added)
    tolerations = [each for each in spec.get("tolerations", ()) if each not in added["tolerations"]]
    spec = with_field(spec, "tolerations", tolerations)
    chose_its_node = not pod.decision and not pod.real_uid and pod.bound == pod.created
    if pod.node and chose_its_node and spec["schedulerName"] == _STOCK:
        spec["nodeName"] = pod.node
    item = envelope("Pod", pod.name, pod.namespace, spec=spec)
    item["metadata"] |= _described(template.labels, template.annotations)
    return item


_STOCK = CONSTANTS["v1.PodSpec"]["schedulerName"]


def _without_label_keys(value: Any) -> Any:
    """Admission wrote the values of matchLabelKeys and mismatchLabelKeys into the selector beside them."""
    if isinstance(value, list):
        return [_without_label_keys(each) for each in value]
    if not isinstance(value, dict):
        return value
    keys = [*value.get("matchLabelKeys", ()), *value.get("mismatchLabelKeys", ())]
    if not keys or not isinstance(selector := value.get("labelSelector"), dict):
        return {field: _without_label_keys(inner) for field, inner in value.items()}
    own = [each for each in selector.get("matchExpressions", ()) if each.get("key") not in keys]
    return value | {"labelSelector": with_field(selector, "matchExpressions", own)}


def decoded(item: Json) -> Json | None:
    """A user's pod or workload with the API server's defaults. None if it is neither, or cannot be read."""
    kind = KINDS.get(str(item.get("kind")))
    if not kind or kind.name not in ("Pod", *WORKLOADS) or item.get("apiVersion") != kind.api_version:
        return None
    try:
        # As a template, a pod's spec is spared the copying of its limits into its requests.
        type_name = "v1.PodTemplateSpec" if kind.name == "Pod" else kind.versions[kind.api_version]
        body = decode(without(item, "status"), type_name)[0]
    except DecodingError:
        return None
    body["metadata"] = {"namespace": "default"} | body.get("metadata", {})
    return {"apiVersion": kind.api_version, "kind": kind.name} | body


def template_in(manifest: Json) -> Json:
    """Its pods' metadata and spec. A pod is its own template."""
    for field in template_path(manifest["kind"]):
        manifest = manifest.get(field, {})
    return manifest


def with_template(manifest: Json, template: Json) -> Json:
    return with_path(manifest, template_path(manifest["kind"]), template)


def with_path(holder: Json, path: tuple[str, ...], value: Any) -> Json:
    """A copy with the value at the end of the path. An empty one removes whatever that leaves empty."""
    if not path:
        return dict(value)
    inner = with_path(holder.get(path[0], {}), path[1:], value) if path[1:] else value
    return with_field(holder, path[0], inner)


def with_field(holder: Json, field: str, value: Any) -> Json:
    return without(holder, field) if value in (None, {}, []) else holder | {field: value}


def without(holder: Json, *fields: str) -> Json:
    return {field: value for field, value in holder.items() if field not in fields}


def _type_of(manifest: Json) -> str:
    return KINDS[manifest["kind"]].versions[manifest["apiVersion"]]


def concise(manifest: Json) -> Json:
    """Without the fields of a pod's spec that only repeat the API server's defaults."""
    result: Json = _concise(manifest, _type_of(manifest))
    return result


def _concise(value: Any, type_name: str) -> Any:
    if isinstance(value, list):
        return [_concise(each, type_name) for each in value]
    if not isinstance(value, dict) or type_name not in FIELDS:
        return value
    defaults = CONSTANTS.get(type_name, {}) if type_name in ("v1.PodSpec", "v1.Container") else {}
    defaults = defaults | {"enableServiceLinks": True}
    return {
        field: _concise(inner, FIELDS[type_name].get(field, "").removeprefix("[]"))
        for field, inner in value.items()
        if field not in defaults or inner != defaults[field]
    }


def patch_between(old: Json, new: Json) -> Json:
    """The strategic merge patch that holds only what differs."""
    return _patch(old, new, _type_of(new))


def _patch(old: Json, new: Json, type_name: str) -> Json:
    patch: Json = {field: None for field in old if field not in new}
    for field, value in new.items():
        before, inner = old.get(field), FIELDS.get(type_name, {}).get(field, "").removeprefix("[]")
        key = MERGES.get(type_name, {}).get(field, "").partition(":")[2]
        if value == before:
            continue
        if isinstance(value, dict) and isinstance(before, dict):
            patch[field] = _patch(before, value, inner)
        elif key and isinstance(before, list):
            patch[field] = _list_patch(before, value, inner, key)
        else:
            patch[field] = value
    return patch


def _list_patch(old: list[Json], new: list[Json], type_name: str, key: str) -> list[Json]:
    names = [each.get(key) for each in new]
    if names != [each.get(key) for each in old] or len(set(names)) < len(names):
        return [*new, {"$patch": "replace"}]
    pairs = zip(old, new, strict=True)
    return [{key: now[key], **_patch(was, now, type_name)} for was, now in pairs if was != now]


def diff(old: Json | None, new: Json) -> str:
    """Unified, of their YAML."""
    before, after = (to_yaml(concise(each)).splitlines(keepends=True) if each else [] for each in (old, new))
    return "".join(difflib.unified_diff(before, after, _path(old) if old else "/dev/null", _path(new)))


def _path(item: Json) -> str:
    return f"{item['kind'].lower()}/{item['metadata']['name']}"
