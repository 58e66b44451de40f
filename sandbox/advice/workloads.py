"""How far a workload is from what it asked for."""

from __future__ import annotations

from typing import NamedTuple

from sandbox.engine.cluster import Cluster
from sandbox.engine.controllers.retries import Retrying
from sandbox.engine.errors import Denial
from sandbox.engine.indexes.resources import oldest_first
from sandbox.engine.objects.kinds import SIMULATED, WORKLOADS
from sandbox.engine.records import Pod, Resource


class Counts(NamedTuple):
    wanted: int
    ready: int
    updated: int


class Retry(NamedTuple):
    denial: Denial
    at: int | None


def top_workloads(cluster: Cluster) -> list[Resource]:
    """Those that users made, without the ReplicaSets and Jobs that they own."""
    kinds = [cluster.index.by_kind.get(kind, {}) for kind in WORKLOADS if kind in SIMULATED]
    return oldest_first(
        each for kind in kinds for each in kind.values() if not (each.owner and each.owner.kind in WORKLOADS)
    )


def with_dependents(cluster: Cluster, workload: Resource) -> list[Resource]:
    return [workload, *oldest_first(cluster.index.by_owner.get(workload.uid, {}).values())]


def pods_of(cluster: Cluster, workload: Resource) -> list[Pod]:
    return [pod for each in with_dependents(cluster, workload) for pod in cluster.pods_of(each.uid)]


def counts(workload: Resource) -> Counts:
    status = workload.status
    updated = status.get("replicas" if workload.kind == "ReplicaSet" else "updatedReplicas", 0)
    return Counts(workload.spec["replicas"], status.get("readyReplicas", 0), updated)


def retry(cluster: Cluster, workload: Resource) -> Retry | None:
    """The refusal that it, or a ReplicaSet of its, is backing off from."""
    for each in reversed(with_dependents(cluster, workload)):
        if retrying := cluster.recall(Retrying, each.key):
            return Retry(retrying.denial, cluster.timer(each.kind, each.key))
    return None
