"""What the controllers of long-running pods share: availability, and which pods to give up first."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable

from sandbox.engine.admission.defaults import for_pod
from sandbox.engine.admission.habits import with_habits
from sandbox.engine.apiserver.pods import PodMaker
from sandbox.engine.cluster import Cluster
from sandbox.engine.indexes.rosters import Roster, Slot
from sandbox.engine.objects.metadata import owner_of, owner_reference
from sandbox.engine.records import SECOND, Json, Pod, Resource

DELETION_COST = "controller.kubernetes.io/pod-deletion-cost"


def available(cluster: Cluster, owner: Resource, pods: Iterable[Pod]) -> list[Pod]:
    """Those that have been Ready for minReadySeconds. The owner is woken when the next one has."""
    ready = [pod for pod in pods if pod.ready]
    wait = owner.spec.get("minReadySeconds", 0) * SECOND
    if not wait:
        return ready
    ripe = {pod.key: (pod.ready_changed or pod.started or 0) + wait for pod in ready}
    if later := [at for at in ripe.values() if at > cluster.now]:
        _await_ripening(cluster, owner, min(later), max(later))
    return [pod for pod in ready if ripe[pod.key] <= cluster.now]


def roster_of(cluster: Cluster, owner: Resource) -> Roster:
    """Ask again after creating or deleting pods: it comes with the first and goes with the last."""
    return cluster.pod_index.rosters.get(owner.uid) or Roster()


def unavailable(cluster: Cluster, owner: Resource, roster: Roster) -> dict[str, Slot]:
    """The pods that are not Ready, or are Terminating, or have not been Ready for minReadySeconds."""
    return roster.unwell | unripe(cluster, owner, roster)


def unripe(cluster: Cluster, owner: Resource, roster: Roster) -> dict[str, Slot]:
    wait = owner.spec.get("minReadySeconds", 0) * SECOND
    if not wait:
        return {}
    recent = roster.ready[bisect_left(roster.ready, (cluster.now - wait + 1,)) :]
    if recent:
        _await_ripening(cluster, owner, recent[0][0] + wait, recent[-1][0] + wait)
    return {key: slot for _, slot, key in recent}


def _await_ripening(cluster: Cluster, owner: Resource, first: int, last: int) -> None:
    cluster.wake_at(owner.kind, owner.key, first)
    cluster.busy_until(last)


def stamped_pod(
    cluster: Cluster, owner: Resource, template: Json, stamps: Json, spec: Json, *, name: str = ""
) -> Pod:
    """Create a pod that differs from its template by some metadata and some fields of its spec."""
    metadata: Json = {
        "namespace": owner.namespace,
        "generateName": stamps.get("generateName", f"{owner.name}-"),
        "ownerReferences": [owner_reference(owner_of(owner))],
    }
    for field in ("labels", "annotations"):
        if values := template["metadata"].get(field, {}) | stamps.get(field, {}):
            metadata[field] = values
    # Only a label made from a long name can be wrong, if the template was right.
    valid = all(len(value) <= 63 for value in stamps["labels"].values())
    metadata, spec = with_habits(cluster, owner, metadata, template["spec"] | spec)
    return PodMaker(cluster, metadata, for_pod(spec), validated=valid).create(name)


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
