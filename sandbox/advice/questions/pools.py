"""A cluster's pods, scheduled afresh onto some number of nodes that are all alike."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from msgspec.structs import replace

from sandbox.advice.pods import standing
from sandbox.advice.questions.bench import Bench
from sandbox.advice.questions.guests import Guest
from sandbox.advice.questions.telling import phrase
from sandbox.advice.questions.types import Unanswerable
from sandbox.engine.actions import Apply
from sandbox.engine.cluster import by_serial
from sandbox.engine.events.scheduler import failure_cause
from sandbox.engine.objects.placement import ZONE
from sandbox.engine.objects.profiles import DEFAULT_PROFILES, DEFAULT_SCHEDULER, Strategy
from sandbox.engine.records import Json, Pod
from sandbox.engine.scheduler.cycle import Cycle
from sandbox.engine.state import Batch

_OF_THE_NODE = {"PreFilter", "TaintToleration", "NodeAffinity", "VolumeBinding"}
_OF_OTHER_PODS = {"PodTopologySpread", "InterPodAffinity"}


class Trial(NamedTuple):
    nodes: int
    stuck: list[Guest]
    why: str  # of the first that is stuck
    hopeless: bool  # every zone has a node to spare, so more nodes would not help


class Objection(NamedTuple):
    """Why not even an empty node takes a pod."""

    why: str
    of_size: bool = False


class Pool:
    """Takes over a bench: its nodes, pods and quotas are gone for good."""

    def __init__(self, bench: Bench, node: Json) -> None:
        self._bench, self._cluster, self._manifest = bench, bench.cluster, node
        zones = Counter(each.labels[ZONE] for each in bench.cluster.of_kind("Node") if ZONE in each.labels)
        self._zones = sorted(zones, key=lambda zone: (-zones[zone], zone))
        self._one_a_zone = max(len(zones), 1)
        self._clear()
        with self._opened(self._one_a_zone):
            nodes = self._cluster.nodes
            nodes.refresh()
            self.allocatable = nodes.by_name[nodes.names[0]].allocatable
            free = {name: nodes.allocatable(name) - nodes.booked(name) for name in self.allocatable}
            self.room = {name: int(column.max()) for name, column in free.items()}  # beside DaemonSet pods
            pods = sorted(self._cluster.pods.values(), key=by_serial)
            shapes = [self._cluster.shape(pod) for pod in pods if pod.decision and pod.decision.shortages]
            self.daemons_without_room = [shape.owner_task.partition(" ")[2] for shape in shapes]

    def _clear(self) -> None:
        """Behind the controllers' backs, or they would make new pods in an order of their own."""
        cluster = self._cluster
        doomed = [*cluster.of_kind("Node"), *cluster.of_kind("ResourceQuota")]
        self._bench.sim.catch_up(
            Batch(
                cluster.counters,
                resources=dict.fromkeys(each.key for each in doomed),
                pods=dict.fromkeys(cluster.pods),
                timers=dict.fromkeys(cluster.state.timers.rows),
                memos=dict.fromkeys(key for key in cluster.state.memos.rows if " Node//" in key),
            )
        )
        # The pods of a scheduler that is not simulated need room all the same.
        stock = {
            group.shape.scheduler: DEFAULT_PROFILES[DEFAULT_SCHEDULER] for group in cluster.groups.values()
        }
        cluster.pod_index.set_profiles(stock | cluster.pod_index.profiles)
        self._bench.forbid_preemption()
        self._bench.keep()

    def pack_tightly(self) -> None:
        """From now on, every scheduler prefers the fullest node."""
        index = self._cluster.pod_index
        index.set_profiles(
            {
                name: each._replace(
                    fit=replace(each.fit, scoring_strategy=Strategy("MostAllocated")),
                    weights={"NodeResourcesFit": 1},
                    percentage=100,
                )
                for name, each in index.profiles.items()
            }
        )

    @contextmanager
    def _opened(self, count: int) -> Iterator[None]:
        """With this many nodes, each running its DaemonSet pods."""
        with self._bench.experiment():
            if refusal := self._bench.act(Apply([self._node(number) for number in range(count)])):
                raise Unanswerable(refusal.message)
            self._bench.run_until(self._cluster.now)
            yield

    def _node(self, number: int) -> Json:
        zone = {ZONE: self._zones[number % len(self._zones)]} if self._zones else {}
        labels = self._manifest["metadata"]["labels"] | zone
        return self._manifest | {"metadata": {"name": f"new-node-{number + 1}", "labels": labels}}

    def _arrive(self, guest: Guest, order: int) -> Pod:
        pod = guest.pod
        return self._cluster.put_pod(Pod(pod.key, pod.template, pod.entropy, pod.created, order), guest.shape)

    def schedule(self, count: int, guests: Sequence[Guest]) -> Trial:
        """They queue in this order, within each priority."""
        cluster = self._cluster
        with self._opened(count):
            for order, guest in enumerate(guests):
                self._arrive(guest, order)
            self._bench.run_until(cluster.now)
            places = {guest.pod.key: pod.node for guest in guests if (pod := cluster.pods.get(guest.pod.key))}
            stuck = [guest for guest in guests if places.get(guest.pod.key) == ""]
            first = cluster.pods[stuck[0].pod.key] if stuck else None
            why = f"{first.name} stays Pending: {standing(cluster, first).because}" if first else ""
            idle = cluster.nodes.by_name.keys() - places.values()
            zones_to_spare = {cluster.nodes.by_name[name].labels.get(ZONE) for name in idle}
        return Trial(count, stuck, why, hopeless=len(zones_to_spare) == self._one_a_zone)

    def objections(self, guests: Sequence[Guest]) -> dict[int, Objection]:
        """By template."""
        alike = {guest.pod.template: guest for guest in guests}
        with self._opened(self._one_a_zone):
            return {template: found for template, guest in alike.items() if (found := self._objection(guest))}

    def _objection(self, guest: Guest) -> Objection | None:
        self._bench.pulse()
        if guest.shape.gated:
            return Objection("it is held back by a scheduling gate")
        cycle = Cycle(self._cluster, self._arrive(guest, 0))
        plugins = {each.name for each, _ in cycle.verdict.failures}
        if cycle.any_fits() or plugins & _OF_OTHER_PODS:
            return None
        if plugins <= _OF_THE_NODE:
            return Objection("its node selector, affinity, tolerations or volumes rule such a node out")
        for name, wanted in guest.demands.items():
            if wanted > (room := self.room.get(name, 0)):
                why = f"it requests {phrase(name, wanted)}, and such a node has {phrase(name, room)} for it"
                return Objection(why, of_size=name in self.room)
        return Objection(failure_cause(cycle.failure()), of_size=True)
