"""Telling what is new from a loop repeating itself, so that running until settled always ends.

Every change is reduced to a signature that leaves out names, times and counts of attempts. A signature
is news only a few times: about twice for each pod of its workload. A user's action starts the count afresh.
"""

from __future__ import annotations

from collections.abc import Iterable

from sandbox.engine.cluster import Cluster
from sandbox.engine.events import Event
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Pod, Resource

_TIMES_EACH = 2
# Other kinds, and workloads' other fields, only mirror what happens to pods.
_TELLING_KINDS = ("Node", "Deployment", "ReplicaSet", "StatefulSet", "Job")
_MIRRORING_CONDITIONS = ("Available",)


def start_afresh(cluster: Cluster) -> None:
    cluster.counters.acted_at = cluster.now
    for signature in list(cluster.state.allowances.rows):
        cluster.state.allowances.put(signature, None)


def _count(cluster: Cluster, signature: str, shape: PodShape | None) -> None:
    allowances = cluster.state.allowances
    left = allowances.rows.get(signature)
    if left is None:
        groups = cluster.pod_index.by_owner.get(shape.owner.uid, {}).values() if shape and shape.owner else ()
        left = _TIMES_EACH * max(sum(not pod.finished for group in groups for pod in group.pods.values()), 1)
    if left:
        allowances.put(signature, left - 1)
        cluster.counters.news_at = cluster.counters.now


def _family(cluster: Cluster, kind: str, namespace: str, name: str) -> str:
    """A CronJob's Jobs have new names each time, and are the same thing again all the same."""
    if kind == "Job" and (job := cluster.get(kind, namespace, name)) and job.owner:
        kind, name = job.owner.kind, job.owner.name
    return f"{kind}/{namespace}/{name}"


def crash_looping(pod: Pod) -> bool:
    """Some container has twice in a row died by itself after the same time."""
    return any(
        last
        and earlier
        and not (last.prompted or earlier.prompted)
        and last.at - last.started == earlier.at - earlier.started
        for last, earlier in ((run.exit, run.earlier_exit) for run in pod.runs or ())
    )


def _stage(pod: Pod | None) -> tuple[object, ...]:
    if not pod:
        return ()
    return (
        pod.phase,
        pod.ready,
        bool(pod.node),
        pod.deleted is None,
        pod.ending is None,
        *[r.started is None for r in pod.runs or ()],
    )


def on_pod(cluster: Cluster, old: Pod | None, new: Pod | None, shape: PodShape) -> None:
    counters = cluster.counters
    if counters.now == counters.acted_at:
        return
    if old and new and old.started is None and new.phase == "Running" and new.created == counters.acted_at:
        counters.news_at = counters.now  # the most common change of all, and it cannot be a repeat
        return
    stage = _stage(new)
    if stage == _stage(old) or (
        old and new and new.active and not new.ending and crash_looping(old) and crash_looping(new)
    ):
        return
    pod, owner = new or old, shape.owner
    assert pod
    _count(
        cluster,
        f"{_family(cluster, owner.kind, shape.namespace, owner.name) if owner else pod.key} {stage}",
        shape,
    )


def _standing(resource: Resource | None) -> tuple[object, ...]:
    if not resource:
        return ()
    spec, status = resource.spec, resource.status
    conditions = [
        (c.get("type"), c.get("reason"))
        for c in status.get("conditions", ())
        if c.get("type") not in _MIRRORING_CONDITIONS
    ]
    return (
        spec.get("replicas"),
        len(spec.get("taints", ())),
        status.get("succeeded"),
        status.get("failed"),
        conditions,
    )


def on_resource(cluster: Cluster, old: Resource | None, new: Resource | None) -> None:
    subject, counters = new or old, cluster.counters
    if not subject or subject.kind not in _TELLING_KINDS or counters.now == counters.acted_at:
        return
    if (standing := _standing(new)) != _standing(old):
        family = (
            f"{subject.owner.kind}/{subject.namespace}/{subject.owner.name}"
            if subject.kind == "Job" and subject.owner
            else subject.key
        )
        _count(cluster, f"{family} {standing}", None)


def loops(events: Iterable[Event]) -> tuple[str, ...]:
    """One sentence for each thing that went on repeating in the hour that was looked ahead."""
    first: dict[tuple[str, str], Event] = {}
    for event in events:
        if event.cause.loop:
            # Generated names differ from one turn of a loop to the next in their suffix alone.
            first.setdefault(
                (
                    event.cause.loop,
                    event.key.rpartition("-")[0] if event.kind == "Pod" and "-" in event.name else event.key,
                ),
                event,
            )
    return tuple(f"{event.name} {event.cause.loop}." for event in list(first.values())[:100])
