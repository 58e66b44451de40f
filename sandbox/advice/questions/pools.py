"""The cluster's pods, scheduled afresh onto some number of nodes that are all alike."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sandbox.advice.manifests import envelope
from sandbox.advice.questions.bench import Bench
from sandbox.advice.questions.types import FewestNodes, Unanswerable
from sandbox.engine.actions import Apply
from sandbox.engine.cluster import Cluster
from sandbox.engine.objects.placement import HOSTNAME, ZONE
from sandbox.engine.objects.profiles import DEFAULT_PROFILES, DEFAULT_SCHEDULER
from sandbox.engine.objects.quantity import Quantity
from sandbox.engine.objects.shapes import NodeShape, PodShape
from sandbox.engine.records import Json, Pod, Resource
from sandbox.engine.state import Batch

_PASSING_TAINTS = "node.kubernetes.io/"  # these mirror a node's condition, and say nothing of its kind


class Guest(NamedTuple):
    """A pod that needs a place."""

    pod: Pod  # as it was before its node was taken away
    shape: PodShape


class Pool:
    """Takes over a bench: its nodes, pods and quotas are gone for good."""

    def __init__(self, bench: Bench, question: FewestNodes) -> None:
        self._bench, self._cluster = bench, bench.cluster
        like = _model(bench.cluster, question)
        self.like = like.name if like else ""
        self._manifest = _manifest(like, question)
        zones = Counter(
            node.labels[ZONE] for node in bench.cluster.nodes.by_name.values() if ZONE in node.labels
        )
        self.zones = sorted(zones, key=lambda zone: (-zones[zone], zone))
        self._clear()

    def _clear(self) -> None:
        """Behind the controllers' backs, or they would make new pods in an order of their own."""
        cluster = self._cluster
        doomed = [*cluster.of_kind("Node"), *cluster.of_kind("ResourceQuota")]
        memos = [key for key in cluster.state.memos.rows if " Node//" in key]
        self._bench.sim.catch_up(
            Batch(
                cluster.counters,
                resources=dict.fromkeys(each.key for each in doomed),
                pods=dict.fromkeys(cluster.pods),
                timers=dict.fromkeys(cluster.state.timers.rows),
                memos=dict.fromkeys(memos),
            )
        )
        # The pods of a scheduler that is not simulated need room all the same.
        stock, profiles = DEFAULT_PROFILES[DEFAULT_SCHEDULER], cluster.pod_index.profiles
        cluster.pod_index.set_profiles({g.shape.scheduler: stock for g in cluster.groups.values()} | profiles)
        self._bench.forbid_preemption()
        self._bench.keep()

    def open(self, count: int) -> None:
        """Add the nodes, a zone at a time, and let their DaemonSet pods on."""
        if refusal := self._bench.act(Apply([self._node(number) for number in range(count)])):
            raise Unanswerable(refusal.message)
        self._bench.run_until(self._cluster.now)

    def _node(self, number: int) -> Json:
        metadata = self._manifest["metadata"]
        zone = {ZONE: self.zones[number % len(self.zones)]} if self.zones else {}
        named = {"name": f"new-node-{number + 1}", "labels": metadata["labels"] | zone}
        return self._manifest | {"metadata": metadata | named}

    def arrive(self, guest: Guest, order: int) -> Pod:
        pod = guest.pod
        return self._cluster.put_pod(Pod(pod.key, pod.template, pod.entropy, pod.created, order), guest.shape)

    def schedule(self, guests: Sequence[Guest]) -> list[Guest]:
        """They queue in this order. Returns those that are left Pending."""
        for order, guest in enumerate(guests):
            self.arrive(guest, order)
        self._bench.run_until(self._cluster.now)
        pods = self._cluster.pods
        return [guest for guest in guests if (pod := pods.get(guest.pod.key)) and not pod.node]


def _model(cluster: Cluster, question: FewestNodes) -> Resource | None:
    if question.like is not None:
        if not (node := cluster.get("Node", "", question.like)):
            raise Unanswerable(f"like: there is no node {question.like!r}")
        return node
    nodes = [cluster.nodes.by_name[node.name] for node in cluster.of_kind("Node")]
    if not nodes and (question.cpu is None or question.memory is None):
        raise Unanswerable("the cluster has no node to take a size from, so give both cpu and memory")
    nodes = [node for node in nodes if not _lasting_taints(node.node)] or nodes
    sizes = Counter(map(_size, nodes))
    commonest = max(nodes, key=lambda node: (sizes[_size(node)], _size(node)), default=None)
    return commonest.node if commonest else None


def _size(node: NodeShape) -> tuple[int, int]:
    return node.allocatable.get("memory", 0), node.allocatable.get("cpu", 0)


def _lasting_taints(node: Resource) -> list[Json]:
    return [each for each in node.spec.get("taints", ()) if not each["key"].startswith(_PASSING_TAINTS)]


def _manifest(like: Resource | None, question: FewestNodes) -> Json:
    given = {
        name: text for name, text in (("cpu", question.cpu), ("memory", question.memory)) if text is not None
    }
    sizes = {name: _positive(name, text) for name, text in given.items()}
    item = envelope("Node", "")
    if not like:
        return item | {"metadata": {"labels": {}}, "status": {"capacity": given}}
    capacity, allocatable = like.status["capacity"], dict(like.status["allocatable"])
    for name, size in sizes.items():
        # It sets aside as much for the system as the node that it is modelled on.
        withheld = Quantity.parse(capacity.get(name, "0")).plus(
            Quantity.parse(allocatable.get(name, "0")), -1
        )
        if size.milli <= withheld.milli:
            raise Unanswerable(f"{name}: must be more than the {withheld} that {like.name} keeps from pods")
        allocatable[name] = str(size.plus(withheld, -1))
    labels = {key: text for key, text in like.labels.items() if key not in (HOSTNAME, ZONE)}
    return item | {
        "metadata": {"labels": labels},
        "spec": {"taints": _lasting_taints(like)},
        "status": {"capacity": capacity | given, "allocatable": allocatable},
    }


def _positive(field: str, text: str) -> Quantity:
    try:
        quantity = Quantity.parse(text)
    except ValueError:
        raise Unanswerable(f"{field}: {text!r} is not a quantity, such as 8 or 32Gi") from None
    if quantity.milli <= 0:
        raise Unanswerable(f"{field}: must be more than 0")
    return quantity
