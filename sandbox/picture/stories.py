"""What the panel of a node, a workload or a namespace tells, and the pods that each stands for."""

from collections import Counter
from collections.abc import Iterator

from sandbox.advice import health, workloads
from sandbox.advice.pods import standing
from sandbox.advice.trouble import trouble_of
from sandbox.advice.types import Subject
from sandbox.engine.cluster import Cluster
from sandbox.engine.events import Event
from sandbox.engine.events.wording import listed, plural, size
from sandbox.engine.kubelet.heartbeat import live_node
from sandbox.engine.kubelet.usage import pod_memory
from sandbox.engine.objects.curves import value_at
from sandbox.engine.objects.kinds import WORKLOADS
from sandbox.engine.objects.selectors import EVERYTHING
from sandbox.engine.records import Pod
from sandbox.picture.nodes import mark
from sandbox.picture.types import Drawn, PodMark

_MOST_PODS = 60


class Story(Drawn, frozen=True):
    sentences: tuple[str, ...]
    pods: tuple[PodMark, ...]
    pod_count: int
    silent: bool  # a node that sends no heartbeats


class Sample(Drawn, frozen=True):
    """Memory at one moment, of the pods that held room then."""

    at: int
    used: int
    requested: int


def pods_behind(cluster: Cluster, subject: Subject) -> list[Pod]:
    if subject.kind == "Node":
        return cluster.pods_on(subject.name)
    if subject.kind == "Namespace":
        return cluster.pods_matching(subject.name, EVERYTHING)
    return health.pods_of(cluster, subject)


def is_about(subject: Subject, event: Event) -> bool:
    """A workload's pods may be long gone, so they are known by their names."""
    if subject.kind == "Node":
        return (
            event.name == subject.name
            if event.kind == "Node"
            else getattr(event.cause, "node", "") == subject.name
        )
    if subject.kind == "Namespace":
        return event.namespace == subject.name
    made_by_it = (
        subject.kind in WORKLOADS
        and event.name.startswith(f"{subject.name}-")
        and event.kind in ("Pod", "ReplicaSet", "Job")
    )
    return event.namespace == subject.namespace and (
        made_by_it or (event.kind, event.name) == (subject.kind, subject.name)
    )


def sample(cluster: Cluster, subject: Subject) -> Sample:
    now, pods = cluster.now, [pod for pod in pods_behind(cluster, subject) if pod.node and not pod.finished]
    used = sum(value_at(pod_memory(pod, cluster.shape(pod), now), now) for pod in pods)
    return Sample(now, used, sum(cluster.shape(pod).requests.get("memory", 0) for pod in pods))


def story(cluster: Cluster, subject: Subject) -> Story:
    pods = pods_behind(cluster, subject)
    states = Counter(standing(cluster, pod).state for pod in pods)
    sentences = list(_standing(cluster, subject))
    if pods:
        present = sample(cluster, subject)
        counted = [f"{n:,} {state}" for state, n in states.most_common()]
        sentences.append(f"Of its {plural(len(pods), 'pod')}: {listed(counted, 9)}.")
        sentences.append(
            f"On nodes they request {size(present.requested)} of memory, and use {size(present.used)}."
        )
    silent = subject.kind == "Node" and not live_node(cluster, subject.name)
    return Story(
        tuple(sentences or ["It has no pods."]),
        tuple(mark(cluster, pod) for pod in pods[-_MOST_PODS:]),
        len(pods),
        silent,
    )


def _standing(cluster: Cluster, subject: Subject) -> Iterator[str]:
    if workload := health.workload_of(cluster, subject):
        trouble = trouble_of(cluster, workload)
        yield trouble.sentence if trouble else f"{workload.name}: {workloads.progress(workload)}."
    elif subject.kind == "Namespace":
        for quota in cluster.of_kind("ResourceQuota", subject.name):
            used = quota.status.get("used", {})
            items = [
                f"{item} at {used.get(item, 0)} of {hard}"
                for item, hard in quota.spec.get("hard", {}).items()
            ]
            yield f"The quota {quota.name} has {listed(items, 9) or 'no limits'}."
        if ranges := [each.name for each in cluster.of_kind("LimitRange", subject.name)]:
            yield f"New pods get their defaults and bounds from the LimitRange {listed(ranges)}."
    elif subject.kind == "Node" and (node := cluster.nodes.by_name.get(subject.name)):
        if not live_node(cluster, node.name):
            yield "It is silent: NotReady after 50 s, and by default its pods are evicted 5 min later."
        if node.pressures:
            yield f"It reports {listed(node.pressures)}, which keeps new pods off while its kubelet evicts."
        if node.cordoned:
            yield "It is cordoned: its pods stay, and no new ones are scheduled to it."
