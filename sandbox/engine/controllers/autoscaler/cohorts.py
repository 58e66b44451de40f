"""A workload's pods, gathered into those whose readings are bound to be the same."""

from collections.abc import Hashable, Iterator
from itertools import pairwise
from typing import NamedTuple

from sandbox.engine.cluster import Cluster
from sandbox.engine.kubelet.heartbeat import live_node
from sandbox.engine.kubelet.peaks import may_lack_cpu
from sandbox.engine.kubelet.usage import container_cpu, container_memory, runs_of
from sandbox.engine.records import Curve, Pod

CURVES = {"cpu": container_cpu, "memory": container_memory}


class Cohort(NamedTuple):
    pod: Pod  # the oldest
    size: int
    competes: bool  # what CPU a container of it gets depends on what others want


def cohorts_of(cluster: Cluster, pods: list[Pod]) -> list[Cohort]:
    alike: dict[Hashable, list[Pod]] = {}
    for pod in pods:
        life = (
            pod.template,
            pod.phase,
            pod.started,
            pod.ready,
            pod.ready_changed,
            pod.deleted is None,
            pod.runs,
        )
        apart = not live_node(cluster, pod.node) or may_lack_cpu(cluster, pod.node)
        alike.setdefault(pod.key if apart and pod.node else life, []).append(pod)
    return [
        Cohort(
            first, len(rest) + 1, may_lack_cpu(cluster, first.node) or cluster.shape(first).pod_cpu_limit > 0
        )
        for first, *rest in alike.values()
    ]


def curves_of(cluster: Cluster, pod: Pod, resource: str) -> list[Curve]:
    """What each of its lasting containers would use if nothing held it back."""
    shape = cluster.shape(pod)
    return list(map(CURVES[resource], shape.containers, runs_of(pod, shape), strict=False))


def slopes(curve: Curve, now: int) -> Iterator[tuple[int, int]]:
    """The start and end of each stretch that is not flat, and not yet over."""
    return ((start, end) for (start, low), (end, high) in pairwise(curve) if end > now and low != high)
