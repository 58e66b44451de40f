"""The kernel's OOM killer, with one process to a container."""

from heapq import nlargest

from sandbox.engine.cluster import Cluster
from sandbox.engine.events.kubelet import SystemOom
from sandbox.engine.kubelet.containers import Containers
from sandbox.engine.objects.resources import all_containers, container_total, stated
from sandbox.engine.objects.shapes import NodeShape, PodShape
from sandbox.engine.records import Badness

_RANKS_KEPT = 12


def score_adjustment(shape: PodShape, position: int, capacity: int) -> int:
    """`oom_score_adj`: the less of the node a container requested, the sooner it is killed."""
    if shape.qos == "Guaranteed" or shape.spec.get("priorityClassName") == "system-node-critical":
        return -997
    if shape.qos == "BestEffort":
        return 1000
    container = shape.every_container[position]
    request = container.request
    if container.sidecar:
        request = max(request, min(each.request for each in shape.containers if not each.sidecar))
    if shared := stated(shape.spec, "requests").get("memory"):
        own = container_total(shape.spec, "requests").get("memory")
        request += (shared.value - (own.value if own else 0)) // len(all_containers(shape.spec))
    return min(max(1000 - 1000 * request // max(capacity, 1), 3), 999)


def badness(containers: Containers, position: int, node: NodeShape, limit: int) -> int:
    """`limit` is the size of whatever ran out. The pod's priority is no part of this."""
    return (
        containers.usage(position)
        + score_adjustment(containers.shape, position, node.lines.capacity) * limit // 1000
    )


def enforce_limits(containers: Containers, node: NodeShape) -> None:
    usages, shared = containers.usages(), containers.shape.memory_limit
    for position in containers.running():
        if 0 < (limit := containers.specs[position].limit) < usages[position]:
            containers.oom_kill(position, limit)
    while (running := containers.running()) and 0 < shared < sum(containers.usages()):
        containers.oom_kill(max(running, key=lambda each: badness(containers, each, node, shared)), shared)


def kill_on_node(cluster: Cluster, node: NodeShape, limit: int, *, machine_wide: bool) -> bool:
    """False if no container is left to kill."""
    pods = [Containers(cluster, pod) for pod in cluster.pods_on(node.name)]
    candidates = [(containers, position) for containers in pods for position in containers.running()]
    if not candidates:
        return False
    worst = nlargest(_RANKS_KEPT, candidates, key=lambda each: badness(each[0], each[1], node, limit))
    containers, position = worst[0]
    if machine_wide:
        cluster.emit(
            node.node,
            SystemOom(containers.specs[position].name, 1000 + containers.pod.entropy % 30000),
        )
    containers.oom_kill(position, 0, tuple(_ranked(*each, node, limit) for each in worst))
    containers.save()
    return True


def _ranked(containers: Containers, position: int, node: NodeShape, limit: int) -> Badness:
    return Badness(
        containers.pod.key,
        containers.specs[position].name,
        containers.usage(position),
        score_adjustment(containers.shape, position, node.lines.capacity),
        badness(containers, position, node, limit),
    )
