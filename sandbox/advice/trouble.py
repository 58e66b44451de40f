"""Everything in a cluster that is not as its user asked."""

from typing import NamedTuple

from sandbox.advice import workloads
from sandbox.advice.pods import standing, verdict
from sandbox.engine.cluster import Cluster, by_serial
from sandbox.engine.controllers.job import ending
from sandbox.engine.events.jobs import why_failed
from sandbox.engine.kubelet.heartbeat import live_node
from sandbox.engine.objects.kinds import WORKLOADS, resource_key
from sandbox.engine.records import Pod, Resource
from sandbox.engine.simulation import Simulation

_WELL = ("running", "succeeded")


class Trouble(NamedTuple):
    kind: str
    namespace: str
    name: str
    sentence: str
    message: str  # Kubernetes' own words, if it has any

    @property
    def key(self) -> str:
        return resource_key(self.kind, self.namespace, self.name)


class _Finding(NamedTuple):
    sentence: str
    message: str


def troubles(simulation: Simulation) -> list[Trouble]:
    cluster = simulation.cluster
    found = [trouble for each in workloads.top_workloads(cluster) if (trouble := trouble_of(cluster, each))]
    loose = [
        group
        for group in cluster.groups.values()
        if not (group.shape.owner and group.shape.owner.kind in WORKLOADS)
    ]
    for pod in sorted((pod for group in loose for pod in group.pods.values()), key=by_serial):
        if _unwell(cluster, pod):
            found.append(
                Trouble("Pod", pod.namespace, pod.name, verdict(cluster, pod), standing(cluster, pod).message)
            )
    return found


def _unwell(cluster: Cluster, pod: Pod) -> bool:
    if pod.deleted is not None or (pod.ready and not pod.ending):  # nearly all, so they are not looked into
        return False
    return standing(cluster, pod).state not in _WELL


def trouble_of(cluster: Cluster, workload: Resource) -> Trouble | None:
    examine = {"Job": _job, "CronJob": _cron_job}.get(workload.kind, _replicas)
    if not (found := examine(cluster, workload)):
        return None
    return Trouble(workload.kind, workload.namespace, workload.name, *found)


def _obstacle(cluster: Cluster, workload: Resource, pods: list[Pod]) -> _Finding | None:
    if retry := workloads.retry(cluster, workload):
        why, message = f"Its next pod is refused: {retry.denial.because()}.", retry.denial.message
    elif stuck := [pod for pod in pods if _unwell(cluster, pod) or _stranded(cluster, workload, pod)]:
        worst = min(stuck, key=lambda pod: (pod.finished, -pod.serial))
        why, message = verdict(cluster, worst), standing(cluster, worst).message
    else:
        return None
    return _Finding(f"{workload.name} has {workloads.progress(workload)}. {why}", message)


def _stranded(cluster: Cluster, workload: Resource, pod: Pod) -> bool:
    """Most controllers replace a pod that is Terminating on a lost node. These wait for it."""
    if pod.deleted is None or live_node(cluster, pod.node):
        return False
    return (
        workload.kind in ("StatefulSet", "DaemonSet") or workload.spec.get("podReplacementPolicy") == "Failed"
    )


def _replicas(cluster: Cluster, workload: Resource) -> _Finding | None:
    found = _obstacle(cluster, workload, workloads.pods_of(cluster, workload))
    if found or workloads.state(workload) == "done":
        return found
    why = "It is paused." if workload.spec.get("paused") else "Its controller has not caught up yet."
    return _Finding(f"{workload.name} has {workloads.progress(workload)}. {why}", "")


def _job(cluster: Cluster, job: Resource) -> _Finding | None:
    pods = cluster.pods_of(job.uid)
    if not (ended := ending(job)):
        # A failure that has been retried is behind it.
        under_way = [pod for pod in pods if not pod.finished]
        return None if job.spec["suspend"] else _obstacle(cluster, job, under_way or pods[-1:])
    if ended["type"] == "Complete":
        return None
    last = [verdict(cluster, pod) for pod in [pod for pod in pods if pod.phase == "Failed"][-1:]]
    return _Finding(
        " ".join([f"{job.name} has failed: {why_failed(ended['reason'])}.", *last]), ended["message"]
    )


def _cron_job(cluster: Cluster, cron: Resource) -> _Finding | None:
    if retry := workloads.retry(cluster, cron):
        denial = retry.denial
        return _Finding(
            f"{cron.name} cannot create its next {retry.creating}: {denial.because()}.", denial.message
        )
    jobs = cluster.owned_by(cron, "Job")
    latest = [job for job in jobs if not ending(job)] + [job for job in jobs if ending(job)][-1:]
    return next(filter(None, (_job(cluster, job) for job in latest)), None)
