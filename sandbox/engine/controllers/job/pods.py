"""Keeping the right number of a Job's pods running."""

from itertools import islice

from sandbox.engine.apiserver.pods import PodMaker, delete_pod
from sandbox.engine.cluster import Cluster, by_serial
from sandbox.engine.controllers.job import outcomes
from sandbox.engine.controllers.job.tally import Streak, Tally
from sandbox.engine.controllers.replicas import roster_of, stamped_pod
from sandbox.engine.events.workloads import PodCreated, PodDeleted
from sandbox.engine.indexes.rosters import COMPLETION_INDEX, slot_of
from sandbox.engine.objects.intervals import Intervals
from sandbox.engine.records import Json, Pod, Resource

_MOST_CREATED = 5000  # in one sync
_INDEX_VARIABLE = {
    "name": "JOB_COMPLETION_INDEX",
    "valueFrom": {"fieldRef": {"apiVersion": "v1", "fieldPath": f"metadata.labels['{COMPLETION_INDEX}']"}},
}


def unfinished(cluster: Cluster, job: Resource) -> list[Pod]:
    return sorted(roster_of(cluster, job).unfinished.values(), key=by_serial)


def restarts(pod: Pod) -> int:
    return sum(run.restarts for run in pod.runs or ())


def dismiss(cluster: Cluster, job: Resource, pods: list[Pod]) -> None:
    """Delete pods without it counting against the Job."""
    for pod in pods:
        outcomes.excuse(cluster, pod)
        if pod.deleted is None:
            cluster.emit(job, PodDeleted(pod.name))
            delete_pod(cluster, pod)


def manage(cluster: Cluster, job: Resource, tally: Tally) -> None:
    """Raises ApiError."""
    spec, pods = job.spec, unfinished(cluster, job)
    active = [pod for pod in pods if pod.deleted is None]
    if spec["suspend"]:
        wanted = 0
    elif "completions" in spec:
        wanted = max(min(spec["parallelism"], spec["completions"] - tally.succeeded), 0)
    else:  # workers on a shared queue: once one has found it empty, no more are started
        wanted = len(active) if tally.succeeded else spec["parallelism"]
    if surplus := _surplus(cluster, active, wanted, spec["completions"] if tally.indexed else None):
        dismiss(cluster, job, surplus)
        return
    holding = active if outcomes.replaces_terminating(job) else pods
    missing = min(wanted - len(holding), _MOST_CREATED)
    if missing <= 0 or (tally.per_index is None and _backing_off(cluster, job, tally.streak)):
        return
    if not tally.indexed:
        maker = PodMaker.of(cluster, job, spec["template"])
        for _ in range(missing):
            cluster.emit(job, PodCreated(maker.create().name))
        return
    running = Intervals.of(index for pod in holding if (index := slot_of(pod, cluster.shape(pod))) >= 0)
    for index in islice((running | tally.completed | tally.abandoned).gaps(spec["completions"]), missing):
        streak = tally.streaks.get(index, Streak())
        if not _backing_off(cluster, job, streak):
            cluster.emit(job, PodCreated(_create_indexed(cluster, job, index, streak).name))


def _backing_off(cluster: Cluster, job: Resource, streak: Streak) -> bool:
    if waiting := streak.retry_at > cluster.now:
        cluster.wake_at(job.kind, job.key, streak.retry_at)
    return waiting


def _surplus(cluster: Cluster, active: list[Pod], wanted: int, indexes: int | None) -> list[Pod]:
    """Those beyond the number wanted, least advanced first, and any that has no index to itself."""

    def advance(pod: Pod) -> tuple[int, ...]:
        since = (pod.ready_changed or pod.started or 0) if pod.ready else 0
        return (bool(pod.node), pod.phase == "Running", pod.ready, -since, -restarts(pod), -pod.serial)

    if indexes is None and len(active) <= wanted:
        return []
    kept: dict[int, Pod] = {}
    surplus = []
    for pod in sorted(active, key=advance, reverse=True):
        index = pod.serial if indexes is None else slot_of(pod, cluster.shape(pod))
        if len(kept) < wanted and index not in kept and (indexes is None or 0 <= index < indexes):
            kept[index] = pod
        else:
            surplus.append(pod)
    return surplus[::-1]


def _create_indexed(cluster: Cluster, job: Resource, index: int, streak: Streak) -> Pod:
    template, suffix = job.spec["template"], f"-{index}-"
    annotations = {COMPLETION_INDEX: str(index)}
    if "backoffLimitPerIndex" in job.spec:
        annotations["batch.kubernetes.io/job-index-failure-count"] = str(streak.counted)
        if streak.ignored:
            annotations["batch.kubernetes.io/job-index-ignored-failure-count"] = str(streak.ignored)
    stamps = {
        "generateName": job.name[: 58 - len(suffix)] + suffix,
        "labels": {COMPLETION_INDEX: str(index)},
        "annotations": annotations,
    }
    spec: Json = {"hostname": f"{job.name}-{index}"}
    for field in ("initContainers", "containers"):
        if field in template["spec"]:
            spec[field] = [_told_its_index(container) for container in template["spec"][field]]
    return stamped_pod(cluster, job, template, stamps, spec)


def _told_its_index(container: Json) -> Json:
    env = container.get("env", [])
    told = any(each.get("name") == _INDEX_VARIABLE["name"] for each in env)
    return container if told else container | {"env": [*env, _INDEX_VARIABLE]}
