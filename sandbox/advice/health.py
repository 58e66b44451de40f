"""What advice counts as wrong, now and in the time that the pods' usage takes to play out."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sandbox.advice import workloads
from sandbox.advice.pods import standing
from sandbox.advice.trial import Pulse
from sandbox.advice.trouble import Trouble
from sandbox.advice.types import Subject
from sandbox.engine.actions import Until
from sandbox.engine.cluster import Cluster, by_serial
from sandbox.engine.controllers.job import ending
from sandbox.engine.controllers.ownership import find_owner
from sandbox.engine.events import Event
from sandbox.engine.kubelet.heartbeat import live_node
from sandbox.engine.kubelet.usage import is_restless, pod_memory, pod_storage
from sandbox.engine.objects.kinds import WORKLOADS
from sandbox.engine.records import HOUR, MINUTE, Exit, Pod, Resource
from sandbox.engine.simulation import Simulation
from sandbox.formats.player import reach

_FURTHEST = 24 * HOUR
_AFTERMATH = 15 * MINUTE  # for soft thresholds' grace, and for what the first eviction leads to


def subject_of(cluster: Cluster, pod: Pod) -> Subject:
    """The workload that its user made, or else the pod itself."""
    subject, owner = Subject("Pod", pod.namespace, pod.name), cluster.shape(pod).owner
    while (found := find_owner(cluster, owner, pod.namespace)) and found.kind in WORKLOADS:
        subject, owner = Subject(found.kind, found.namespace, found.name), found.owner
    return subject


def workload_of(cluster: Cluster, subject: Subject) -> Resource | None:
    return cluster.get(subject.kind, subject.namespace, subject.name) if subject.kind in WORKLOADS else None


def pods_of(cluster: Cluster, subject: Subject) -> list[Pod]:
    if workload := workload_of(cluster, subject):
        return workloads.pods_of(cluster, workload)
    pod = cluster.pods.get(f"{subject.namespace}/{subject.name}") if subject.kind == "Pod" else None
    return [pod] if pod else []


def oom_kill(pod: Pod) -> tuple[int, Exit] | None:
    """The position of the container that was last OOM-killed, if that is how it last ended."""
    kills = [
        (n, run.exit) for n, run in enumerate(pod.runs or ()) if run.exit and run.exit.reason == "OOMKilled"
    ]
    return max(kills, key=lambda kill: kill[1].at, default=None)


def was_evicted(pod: Pod) -> bool:
    return bool(pod.ending and pod.ending.reason == "Evicted" and pod.started is not None)


def is_stuck(cluster: Cluster, pod: Pod) -> bool:
    if pod.deleted is not None:
        return not live_node(cluster, pod.node)
    return not pod.finished and standing(cluster, pod).state != "running"


def runs_well(cluster: Cluster, subject: Subject) -> bool:
    """It has all the pods that it asked for, whatever became of earlier ones."""
    pods, workload = pods_of(cluster, subject), workload_of(cluster, subject)
    if not workload:
        if subject.kind != "Pod":
            return cluster.get(subject.kind, subject.namespace, subject.name) is not None
        return any(standing(cluster, pod).state in ("running", "succeeded") for pod in pods)
    if workloads.retry(cluster, workload):
        return False
    if any(is_stuck(cluster, pod) and (pod.active or workload.kind != "Deployment") for pod in pods):
        return False
    if workload.kind == "CronJob":
        ends = [ended for job in cluster.owned_by(workload, "Job") if (ended := ending(job))]
        return not ends or ends[-1]["type"] == "Complete"
    if workload.kind == "Job":
        return workloads.state(workload) != "failed" and bool(pods or workload.spec["suspend"])
    return workloads.state(workload) == "done"


def ailing(cluster: Cluster, troubles: Sequence[Trouble]) -> list[Subject]:
    """Those in trouble, and those that run again after an OOM kill."""
    found = [Subject(each.kind, each.namespace, each.name) for each in troubles]
    found = [each for each in found if not _only_remains(cluster, each)]
    killed = sorted(
        (pod for pod in cluster.pods.values() if pod.runs and pod.active and oom_kill(pod)),
        key=by_serial,
    )
    return list(dict.fromkeys([*found, *(subject_of(cluster, pod) for pod in killed)]))


def _only_remains(cluster: Cluster, subject: Subject) -> bool:
    """The failed pods of a template that has since been replaced are no longer a problem."""
    workload = workload_of(cluster, subject)
    if not workload or workload.kind != "Deployment" or not runs_well(cluster, subject):
        return False
    failed = {pod.key for pod in pods_of(cluster, subject) if pod.finished}
    return failed <= workloads.outdated(cluster, workload)


class Future(NamedTuple):
    sim: Simulation
    harmed: dict[Subject, Event]  # the first eviction or OOM kill of each


def future(sim: Simulation, pulse: Pulse) -> Future:
    """A fork, run until every usage curve has played out, for a day at most."""
    last = max(_last_changes(sim.cluster), default=None)
    if last is None:
        return Future(sim, {})

    fork = sim.fork()
    reach(fork, Until(sim.now + min(last, _FURTHEST) + _AFTERMATH), pulse)
    return Future(fork, harmed(fork.take_events(), fork.cluster, sim.cluster))


def _last_changes(cluster: Cluster) -> Iterator[int]:
    """How long it takes for each pod's usage to stop moving, if it may outgrow its requests."""
    now = cluster.now
    for pod in cluster.pods.values():
        if pod.node and pod.active and is_restless(pod, shape := cluster.shape(pod)):
            curves = pod_memory(pod, shape, now), pod_storage(pod, shape, now)
            yield max(0, *(curve[-1][0] - now for curve in curves))
            if oom_kill(pod):  # it starts from the beginning again
                yield shape.memory[-1][0]


def harmed(events: Iterable[Event], *clusters: Cluster) -> dict[Subject, Event]:
    found: dict[Subject, Event] = {}
    for event in events:
        if event.cause.fate in ("evicted", "oom-killed"):
            found.setdefault(subject_behind(event, clusters), event)
    return found


def subject_behind(event: Event, clusters: Sequence[Cluster]) -> Subject:
    for cluster in clusters:
        if pod := cluster.pods.get(event.key):
            return subject_of(cluster, pod)
    # The pod came and went, so only its generated name tells whose it was.
    owners = [
        Subject(each.kind, each.namespace, each.name)
        for each in workloads.top_workloads(clusters[0])
        if each.namespace == event.namespace and event.name.startswith(f"{each.name}-")
    ]
    return max(owners, key=lambda each: len(each.name), default=Subject("Pod", event.namespace, event.name))
