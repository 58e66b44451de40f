"""Scores by how much of each node would be requested: how full it would be, and how evenly."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import pairwise
from operator import add, sub

import numpy as np

from sandbox.engine.cluster import Cluster
from sandbox.engine.indexes.nodes import Ints, NodeTable
from sandbox.engine.objects.profiles import Strategy, Weighted
from sandbox.engine.objects.shapes import SCORED_CPU, SCORED_MEMORY, PodShape
from sandbox.engine.scheduler.framework import MAX_SCORE, Rows, Scorer, profile_of

_ALWAYS_COUNTED = ("cpu", "memory", "ephemeral-storage")
_BY_DEFAULT = Strategy().resources
_WITH_UNSTATED = {"cpu": SCORED_CPU, "memory": SCORED_MEMORY}


class _Sizes:
    """By resource, then node. A resource that a node does not have is left out of its score."""

    def __init__(self, nodes: NodeTable, resources: tuple[Weighted, ...]) -> None:
        self.allocatable = [nodes.allocatable(each.name) for each in resources]
        self.divisors = [np.maximum(column, 1) for column in self.allocatable]
        self.weights = [each.weight or 1 for each in resources]
        self.present = np.array(self.allocatable) > 0
        self.weights_present = self.present * np.array([self.weights]).T
        # Dividing by one number is much quicker than by a column of them.
        self.total_weight: Ints | int = (
            sum(self.weights) if self.present.all() else np.maximum(self.weights_present.sum(axis=0), 1)
        )
        self.count: Ints = np.maximum(self.present.sum(axis=0), 1)
        self.half_if_two = (self.count - 1) / 2


class ByRequests(Scorer):
    """Working out one node again costs as much as working out all of them. So after a placement the
    node takes its score from a table of all nodes with that many more pods, which later ones reuse.
    """

    def __init__(
        self,
        weight: int,
        nodes: NodeTable,
        shape: PodShape,
        resources: tuple[Weighted, ...],
        columns: Sequence[str],
    ) -> None:
        self.weight = weight
        self.sizes = nodes.lasting(resources, lambda: _Sizes(nodes, resources))
        self._wanted = [shape.bookings.get(column, 0) for column in columns]
        self._requested = [nodes.booked(column) for column in columns]
        self._with_more: list[Ints] = []
        self._placed: dict[int, int] = {}
        self._scores = self._with_one_more()

    def rate(self, requested: list[Ints]) -> Ints:
        """By node, from what would be requested by resource and node, capped at what the node has."""
        raise NotImplementedError

    def _with_one_more(self) -> Ints:
        each = zip(self._requested, self._wanted, self.sizes.allocatable, strict=True)
        self._requested = [np.minimum(before + wanted, size) for before, wanted, size in each]
        scores = self.rate(self._requested)
        return scores if self.weight == 1 else self.weight * scores

    def score(self, rows: Rows) -> Ints:
        return self._scores[rows]

    def placed(self, row: int) -> None:
        earlier = self._placed.get(row, 0)
        self._placed[row] = earlier + 1
        if earlier == len(self._with_more):
            self._with_more.append(self._with_one_more())
        self._scores[row] = self._with_more[earlier].item(row)


class Fullness(ByRequests):
    def __init__(
        self,
        weight: int,
        nodes: NodeTable,
        shape: PodShape,
        resources: tuple[Weighted, ...],
        strategy: Strategy,
    ) -> None:
        self._strategy = strategy
        super().__init__(
            weight, nodes, shape, resources, [_WITH_UNSTATED.get(each.name, each.name) for each in resources]
        )

    def rate(self, requested: list[Ints]) -> Ints:
        sizes, kind = self.sizes, self._strategy.type
        amounts = (
            map(sub, sizes.allocatable, requested, strict=True) if kind == "LeastAllocated" else requested
        )
        percents = [amount * MAX_SCORE // size for amount, size in zip(amounts, sizes.divisors, strict=True)]
        if kind != "RequestedToCapacityRatio":
            weighted = [each if n == 1 else each * n for each, n in zip(percents, sizes.weights, strict=True)]
            mean: Ints = reduce(add, weighted) // sizes.total_weight
            return mean
        # Here a resource that scores 0 drops out of the mean, and the mean is rounded.
        each = _scores_by_percent(self._strategy).take(percents)
        total = np.maximum(np.add.reduce(np.sign(each) * sizes.weights_present), 1)
        rounded: Ints = (2 * np.add.reduce(each * sizes.weights_present) + total) // (2 * total)
        return rounded


@lru_cache(maxsize=16)
def _scores_by_percent(strategy: Strategy) -> Ints:
    points = [(point.utilization, point.score * 10) for point in strategy.requested_to_capacity_ratio.shape]
    scores = [points[0][1]] * (points[0][0] + 1)
    for (start, low), (end, high) in pairwise(points):
        scores += [low + int((high - low) * (at - start) / (end - start)) for at in range(start + 1, end + 1)]
    return np.array(scores + [points[-1][1]] * (101 - len(scores)), dtype=np.int64)


class Balance(ByRequests):
    def rate(self, requested: list[Ints]) -> Ints:
        sizes = self.sizes
        if len(requested) == 2:
            gap = requested[0] / sizes.divisors[0] - requested[1] / sizes.divisors[1]
            deviation = np.abs(gap) * sizes.half_if_two
        else:
            shares, count, present = np.divide(requested, sizes.divisors), sizes.count, sizes.present
            of_two = np.maximum(shares.max(axis=0) - shares.min(axis=0, where=present, initial=1), 0) / 2
            of_more = np.sqrt(np.add.reduce((shares - np.add.reduce(shares) / count) ** 2 * present) / count)
            deviation = np.where(count > 2, of_more, of_two)
        scores: Ints = ((1 - deviation) * MAX_SCORE).astype(np.int64)
        return scores


def _relevant(resources: tuple[Weighted, ...], shape: PodShape) -> tuple[Weighted, ...]:
    """An extended resource counts only for pods that ask for it."""
    listed = resources or _BY_DEFAULT
    return tuple([each for each in listed if each.name in _ALWAYS_COUNTED or each.name in shape.requests])


def fullness_scorer(cluster: Cluster, shape: PodShape, weight: int) -> Scorer | int:
    strategy = profile_of(cluster, shape).fit.scoring_strategy
    resources = _relevant(strategy.resources, shape)
    return Fullness(weight, cluster.nodes, shape, resources, strategy) if resources else 0


def balance_scorer(cluster: Cluster, shape: PodShape, weight: int) -> Scorer | None:
    """Skipped for pods that request nothing, which would all pile onto the best-balanced node."""
    resources = _relevant(profile_of(cluster, shape).balance.resources, shape)
    names = [each.name for each in resources]
    return (
        None
        if shape.requests.keys().isdisjoint(names)
        else Balance(weight, cluster.nodes, shape, resources, names)
    )
