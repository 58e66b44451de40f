"""What the controllers of long-running pods share: availability, and which pods to give up first."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from sandbox.engine.cluster import Cluster
from sandbox.engine.records import SECOND, Json, Pod, Resource

DELETION_COST = "controller.kubernetes.io/pod-deletion-cost"


def available(cluster: Cluster, owner: Resource, pods: Iterable[Pod]) -> list[Pod]:
    """The pods that have been Ready for minReadySeconds. The owner is woken when the next one will have been."""
    ready = [pod for pod in pods if pod.ready]
    wait = owner.spec.get("minReadySeconds", 0) * SECOND
    if not wait:
        return ready
    ripe = {pod.key: (pod.ready_changed or pod.started or 0) + wait for pod in ready}
    if later := [at for at in ripe.values() if at > cluster.now]:
        cluster.wake_at(owner.kind, owner.key, min(later))
        cluster.busy_until(max(later))
    return [pod for pod in ready if ripe[pod.key] <= cluster.now]


def counters(**counts: int) -> Json:
    """Status fields, with the zeros left out as the API leaves them out."""
    return {field: count for field, count in counts.items() if count}


def least_missed_first(cluster: Cluster, pods: list[Pod], related: Iterable[Pod]) -> list[Pod]:
    crowd = Counter(pod.node for pod in related if pod.active)

    def age(since: int | None) -> int:
        # Compared by powers of two, so that pods of about the same age are chosen among at random.
        return ((cluster.now - (since or 0)) * 1_000_000).bit_length()

    def rank(pod: Pod) -> tuple[int, ...]:
        cost = cluster.shape(pod).template.annotations.get(DELETION_COST, "")
        return (
            bool(pod.node),
            pod.phase == "Running",
            pod.ready,
            int(cost) if len(cost) < 12 and cost.removeprefix("-").isdecimal() else 0,
            -crowd[pod.node],
            age(pod.ready_changed or pod.started) if pod.ready else 0,
            -max((run.restarts for run in pod.runs or ()), default=0),
            age(pod.created),
            pod.entropy,
        )

    return sorted(pods, key=rank)
