"""Stand-ins for the nodes that an export's pods run on and that it does not hold."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from sandbox.engine.cluster import Cluster
from sandbox.engine.controllers.daemon_set.placement import reach
from sandbox.engine.controllers.ownership import owner_key
from sandbox.engine.errors import ApiError
from sandbox.engine.importing import usage
from sandbox.engine.importing.loading import infer
from sandbox.engine.indexes.rosters import slot_of
from sandbox.engine.objects.placement import REQUIRED
from sandbox.engine.objects.shapes import PodShape, total_requests
from sandbox.engine.records import Json, Labels, Pod

_GIB = 2**30
_UNKNOWN = {"key": "kubesandbox/inferred", "effect": "NoSchedule"}
_WHAT = "not in the export, so its size is unknown: it holds the pods that name it and has no room for more"


def infer_nodes(cluster: Cluster, pods: Iterable[Pod]) -> None:
    missing: dict[str, list[PodShape]] = {}
    for pod in pods:
        shape = cluster.shape(pod)
        # A DaemonSet's pod belongs to its node even while it waits for room there.
        name = slot_of(pod, shape) if shape.owner and shape.owner.kind == "DaemonSet" else pod.node
        if name and not pod.finished and name not in cluster.nodes.by_name:
            missing.setdefault(name, []).append(shape)
    for name, shapes in missing.items():
        with suppress(ApiError):  # no node can have that name
            infer(cluster, "Node", _node(cluster, name, shapes), _WHAT)
    for name in _wrongly_wanted(cluster, missing.keys() & cluster.nodes.by_name.keys()):
        node = cluster.nodes.by_name[name].node
        cluster.set_spec(node, node.spec | {"taints": [_UNKNOWN]})


def _node(cluster: Cluster, name: str, shapes: list[PodShape]) -> Json:
    pods = cluster.pods_on(name)
    sums = {"cpu": 0, "memory": 0} | total_requests(map(cluster.shape, pods))
    # Twice over, so that usage which is measured later does not look like pressure.
    memory = 2 * max(sums["memory"], usage.held_for(cluster, pods))
    size = {resource: str(amount) for resource, amount in sums.items()}
    size |= {"cpu": str(sums["cpu"] // 1000 + 1), "memory": f"{memory // _GIB + 1}Gi", "pods": str(len(pods))}
    labels = {key: value for shape in shapes for key, value in _labels_needed(cluster, shape).items()}
    uids = [shape.owner.uid for shape in shapes if shape.owner and shape.owner.kind == "Node"]
    return {
        "metadata": {"name": name, "labels": labels, "uid": "".join(uids[:1])},
        "status": {"allocatable": size},
    }


def _labels_needed(cluster: Cluster, shape: PodShape) -> Labels:
    """A DaemonSet's pod has lost its template's affinity, which its node must meet all the same."""
    owner = cluster.resources.get(owner_key(shape.owner, shape.namespace)) if shape.owner else None
    spec = owner.spec["template"]["spec"] if owner and owner.kind == "DaemonSet" else shape.spec
    required = spec.get("affinity", {}).get("nodeAffinity", {}).get(REQUIRED, {})
    wanted = {
        each["key"]: each.get("values", [""])[0]
        for term in required.get("nodeSelectorTerms", [])[:1]
        for each in term.get("matchExpressions", ())
        if each["operator"] in ("In", "Exists")
    }
    return dict(wanted | spec.get("nodeSelector", {}))


def _wrongly_wanted(cluster: Cluster, names: set[str]) -> Iterator[str]:
    """Where a DaemonSet has no pod, something that the export does not show must have kept it off."""
    found: set[str] = set()
    for each in cluster.of_kind("DaemonSet") if names else ():
        covered = {slot_of(pod, cluster.shape(pod)) for pod in cluster.pods_of(each.uid)}
        found |= (reach(cluster.nodes, each.spec["template"]["spec"]).wanted & names) - covered
    return iter(sorted(found))
