"""Fit and balance. Both are judged on requests: real usage is the kubelet's business."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from sandbox.engine.cluster import Cluster
from sandbox.engine.indexes.nodes import Ints, NodeTable
from sandbox.engine.objects.resources import COMPUTE
from sandbox.engine.objects.shapes import SCORED_CPU, SCORED_MEMORY, PodShape
from sandbox.engine.records import Pod, Shortage
from sandbox.engine.scheduler.framework import (
    MAX_SCORE,
    NODE_CHANGED,
    POD_LEFT,
    Failure,
    Filter,
    Rows,
    Scorer,
)


class NodeResourcesFit(Filter):
    name = "NodeResourcesFit"
    cured_by = NODE_CHANGED | POD_LEFT
    reports_all = True

    def __init__(self, cluster: Cluster, shape: PodShape) -> None:
        self._nodes = nodes = cluster.nodes
        # The booked columns are the table's own, so they follow each placement.
        self._needs = [
            (resource, wanted, nodes.allocatable(resource), nodes.booked(resource))
            for resource, wanted in {"pods": 1, **shape.requests}.items()
        ]

    def weigh(self, pod: Pod, shape: PodShape) -> Sequence[int]:
        return [1, *[shape.requests.get(need[0], 0) for need in self._needs[1:]]]

    def check(self, rows: Rows, extra: Ints | None) -> list[Failure]:
        failures = []
        for position, (resource, wanted, allocatable, booked) in enumerate(self._needs):
            free = allocatable[rows] - booked[rows]
            short = (free if extra is None else free - extra[position]) < wanted
            if not np.count_nonzero(short):
                continue
            if resource == "pods":
                failures.append(Failure("Too many pods", short, final=False))
            else:
                failures.append(Failure(f"Insufficient {resource}", short, final=allocatable[rows] < wanted))
        return failures

    def placed(self, row: int) -> bool:
        for _, wanted, allocatable, booked in self._needs:
            if allocatable.item(row) - booked.item(row) < wanted:
                return True
        return False

    def shortages(self) -> tuple[Shortage, ...]:
        found = []
        for resource, wanted, allocatable, booked in self._needs:
            free = np.maximum(allocatable - booked, 0)
            if free.min() < wanted:
                found.append(
                    Shortage(
                        resource, wanted, int(free.sum()), int(free.max()), self._nodes.names[free.argmax()]
                    )
                )
        return tuple(found)


class ByRequests(Scorer):
    """A score that depends only on how much of each node would be requested.

    Working out one node again costs as much as working out all of them, so after a placement the node
    takes its score from a table of all nodes with that many more pods, which later placements reuse.
    """

    def __init__(self, weight: int, nodes: NodeTable, shape: PodShape, columns: Sequence[str]) -> None:
        super().__init__(weight)
        bookings = dict(shape.bookings)
        self._booked = [(nodes.booked(column).copy(), bookings.get(column, 0)) for column in columns]
        self._with_more: list[Ints] = []
        self._placed: dict[int, int] = {}
        self._scores = self._with_copies(1)

    def rate(self, requested: list[Ints]) -> Ints:
        raise NotImplementedError

    def _with_copies(self, copies: int) -> Ints:
        scores = self.rate([booked + copies * wanted for booked, wanted in self._booked])
        return scores if self.weight == 1 else self.weight * scores

    def score(self, rows: Ints) -> Ints:
        return self._scores.take(rows)

    def placed(self, row: int) -> None:
        earlier = self._placed.get(row, 0)
        self._placed[row] = earlier + 1
        if earlier == len(self._with_more):
            self._with_more.append(self._with_copies(earlier + 2))
        self._scores[row] = self._with_more[earlier].item(row)


def _compute_sizes(nodes: NodeTable) -> tuple[list[Ints], list[Ints], Ints]:
    """Allocatable CPU and memory; the same made safe to divide by; and how many of the two each node has."""

    def sizes() -> tuple[list[Ints], list[Ints], Ints]:
        cpu, memory = columns = [nodes.allocatable(resource) for resource in COMPUTE]
        return columns, [np.maximum(column, 1) for column in columns], np.sign(cpu) + np.sign(memory)

    return nodes.derived("compute sizes", sizes)


class LeastAllocated(ByRequests):
    def __init__(self, cluster: Cluster, shape: PodShape, weight: int) -> None:
        self._allocatable, self._divisors, present = _compute_sizes(cluster.nodes)
        self._present = np.maximum(present, 1)
        super().__init__(weight, cluster.nodes, shape, (SCORED_CPU, SCORED_MEMORY))

    def rate(self, requested: list[Ints]) -> Ints:
        cpu, memory = [
            np.maximum(allocatable - asked, 0) * MAX_SCORE // divisor
            for asked, allocatable, divisor in zip(requested, self._allocatable, self._divisors, strict=True)
        ]
        scores: Ints = (cpu + memory) // self._present
        return scores


class BalancedAllocation(ByRequests):
    def __init__(self, cluster: Cluster, shape: PodShape, weight: int) -> None:
        _, self._divisors, present = _compute_sizes(cluster.nodes)
        self._half = cluster.nodes.derived("has both", lambda: (present == 2) / 2)
        super().__init__(weight, cluster.nodes, shape, COMPUTE)

    def rate(self, requested: list[Ints]) -> Ints:
        cpu, memory = [
            np.minimum(asked / divisor, 1) for asked, divisor in zip(requested, self._divisors, strict=True)
        ]
        scores: Ints = ((1 - np.abs(cpu - memory) * self._half) * MAX_SCORE).astype(np.int64)
        return scores


def balance_scorer(cluster: Cluster, shape: PodShape, weight: int) -> Scorer | None:
    """Skipped for pods that request nothing, which would all pile onto the best-balanced node."""
    return (
        BalancedAllocation(cluster, shape, weight)
        if "cpu" in shape.requests or "memory" in shape.requests
        else None
    )
