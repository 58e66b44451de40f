"""A copy of a cluster on which pods are moved by hand, and the scheduler's own filters judge each move."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy

import numpy as np
from msgspec.structs import replace

from sandbox.engine.cluster import Cluster
from sandbox.engine.indexes.nodes import Mask
from sandbox.engine.kubelet.heartbeat import live_node
from sandbox.engine.objects.placement import CORDON, untolerated
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Pod
from sandbox.engine.scheduler.filtering import Sieve
from sandbox.engine.scheduler.framework import ALL_ROWS, Failure, profile_of


class Board:
    """Nothing reacts on it. A pod's replacement takes over its key."""

    def __init__(self, origin: Cluster) -> None:
        self.origin = origin
        self.cluster = cluster = Cluster(copy(origin.counters), ())
        for key, resource in origin.resources.items():
            cluster.state.resources.put(key, resource)
        for group in origin.groups.values():
            self.register(group.shape)
        for key, pod in origin.pods.items():
            cluster.state.pods.put(key, pod)
        cluster.nodes.refresh()
        self.names, self.row_of = cluster.nodes.names, cluster.nodes.row_of
        self.live = np.array([live_node(origin, name) is not None for name in self.names], dtype=np.bool_)
        self._trail: list[Pod] = []
        self._reach: dict[int, Mask] = {}

    def register(self, shape: PodShape) -> None:
        if shape.template.id not in self.cluster.groups:
            self.cluster.pod_index.parsed = shape
            self.cluster.state.templates.put(shape.template.id, shape.template)

    def shape(self, key: str) -> PodShape:
        return self.cluster.shape(self.cluster.pods[key])

    def row(self, key: str) -> int:
        return self.row_of[self.cluster.pods[key].node]

    def mask(self, *rows: int) -> Mask:
        mask = np.zeros(len(self.names), dtype=np.bool_)
        mask[list(rows)] = True
        return mask

    # Moving

    @contextmanager
    def trying(self) -> Iterator[None]:
        """Every move made inside is taken back."""
        mark = self.mark()
        try:
            yield
        finally:
            self.take_back(mark)

    def mark(self) -> int:
        return len(self._trail)

    def take_back(self, mark: int) -> None:
        while len(self._trail) > mark:
            pod = self._trail.pop()
            self.cluster.state.pods.put(pod.key, pod)

    def _put(self, pod: Pod) -> None:
        self._trail.append(self.cluster.pods[pod.key])
        self.cluster.state.pods.put(pod.key, pod)

    def stop(self, key: str) -> None:
        """Terminating: it still holds its room."""
        self._put(replace(self.cluster.pods[key], deleted=self.cluster.now))

    def lift(self, key: str, successor: PodShape) -> None:
        """Gone, and its replacement waits."""
        self._put(_unbound(key, successor))

    def place(self, key: str, row: int) -> None:
        self._put(replace(self.cluster.pods[key], node=self.names[row], waiting=None))

    # Asking the scheduler

    def _sieve(self, shape: PodShape) -> Sieve:
        return Sieve(self.cluster, _unbound("", shape), shape)

    def fits(self, shape: PodShape) -> Mask:
        return self._sieve(shape).verdict().fits & self.live

    def takes(self, shape: PodShape) -> Mask:
        """Where it fits, or would preempt its way in."""
        cluster, sieve = self.cluster, self._sieve(shape)
        verdict = sieve.verdict()
        preempts = profile_of(cluster, shape).preempts and shape.spec["preemptionPolicy"] != "Never"
        lower = [
            each for priority, each in cluster.pod_index.by_priority.items() if priority < shape.priority
        ]
        if not preempts or not lower:
            return verdict.fits
        freed = np.zeros((len(sieve.weigh(_unbound("", shape), shape)), len(self.names)), dtype=np.int64)
        for group in (group for groups in lower for group in groups.values()):
            holding = [pod for pod in group.pods.values() if pod.node in self.row_of and not pod.finished]
            if holding:
                rows = [self.row_of[pod.node] for pod in holding]
                np.subtract.at(freed.T, rows, sieve.weigh(holding[0], group.shape))
        return verdict.fits | (verdict.curable() & sieve.trial(ALL_ROWS, freed).fits)

    def refusals(self, shape: PodShape, among: Mask) -> list[tuple[str, int]]:
        """The scheduler's reasons for turning these nodes down, and how many each holds for."""
        failures = [failure for _, failure in self._sieve(shape).verdict().failures]
        return [(each.reason, int((each.where & among).sum())) for each in failures]

    def taken(self, shapes: Iterable[PodShape]) -> Mask:
        """The nodes that any of these waiting pods would take."""
        taken = self.mask()
        for shape in set(shapes):
            taken |= self.takes(shape)
        return taken

    def reach(self, shape: PodShape) -> Mask:
        """The nodes that would take it if other pods were no object."""
        if shape.template.id not in self._reach:
            pod = _unbound("", shape)
            fixed = [each for each in self._sieve(shape).filters if not each.weigh(pod, shape)]
            failures = [failure for each in fixed for failure in each.check(ALL_ROWS, None)]
            self._reach[shape.template.id] = self._passing(failures)
        return self._reach[shape.template.id]

    def company(self, shape: PodShape) -> Mask:
        """The nodes that its spread constraints and required pod affinity allow as things stand."""
        failures: list[Failure] = []
        for each in self._sieve(shape).filters:
            if each.name == "PodTopologySpread":
                failures += each.check(ALL_ROWS, None)
            elif each.name == "InterPodAffinity":  # anti-affinity is what removing pods would cure
                failures += [failure for failure in each.check(ALL_ROWS, None) if failure.final is True]
        return self._passing(failures)

    def _passing(self, failures: list[Failure]) -> Mask:
        passing = self.live.copy()
        for failure in failures:
            passing &= ~failure.where
        return passing


def heeds_cordons(shape: PodShape) -> bool:
    return bool(untolerated([CORDON], shape.tolerations, "NoSchedule"))


def _unbound(key: str, shape: PodShape) -> Pod:
    return Pod(key, shape.template.id, entropy=0, created=0, serial=0)
