"""How far a workload is from what it asked for."""

from typing import Literal, NamedTuple

from sandbox.engine.cluster import Cluster
from sandbox.engine.controllers.deployment import rollout
from sandbox.engine.controllers.job import ending
from sandbox.engine.controllers.retries import Retrying
from sandbox.engine.errors import Denial
from sandbox.engine.events.wording import plural
from sandbox.engine.indexes.resources import oldest_first
from sandbox.engine.indexes.rosters import REVISION
from sandbox.engine.objects.conditions import holds
from sandbox.engine.objects.kinds import WORKLOADS
from sandbox.engine.records import Pod, Resource


class Counts(NamedTuple):
    """Of pods. For a Job, of its completions; for a CronJob, of the Jobs that are under way."""

    wanted: int
    ready: int
    updated: int


class Retry(NamedTuple):
    denial: Denial
    at: int | None
    creating: str


def top_workloads(cluster: Cluster) -> list[Resource]:
    """Those that users made, without the ReplicaSets and Jobs that they own."""
    kinds = [cluster.index.by_kind.get(kind, {}) for kind in WORKLOADS]
    return oldest_first(
        each for kind in kinds for each in kind.values() if not (each.owner and each.owner.kind in WORKLOADS)
    )


def with_dependents(cluster: Cluster, workload: Resource) -> list[Resource]:
    owned = cluster.index.by_owner.get(workload.uid, {}).values()
    return [workload, *oldest_first(each for each in owned if each.kind in WORKLOADS)]


def pods_of(cluster: Cluster, workload: Resource) -> list[Pod]:
    return [pod for each in with_dependents(cluster, workload) for pod in cluster.pods_of(each.uid)]


def revisions(cluster: Cluster, workload: Resource) -> list[Resource]:
    """Its ReplicaSets or ControllerRevisions, with the one that it is rolling out last."""
    if workload.kind == "Deployment":
        replica_sets = cluster.owned_by(workload, "ReplicaSet")
        return sorted(replica_sets, key=lambda each: rollout.noted(each, rollout.REVISION) or 0)
    found = cluster.owned_by(workload, "ControllerRevision")
    return sorted(found, key=lambda each: each.body.get("revision", 0))


def outdated(cluster: Cluster, workload: Resource) -> set[str]:
    """The keys of the pods that were made from an earlier template."""
    if not (history := revisions(cluster, workload)):
        return set()
    label = rollout.HASH if workload.kind == "Deployment" else REVISION
    latest = history[-1].name.rpartition("-")[2]
    pods = pods_of(cluster, workload)
    return {pod.key for pod in pods if not cluster.shape(pod).labels.get(label, latest).endswith(latest)}


def counts(workload: Resource) -> Counts:
    spec, status = workload.spec, workload.status
    if workload.kind == "DaemonSet":
        fields = ("desiredNumberScheduled", "numberReady", "updatedNumberScheduled")
        return Counts(*[status.get(field, 0) for field in fields])
    if workload.kind == "Job":
        succeeded = status.get("succeeded", 0)
        wanted: int = spec["completions" if "completions" in spec else "parallelism"]
        if holds(status, "Complete"):
            wanted = succeeded
        return Counts(wanted, succeeded, wanted)
    if workload.kind == "CronJob":
        return Counts(*[len(status.get("active", ()))] * 3)
    updated = status.get("replicas" if workload.kind == "ReplicaSet" else "updatedReplicas", 0)
    return Counts(spec["replicas"], status.get("readyReplicas", 0), updated)


def _held_back(workload: Resource) -> int:
    """How many pods its update strategy leaves as they are."""
    strategy = workload.spec.get("updateStrategy", {})
    if strategy.get("type") == "OnDelete":
        return counts(workload).wanted
    partition: int = strategy.get("rollingUpdate", {}).get("partition", 0)
    return partition


def state(workload: Resource) -> Literal["done", "waiting", "failed"]:
    if workload.kind == "Job":
        return "done" if holds(workload.status, "Complete") else "failed" if ending(workload) else "waiting"
    wanted, ready, updated = counts(workload)
    return "done" if min(ready, updated + _held_back(workload)) >= wanted else "waiting"


def progress(workload: Resource) -> str:
    """`2 of 3 ready`"""
    wanted, ready, updated = counts(workload)
    if workload.kind == "CronJob":
        return "suspended" if workload.spec["suspend"] else f"{plural(wanted, 'Job')} active"
    if workload.kind == "Job":
        if ended := ending(workload):
            return "complete" if ended["type"] == "Complete" else "failed"
        return f"{ready:,} of {wanted:,} succeeded" + (", suspended" if workload.spec["suspend"] else "")
    return (
        f"{ready:,} of {wanted:,} ready"
        if ready < wanted or updated >= wanted
        else f"{updated:,} of {wanted:,} updated"
    )


def retry(cluster: Cluster, workload: Resource) -> Retry | None:
    """The refusal that it, or a ReplicaSet or Job of its, is backing off from."""
    for each in reversed(with_dependents(cluster, workload)):
        if retrying := cluster.recall(Retrying, each.key):
            return Retry(
                retrying.denial,
                cluster.timer(each.kind, each.key),
                "Job" if each.kind == "CronJob" else "pod",
            )
    return None
