"""The objects that every cluster is born with."""

from sandbox.engine.objects.kinds import KINDS, resource_key
from sandbox.engine.records import Json

_NAMESPACES = ("default", "kube-node-lease", "kube-public", "kube-system")
SYSTEM_PRIORITIES = {"system-cluster-critical": 2_000_000_000, "system-node-critical": 2_000_001_000}
_CRITICAL_PODS_MUST = {
    "system-cluster-critical": "run in the cluster, but can be moved to another node if necessary",
    "system-node-critical": "not be moved from their current node",
}
BUILT_IN = {
    *(resource_key("Namespace", "", name) for name in _NAMESPACES),
    *(resource_key("PriorityClass", "", name) for name in SYSTEM_PRIORITIES),
    resource_key("Service", "default", "kubernetes"),
}


def built_in_objects() -> list[Json]:
    classes = [
        _object("PriorityClass", name)
        | {
            "value": value,
            "description": f"Used for system critical pods that must {_CRITICAL_PODS_MUST[name]}.",
        }
        for name, value in SYSTEM_PRIORITIES.items()
    ]
    api_server = _object("Service", "kubernetes", labels={"component": "apiserver", "provider": "kubernetes"})
    api_server["spec"] = {
        "clusterIP": "10.96.0.1",
        "ports": [{"name": "https", "port": 443, "targetPort": 6443}],
    }
    return [*(_object("Namespace", name) for name in _NAMESPACES), *classes, api_server]


def _object(kind: str, name: str, **metadata: object) -> Json:
    return {"apiVersion": KINDS[kind].api_version, "kind": kind, "metadata": {"name": name, **metadata}}
