"""What the panel of a node, a workload or a namespace tells, and the pods that each stands for."""

import re
from collections import Counter
from collections.abc import Iterator

from sandbox.advice import health, workloads
from sandbox.advice.manifests import template_in
from sandbox.advice.pods import standing
from sandbox.advice.trouble import trouble_of
from sandbox.advice.types import Subject
from sandbox.engine.cluster import Cluster
from sandbox.engine.events import Event
from sandbox.engine.events.wording import listed, plural, size
from sandbox.engine.kubelet.heartbeat import live_node
from sandbox.engine.kubelet.usage import pod_memory
from sandbox.engine.objects.curves import value_at
from sandbox.engine.objects.kinds import SCALABLE
from sandbox.engine.objects.placement import ZONE
from sandbox.engine.objects.selectors import EVERYTHING
from sandbox.engine.records import Json, Pod, Resource
from sandbox.picture.nodes import mark
from sandbox.picture.types import Drawn, PodMark

_MOST_PODS = 60

# What a controller adds to a workload's name, for each kind of object that it makes.
_RANDOM = "[bcdfghjklmnpqrstvwxz2456789]"
_TAIL, _HASH = f"-{_RANDOM}{{5}}", f"-{_RANDOM}{{6,10}}"
_SUFFIXES = {
    ("Deployment", "ReplicaSet"): _HASH,
    ("Deployment", "Pod"): _HASH + _TAIL,
    ("ReplicaSet", "Pod"): _TAIL,
    ("DaemonSet", "Pod"): _TAIL,
    ("StatefulSet", "Pod"): r"-\d+",
    ("Job", "Pod"): rf"(-\d+)?{_TAIL}",
    ("CronJob", "Job"): r"-\d+",
    ("CronJob", "Pod"): rf"(-\d+){{1,2}}{_TAIL}",
}
_LONGEST_STEM = 58  # of a generated name, before its five random characters


class TemplateContainer(Drawn, frozen=True):
    name: str
    image: str
    requests: dict[str, str]
    limits: dict[str, str]


class Template(Drawn, frozen=True):
    """What a workload's next pod would be given, for forms to start from."""

    containers: tuple[TemplateContainer, ...]
    priority: int | None  # of the class that it names


class Story(Drawn, frozen=True):
    exists: bool
    sentences: tuple[str, ...]
    pods: tuple[PodMark, ...]
    pod_count: int
    silent: bool  # a node that sends no heartbeats
    silent_in_zone: int  # such nodes in a node's zone
    zone_size: int
    replicas: int | None  # of a workload that can be scaled
    template: Template | None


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
        return subject.name == (event.name if event.kind == "Namespace" else event.namespace)
    return event.namespace == subject.namespace and (
        (event.kind, event.name) == (subject.kind, subject.name) or _is_named_after(subject, event)
    )


def _is_named_after(workload: Subject, event: Event) -> bool:
    suffix = _SUFFIXES.get((workload.kind, event.kind))
    if suffix is None or not event.name.startswith(f"{workload.name}-"[:_LONGEST_STEM]):
        return False
    cut_short = event.kind == "Pod" and len(event.name) == _LONGEST_STEM + 5
    return cut_short or bool(re.fullmatch(suffix, event.name.removeprefix(workload.name)))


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
        sentences.append(f"It has {plural(len(pods), 'pod')}: {listed(counted, 9)}.")
        if present.requested or present.used:
            sentences.append(
                f"Its placed pods request {size(present.requested)} of memory, and use {size(present.used)}."
            )
    else:
        sentences.append("It has no pods.")
    is_node, workload = subject.kind == "Node", health.workload_of(cluster, subject)
    zone = _zone_of(cluster, subject.name) if is_node else []
    exists = bool(pods or cluster.get(subject.kind, subject.namespace, subject.name))
    return Story(
        exists=exists,
        sentences=tuple(sentences),
        pods=tuple(mark(cluster, pod) for pod in pods[-_MOST_PODS:]),
        pod_count=len(pods),
        silent=is_node and exists and not live_node(cluster, subject.name),
        silent_in_zone=sum(not live_node(cluster, name) for name in zone),
        zone_size=len(zone),
        replicas=workload.spec.get("replicas") if workload and workload.kind in SCALABLE else None,
        template=_template(cluster, workload) if workload else None,
    )


def _zone_of(cluster: Cluster, name: str) -> list[str]:
    """The nodes that share a node's zone, itself among them."""
    nodes = cluster.nodes.by_name
    zone = name in nodes and nodes[name].labels.get(ZONE)
    return [each.name for each in nodes.values() if each.labels.get(ZONE) == zone] if zone else []


def _template(cluster: Cluster, workload: Resource) -> Template:
    spec = template_in({"kind": workload.kind, "spec": workload.spec})["spec"]
    named = cluster.get("PriorityClass", "", spec.get("priorityClassName", ""))
    return Template(tuple(map(_container, spec["containers"])), named.body.get("value", 0) if named else None)


def _container(written: Json) -> TemplateContainer:
    def amounts(side: str) -> dict[str, str]:
        return {name: str(amount) for name, amount in written.get("resources", {}).get(side, {}).items()}

    return TemplateContainer(
        written["name"], written.get("image", ""), amounts("requests"), amounts("limits")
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
            yield f"It reports {listed(node.pressures)}, so it takes only new pods that tolerate that."
        if node.cordoned:
            yield "It is cordoned: its pods stay, and no new ones are scheduled to it."
