"""Telling what is new from a loop repeating itself, so that running until settled always ends.

Every change is reduced to a signature that leaves out names, times and counts of attempts. A signature
is news only a few times: about twice for each pod of its workload. A user's action starts the count afresh.
The progress of a Job that is bound to end is always news.
"""

import re
from collections.abc import Iterable

from sandbox.engine.cluster import Cluster, Controller
from sandbox.engine.controllers.autoscaler import AUTOSCALER
from sandbox.engine.controllers.ownership import find_owner
from sandbox.engine.events import Event
from sandbox.engine.indexes.rosters import slot_of
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Pod, Resource

_TIMES_EACH = 2
_MOST_RETRIES = 100  # a Job that allows more is taken to retry for ever
_OF_THE_POD = 5  # the parts of a stage that are not about its containers
_SCHEDULED_AT = re.compile("-[0-9]{8}.*")
_AUTOSCALER = "HorizontalPodAutoscaler"
# Other kinds, and workloads' other fields, only mirror what happens to pods.
_TELLING_KINDS = ("Node", "Deployment", "ReplicaSet", "StatefulSet", "Job", _AUTOSCALER)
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


def _family(job: Resource) -> str:
    """A CronJob's Jobs have new names each time, and are the same thing again all the same."""
    return f"{job.namespace}/{job.owner.name}" if job.owner and job.owner.kind == "CronJob" else ""


def _gives_up(job: Resource) -> bool:
    retries: int = job.spec["backoffLimitPerIndex" if "backoffLimitPerIndex" in job.spec else "backoffLimit"]
    return retries <= _MOST_RETRIES


def _ends(job: Resource) -> bool:
    """Each of its pods brings it nearer to its end, so none of them is a repeat."""
    rules = job.spec.get("podFailurePolicy", {}).get("rules", ())
    return not _family(job) and _gives_up(job) and all(rule["action"] != "Ignore" for rule in rules)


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


def _on_pod(cluster: Cluster, old: Pod | None, new: Pod | None, shape: PodShape) -> None:
    counters = cluster.counters
    if counters.now == counters.acted_at:
        return
    if old and new and old.started is None and new.phase == "Running" and new.created == counters.acted_at:
        counters.news_at = counters.now  # the most common change of all, and it cannot be a repeat
        return
    stage, earlier, pod = _stage(new), _stage(old), new or old
    if stage == earlier:
        return
    assert pod
    owner = find_owner(cluster, shape.owner, shape.namespace)
    # Under any other policy, a container that comes and goes is a sidecar, and no retry of the Job's.
    retrying = shape.spec["restartPolicy"] == "OnFailure" or stage[:_OF_THE_POD] != earlier[:_OF_THE_POD]
    if owner and owner.kind == "Job" and retrying and _ends(owner):
        counters.news_at = counters.now
    elif old and new and new.active and not new.ending and crash_looping(old) and crash_looping(new):
        return
    elif not shape.owner:
        _count(cluster, f"{pod.key} {stage}", shape)
    elif shape.owner.kind in ("StatefulSet", "DaemonSet"):
        _count(cluster, f"{shape.owner_task} {slot_of(pod, shape)} {stage}", None)
    elif owner:
        _count(cluster, f"{_family(owner) or owner.key} {owner.spec.get('replicas')} {stage}", shape)
    else:
        _count(cluster, f"{_SCHEDULED_AT.sub('', shape.owner_task)} {stage}", shape)


def _standing(resource: Resource | None) -> tuple[object, ...]:
    if not resource:
        return ()
    spec, status = resource.spec, resource.status
    conditions = [
        (c.get("type"), c.get("reason"))
        for c in status.get("conditions", ())
        if c.get("type") not in _MIRRORING_CONDITIONS
    ]
    if resource.kind == "Job":
        return (status.get("succeeded"), _gives_up(resource) and status.get("failed"), conditions)
    replicas = [
        status.get(field) for field in ("currentReplicas", "desiredReplicas") if resource.kind == _AUTOSCALER
    ]
    return (spec.get("replicas"), *replicas, len(spec.get("taints", ())), conditions)


def _on_resource(cluster: Cluster, old: Resource | None, new: Resource | None) -> None:
    subject, counters = new or old, cluster.counters
    if not subject or counters.now == counters.acted_at:
        return
    standing = _standing(new)
    if standing == _standing(old):
        # An autoscaler's readings move all the time. Only the one that it comes to rest at is news.
        if subject.kind == _AUTOSCALER and cluster.timer(AUTOSCALER.name, subject.key) is None:
            _count(cluster, f"{subject.key} {standing} at rest", None)
    elif subject.kind == "Job" and not _family(subject):
        counters.news_at = counters.now  # its counts only rise, and only so far
    else:
        _count(cluster, f"{_family(subject) or subject.key} {standing}", None)


NEWS = Controller("News", on_pod=_on_pod, on=tuple((kind, _on_resource) for kind in _TELLING_KINDS))


def loops(events: Iterable[Event]) -> tuple[str, ...]:
    """One sentence for each thing that went on repeating in the hour that was looked ahead."""
    first: dict[tuple[str, str], Event] = {}
    for event in events:
        if event.cause.loop:
            # From one turn of a loop to the next, names differ in a random suffix or a CronJob's time.
            stem = event.key.rpartition("-")[0] if event.kind == "Pod" and "-" in event.name else event.key
            first.setdefault((event.cause.loop, _SCHEDULED_AT.sub("", stem)), event)
    return tuple(f"{event.name} {event.cause.loop}." for event in list(first.values())[:100])
