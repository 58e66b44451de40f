"""What containers, pods and nodes really use."""

from __future__ import annotations

from sandbox.engine.cluster import Cluster
from sandbox.engine.objects.curves import flat, shifted, total
from sandbox.engine.objects.shapes import Container, NodeShape, PodShape
from sandbox.engine.records import Curve, Memo, Pod, Run

NOTHING = flat(0)


class SystemUsage(Memo, frozen=True):
    """Set by `use` on a node."""

    memory: Curve


def runs_of(pod: Pod, shape: PodShape) -> tuple[Run, ...]:
    return pod.runs or (Run(pod.started),) * len(shape.containers)


def container_memory(container: Container, run: Run) -> Curve:
    return NOTHING if run.started is None else run.memory or shifted(container.memory, run.started)


def container_cpu(container: Container, run: Run) -> Curve:
    """What it would use if nothing held it back."""
    return NOTHING if run.started is None else run.cpu or shifted(container.cpu, run.started)


def pod_memory(pod: Pod, shape: PodShape, since: int) -> Curve:
    if pod.runs:
        return total(map(container_memory, shape.containers, pod.runs), since)
    return NOTHING if pod.started is None else shifted(shape.memory, pod.started)


def pods_memory(cluster: Cluster, node: str) -> Curve:
    now, pods = cluster.now, cluster.pod_index.on_node.get(node, {})
    return total([pod_memory(pod, cluster.shape(pod), now) for pod in pods.values()], now)


def system_memory(cluster: Cluster, node: NodeShape) -> Curve:
    stated = cluster.recall(SystemUsage, node.node.key)
    return stated.memory if stated else shifted(node.system_memory, node.node.created)
