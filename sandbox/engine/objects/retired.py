"""API versions that 1.34 no longer serves, converted as `kubectl convert` does, old defaults included."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from sandbox.engine.objects.kinds import KINDS
from sandbox.engine.records import Json

_NEVER = 2**31 - 1
_EXTENSIONS, _FIRST_APPS = "extensions/v1beta1", "apps/v1beta1"
_RETIRED = {
    _EXTENSIONS: "Deployment DaemonSet ReplicaSet Ingress NetworkPolicy",
    _FIRST_APPS: "Deployment StatefulSet",
    "apps/v1beta2": "Deployment DaemonSet ReplicaSet StatefulSet",
    "batch/v1beta1": "CronJob",
    "batch/v2alpha1": "CronJob",
    "policy/v1beta1": "PodDisruptionBudget",
    "autoscaling/v2beta1": "HorizontalPodAutoscaler",
    "autoscaling/v2beta2": "HorizontalPodAutoscaler",
    "scheduling.k8s.io/v1alpha1": "PriorityClass",
    "scheduling.k8s.io/v1beta1": "PriorityClass",
    "node.k8s.io/v1beta1": "RuntimeClass",
    "networking.k8s.io/v1beta1": "Ingress IngressClass",
    "rbac.authorization.k8s.io/v1alpha1": "Role RoleBinding ClusterRole ClusterRoleBinding",
    "rbac.authorization.k8s.io/v1beta1": "Role RoleBinding ClusterRole ClusterRoleBinding",
    "storage.k8s.io/v1beta1": "StorageClass CSIDriver",
    "apiextensions.k8s.io/v1beta1": "CustomResourceDefinition",
    "apiregistration.k8s.io/v1beta1": "APIService",
    "admissionregistration.k8s.io/v1beta1": "MutatingWebhookConfiguration ValidatingWebhookConfiguration",
    "coordination.k8s.io/v1beta1": "Lease",
}


def as_current(item: Json) -> tuple[Json, list[str]]:
    """The object in the version that 1.34 serves, and a notice if that is another than it was written in."""
    kind, old = item.get("kind"), item.get("apiVersion")
    if not isinstance(old, str) or old not in _RETIRED or kind not in _RETIRED[old].split():
        return item, []
    new: Json = item | {"apiVersion": KINDS[kind].api_version}
    with suppress(AttributeError, KeyError, TypeError):  # what is malformed is refused when it is decoded
        new = new | {"spec": _CONVERSIONS[kind](new["spec"], old)}
    refusal = f'no matches for kind "{kind}" in version "{old}"'
    return new, [f"converted to {new['apiVersion']}; Kubernetes 1.34 would refuse it with `{refusal}`"]


def _without(holder: Json, *fields: str) -> Json:
    return {field: value for field, value in holder.items() if field not in fields}


def _workload(spec: Json, version: str) -> Json:
    spec = _without(spec, "rollbackTo", "templateGeneration")
    if version in (_EXTENSIONS, _FIRST_APPS) and not spec.get("selector"):
        spec["selector"] = {"matchLabels": spec["template"]["metadata"]["labels"]}
    return spec


def _deployment(spec: Json, version: str) -> Json:
    spec = _workload(spec, version)
    if version != _EXTENSIONS:
        return {"revisionHistoryLimit": 2} | spec if version == _FIRST_APPS else spec
    strategy = spec.get("strategy") or {}
    if strategy.get("type", "RollingUpdate") == "RollingUpdate":
        limits = {"maxSurge": 1, "maxUnavailable": 1} | (strategy.get("rollingUpdate") or {})
        spec["strategy"] = strategy | {"rollingUpdate": limits}
    return {"revisionHistoryLimit": _NEVER, "progressDeadlineSeconds": _NEVER} | spec


def _set(spec: Json, version: str) -> Json:
    spec = _workload(spec, version)
    if version in (_EXTENSIONS, _FIRST_APPS):
        spec["updateStrategy"] = {"type": "OnDelete"} | (spec.get("updateStrategy") or {})
    return spec


def _budget(spec: Json, version: str) -> Json:
    """An empty selector used to match no pod, and now matches all."""
    return _without(spec, "selector") if spec.get("selector") == {} else spec


def _autoscaler(spec: Json, version: str) -> Json:
    target = spec["scaleTargetRef"]
    if target.get("apiVersion") == _EXTENSIONS:
        spec = spec | {"scaleTargetRef": target | {"apiVersion": "apps/v1"}}
    if version.endswith("v2beta2") or "metrics" not in spec:
        return spec
    metrics = [{f: v if f == "type" else _metric(v) for f, v in each.items()} for each in spec["metrics"]]
    return spec | {"metrics": metrics}


_TARGETS = {
    "targetValue": ("Value", "value"),
    "targetAverageValue": ("AverageValue", "averageValue"),
    "averageValue": ("AverageValue", "averageValue"),
    "targetAverageUtilization": ("Utilization", "averageUtilization"),
}


def _metric(source: Json) -> Json:
    new = _without(source, *_TARGETS, "target", "metricName", "selector", "metricSelector")
    if "target" in source:
        new["describedObject"] = source["target"]
    if "metricName" in source:
        selector = source.get("selector") or source.get("metricSelector")
        new["metric"] = {"name": source["metricName"]} | ({"selector": selector} if selector else {})
    for old, (type_name, field) in _TARGETS.items():
        if old in source:
            new["target"] = {"type": type_name, field: source[old]}
    return new


def _ingress(spec: Json, version: str) -> Json:
    new = _with_services(_without(spec, "backend"))
    return dict(new | {"defaultBackend": _with_services(spec["backend"])} if "backend" in spec else new)


def _with_services(value: Any) -> Any:
    if isinstance(value, list):
        return [_with_services(each) for each in value]
    if not isinstance(value, dict):
        return value
    if "serviceName" in value:
        port = value["servicePort"]
        named = {"name" if isinstance(port, str) else "number": port}
        return {"service": {"name": value["serviceName"], "port": named}}
    path = {"pathType": "ImplementationSpecific"} if "backend" in value else {}
    return path | {field: _with_services(inner) for field, inner in value.items()}


def _definition(spec: Json, version: str) -> Json:
    versions = spec.get("versions") or [{"name": spec["version"], "served": True, "storage": True}]
    kept = {field: spec[field] for field in ("group", "names", "scope") if field in spec}
    return {"scope": "Namespaced"} | kept | {"versions": versions}


_CONVERSIONS: dict[Any, Callable[[Json, str], Json]] = {
    "Deployment": _deployment,
    "ReplicaSet": _workload,
    "DaemonSet": _set,
    "StatefulSet": _set,
    "PodDisruptionBudget": _budget,
    "HorizontalPodAutoscaler": _autoscaler,
    "Ingress": _ingress,
    "CustomResourceDefinition": _definition,
}
