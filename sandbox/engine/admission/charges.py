"""What each object costs a quota, and which quotas it falls under."""

from sandbox.engine.objects.kinds import Kind
from sandbox.engine.objects.placement import PodAffinity
from sandbox.engine.objects.quantity import ONE, Amounts, Quantity
from sandbox.engine.objects.resources import is_extended, stated
from sandbox.engine.objects.selectors import NOTHING, Requirement
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import SECOND, Json, Pod, Resource

_NATIVE = ("cpu", "memory", "ephemeral-storage")
_BY_CLASS = ".storageclass.storage.k8s.io/"
_PLAIN_COUNTS = (
    "configmaps",
    "persistentvolumeclaims",
    "replicationcontrollers",
    "resourcequotas",
    "secrets",
    "services",
)
POD_OBJECT: Amounts = {"count/pods": ONE}


def is_tracked(item: str) -> bool:
    """A quota accepts items such as `limits.nvidia.com/gpu`, which nothing is ever charged to."""
    return "/" not in item or item.startswith(("count/", "requests.")) or _BY_CLASS in item


def pod_charge(shape: PodShape) -> Amounts:
    charge = {"pods": ONE, **POD_OBJECT}
    for name, value in shape.stated_requests.items():
        if name in _NATIVE or name.startswith("hugepages-"):
            charge[name] = charge[f"requests.{name}"] = value
        elif is_extended(name):
            charge[f"requests.{name}"] = value
    return charge | {
        f"limits.{name}": value for name, value in shape.stated_limits.items() if name in _NATIVE
    }


def charged_until(pod: Pod) -> int | None:
    """A pod stuck Terminating is let off once twice its grace period has passed."""
    return None if pod.deleted is None else pod.deleted + 2 * pod.grace * SECOND


def is_charged(pod: Pod, now: int) -> bool:
    until = charged_until(pod)
    return not pod.finished and (until is None or now <= until)


def object_charge(kind: Kind, spec: Json) -> Amounts:
    charge = {f"count/{kind.resource}": ONE}
    if kind.resource in _PLAIN_COUNTS:
        charge[kind.resource] = ONE
    if kind.name == "Service" and spec["type"] in ("NodePort", "LoadBalancer"):
        ports = spec.get("ports", [])
        if spec["type"] == "LoadBalancer":
            charge["services.loadbalancers"] = ONE
            if spec.get("allocateLoadBalancerNodePorts") is False:
                ports = [port for port in ports if port.get("nodePort")]
        charge["services.nodeports"] = Quantity(1000 * len(ports))
    elif kind.name == "PersistentVolumeClaim":
        if storage := stated(spec, "requests").get("storage"):
            charge["requests.storage"] = storage
        if storage_class := spec.get("storageClassName"):
            charge |= {
                storage_class + _BY_CLASS + item: value for item, value in charge.items() if "/" not in item
            }
    return charge


def scopes_of(quota: Resource) -> list[Json]:
    listed = [{"scopeName": name, "operator": "Exists"} for name in quota.spec.get("scopes", ())]
    return [*listed, *quota.spec.get("scopeSelector", {}).get("matchExpressions", ())]


def covers(quota: Resource, shape: PodShape) -> bool:
    return not shape.queued and all(_in_scope(scope, shape) for scope in scopes_of(quota))


def _in_scope(scope: Json, shape: PodShape) -> bool:
    name: str = scope["scopeName"]
    match name:
        case "Terminating" | "NotTerminating":
            return ("activeDeadlineSeconds" in shape.spec) == (name == "Terminating")
        case "BestEffort" | "NotBestEffort":
            return (shape.qos == "BestEffort") == (name == "BestEffort")
        case "PriorityClass":
            return Requirement(
                "priorityClassName", scope["operator"], tuple(scope.get("values", ()))
            ).matches(shape.spec)
        case "CrossNamespacePodAffinity":
            # Parsed for no namespace, only the terms that name none themselves are left with ("",).
            affinity = PodAffinity.of(shape.spec.get("affinity", {}), "") or ()
            return any(
                t.namespaces != ("",) or t.namespace_selector is not NOTHING
                for terms in affinity
                for t in terms
            )
    return False
