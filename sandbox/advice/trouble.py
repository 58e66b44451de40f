"""Everything in a cluster that is not as its user asked."""

from __future__ import annotations

from typing import NamedTuple

from sandbox.advice import workloads
from sandbox.advice.pods import standing, verdict
from sandbox.engine.cluster import Cluster
from sandbox.engine.objects.kinds import WORKLOADS
from sandbox.engine.records import Pod, Resource
from sandbox.engine.simulation import Simulation

_WELL = ("running", "succeeded")


class Trouble(NamedTuple):
    kind: str
    namespace: str
    name: str
    sentence: str
    message: str  # Kubernetes' own words, if it has any


def troubles(simulation: Simulation) -> list[Trouble]:
    cluster = simulation.cluster
    found = [trouble for each in workloads.top_workloads(cluster) if (trouble := _of_workload(cluster, each))]
    loose = [
        group
        for group in cluster.groups.values()
        if not (group.shape.owner and group.shape.owner.kind in WORKLOADS)
    ]
    for pod in sorted((pod for group in loose for pod in group.pods.values()), key=lambda pod: pod.serial):
        if _unwell(cluster, pod):
            found.append(
                Trouble("Pod", pod.namespace, pod.name, verdict(cluster, pod), standing(cluster, pod).message)
            )
    return found


def _unwell(cluster: Cluster, pod: Pod) -> bool:
    return standing(cluster, pod).state not in _WELL and pod.deleted is None


def _of_workload(cluster: Cluster, workload: Resource) -> Trouble | None:
    wanted, ready, updated = workloads.counts(workload)
    stuck = [pod for pod in workloads.pods_of(cluster, workload) if _unwell(cluster, pod)]
    stuck.sort(key=lambda pod: (pod.finished, -pod.serial))
    progress = (
        f"{ready:,} of {wanted:,} ready"
        if ready < wanted or updated >= wanted
        else f"{updated:,} of {wanted:,} updated"
    )
    if retry := workloads.retry(cluster, workload):
        why, message = f"Its next pod is refused: {retry.denial.because()}.", retry.denial.message
    elif stuck:
        why, message = verdict(cluster, stuck[0]), standing(cluster, stuck[0]).message
    elif min(ready, updated) < wanted:
        why, message = (
            "It is paused." if workload.spec.get("paused") else "Its controller has not caught up yet.",
            "",
        )
    else:
        return None
    return Trouble(
        workload.kind, workload.namespace, workload.name, f"{workload.name} has {progress}. {why}", message
    )
