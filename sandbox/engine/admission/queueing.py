"""Not stock Kubernetes: in a namespace that opts in, a pod over quota waits behind a gate, uncharged."""

from sandbox.engine.cluster import Cluster
from sandbox.engine.objects.annotations import OVER_QUOTA
from sandbox.engine.objects.metadata import shared_metadata, template_of
from sandbox.engine.objects.quantity import Amounts, Quantity
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Json, Resource

QUEUE = "QuotaQueue"
_GATE = {"name": OVER_QUOTA}


def opted_in(cluster: Cluster, namespace: str) -> bool:
    home = cluster.get("Namespace", "", namespace)
    return home is not None and home.annotations.get(OVER_QUOTA) == "queue"


def may_wait(cluster: Cluster, namespace: str, spec: Json, quotas: list[Resource], cost: Amounts) -> bool:
    """One that names its node cannot have a gate, and one larger than a whole quota would wait for ever."""
    if not opted_in(cluster, namespace) or "nodeName" in spec:
        return False
    return all(
        cost[item].milli <= Quantity.parse(hard).milli
        for quota in quotas
        for item, hard in quota.status.get("hard", {}).items()
        if item in cost
    )


def line_is_moving(cluster: Cluster, namespace: str) -> bool:
    """Room may have appeared that those already waiting have not been offered yet."""
    return cluster.is_awake(QUEUE, namespace) and namespace in cluster.pod_index.queued


def as_queued(cluster: Cluster, shape: PodShape) -> PodShape:
    spec = shape.spec | {"schedulingGates": [*shape.spec.get("schedulingGates", ()), _GATE]}
    return cluster.shape_for(template_of(shared_metadata(shape.template), spec))


def as_admitted(cluster: Cluster, queued: PodShape) -> PodShape:
    return cluster.shape_for(template_of(shared_metadata(queued.template), without_gate(queued.spec)))


def without_gate(spec: Json) -> Json:
    rest = {field: value for field, value in spec.items() if field != "schedulingGates"}
    gates = [gate for gate in spec.get("schedulingGates", ()) if gate != _GATE]
    return rest | {"schedulingGates": gates} if gates else rest
