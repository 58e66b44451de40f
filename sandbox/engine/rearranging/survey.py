"""The whole cluster as arrays: what is free, what may move, and how hard each pod is to rehouse."""

from collections.abc import Iterable
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from sandbox.engine.cluster import Cluster, by_serial
from sandbox.engine.indexes.nodes import Ints, Mask
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.rearranging.board import Board
from sandbox.engine.rearranging.pins import Pins
from sandbox.engine.rearranging.plans import Effort
from sandbox.engine.rearranging.relations import domains, rivals

NEVER = 10**6
"""In place of a count of moves, where no number of them would do."""
_LONGEST_CHAIN = 3


class Mover(NamedTuple):
    key: str
    row: int
    shape: PodShape
    successor: PodShape


class Survey:
    def __init__(self, cluster: Cluster, effort: Effort) -> None:
        self.board = board = Board(cluster)
        self.pins = Pins(board)
        self._nodes_in_reach = cache(lambda shape: int(np.count_nonzero(board.reach(shape))))
        self.movers: dict[str, Mover] = {}
        self.pinned: dict[str, str] = {}  # why each other pod stays
        for row, name in enumerate(board.names):
            effort.spend(0)
            for pod in cluster.pods_on(name):
                self._file(pod.key, row, self.pins.successor(pod))
        parked = [pod for pods in cluster.pod_index.parked.values() for pod in pods.values()]
        parked.sort(key=by_serial)
        parked.sort(key=lambda pod: pod.waiting.order if pod.waiting else 0)
        self.waiting = tuple(pod.key for pod in parked)  # those that have waited longest come first

        self.resources = _checked_resources(board.cluster)
        nodes = board.cluster.nodes
        self.free = np.array([nodes.allocatable(each) - nodes.booked(each) for each in self.resources]).T
        self.listed = list(self.movers.values())
        self.rows = np.array([mover.row for mover in self.listed], dtype=np.int64)
        self.asks = self.needs(mover.shape for mover in self.listed)
        self.on_row: list[list[Mover]] = [[] for _ in board.names]
        for mover in self.listed:
            self.on_row[mover.row].append(mover)

    def _file(self, key: str, row: int, successor: PodShape | str) -> None:
        if isinstance(successor, str):
            self.pinned[key] = successor
        elif self._nodes_in_reach(successor) > self.board.reach(successor).item(row):
            self.movers[key] = Mover(key, row, self.board.shape(key), successor)
        else:
            self.pinned[key] = "is kept off every other node by its volumes, node rules, taints or cordons"

    def need(self, shape: PodShape) -> list[int]:
        return [1 if name == "pods" else shape.requests.get(name, 0) for name in self.resources]

    def needs(self, shapes: Iterable[PodShape]) -> Ints:
        return np.array([self.need(shape) for shape in shapes], dtype=np.int64).reshape(
            -1, len(self.resources)
        )

    def room_without(self, leaving: Mask) -> Ints:
        """By node and resource, once these of the movers have left."""
        room = self.free.copy()
        np.add.at(room, self.rows[leaving], self.asks[leaving])
        return room

    @cached_property
    def most_room(self) -> Ints:
        return self.room_without(np.ones(len(self.listed), dtype=np.bool_))

    @cached_property
    def chains(self) -> Ints:
        """By mover: 1 if another node has room for it, 2 if one would once such pods left, and so on."""
        kinds = {mover.successor.template.id: mover.successor for mover in self.listed}
        position = {template: index for index, template in enumerate(kinds)}
        kind = np.array([position[mover.successor.template.id] for mover in self.listed], dtype=np.int64)
        reach = np.array([self.board.reach(shape) for shape in kinds.values()], dtype=np.bool_)
        needs, chains = self.needs(kinds.values()), np.full(len(self.listed), _LONGEST_CHAIN + 1)
        for length in range(1, _LONGEST_CHAIN + 1):
            if not (unsettled := chains > _LONGEST_CHAIN).any():
                break
            fits = reach & holds(self.room_without(~unsettled), needs)
            elsewhere = fits.sum(axis=1)[kind] > fits[kind, self.rows]
            chains[unsettled & elsewhere] = length
        return chains

    @cached_property
    def slots(self) -> Ints:
        """The movers' positions, node by node, padded with -1."""
        slots = np.full((len(self.on_row), max(map(len, self.on_row), default=0) + 1), -1)
        start = 0
        for row, movers in enumerate(self.on_row):
            slots[row, : len(movers)] = range(start, start + len(movers))
            start += len(movers)
        return slots

    def by_node(self, values: Ints) -> Ints:
        """One value or row for each mover, laid out as `slots` is and padded with zeros."""
        padded: Ints = np.concatenate((values, np.zeros((1, *values.shape[1:]), dtype=np.int64)))
        return padded[self.slots]

    def in_the_way(self, shape: PodShape) -> list[tuple[str, Mask]]:
        """Each running pod that it may not be near, and the nodes that this one keeps it off."""
        cluster = self.board.cluster
        found: dict[str, Mask] = {}
        for group, label in rivals(cluster, shape):
            domain_of = domains(cluster, label)
            for pod in group.pods.values():
                row = self.board.row_of.get(pod.node)
                if row is not None and not pod.finished and domain_of[row]:
                    near = domain_of == domain_of[row]
                    found[pod.key] = near | found[pod.key] if pod.key in found else near
        return sorted(found.items())

    def forced(self, shape: PodShape) -> Ints:
        """By node, how many such pods have to leave."""
        counts = np.where(self.board.reach(shape), 0, NEVER)
        for key, near in self.in_the_way(shape):
            counts += near * (1 if key in self.movers else NEVER)
        return np.minimum(counts, NEVER)


def holds(room: Ints, needs: Ints) -> Mask:
    """For each of the needs, the nodes whose room is enough. Only what a pod asks for is checked."""
    enough = np.ones((len(needs), len(room)), dtype=np.bool_)
    for resource in range(needs.shape[1]):
        enough &= np.maximum(room[:, resource], 0) >= needs[:, resource, None]
    return enough


def _checked_resources(cluster: Cluster) -> list[str]:
    names = {name for group in cluster.groups.values() for name in group.shape.requests}
    for fit in (profile.fit for profile in cluster.pod_index.profiles.values()):
        ignored = {name for name in names if name.partition("/")[0] in fit.ignored_resource_groups}
        names -= {name for name in ignored.union(fit.ignored_resources) if "/" in name}
    return [*sorted(names), "pods"]
