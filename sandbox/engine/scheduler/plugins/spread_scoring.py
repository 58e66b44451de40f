"""PodTopologySpread's score, which holds against each node the matching pods in its domains.

Nodes that share their domains, and hold as many of those pods, score alike. A sample of hundreds of nodes
has only a few such grades, so the score is worked out for each grade and then looked up.
"""

from math import log

import numpy as np

from sandbox.engine.cluster import Cluster
from sandbox.engine.indexes.nodes import Ints, Mask, NodeTable
from sandbox.engine.objects.placement import HOSTNAME, Spread
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.scheduler.framework import MAX_SCORE, Rows, Scorer, profile_of, zeros
from sandbox.engine.scheduler.plugins.topology_spread import (
    counts_itself,
    default_spreads,
    eligible_nodes,
    selected_rows,
    with_every_label,
)

_MOST_REMEMBERED = 2**20  # scores

type _Tally = tuple[Mask | None, list[int], list[int]]
"""Of one constraint: the nodes that count, each cell's domain, and unless by host, the pods by domain."""


class _Cells:
    """Nodes that share their domains are a cell. Cell 0 holds the nodes that are not scored.

    A grade is a cell, plus the number of cells for each matching pod on the node.
    """

    def __init__(self, nodes: NodeTable, spreads: list[Spread], weight: int, *, built_in: bool) -> None:
        self._rules = [(each.topology == HOSTNAME, each.max_skew - 1) for each in spreads]
        self._weight = weight
        columns = [nodes.domains(each.topology)[0] for each in spreads]
        # Each host is counted by itself, so all that matters of its label is whether it is there.
        columns = [
            np.sign(each) if by_host else each
            for each, (by_host, _) in zip(columns, self._rules, strict=True)
        ]
        distinct, numbers = np.unique(columns, axis=1, return_inverse=True)
        # Only the built-in constraints score nodes that lack one of their labels.
        self.of_node: Ints = (numbers + 1) * (built_in or with_every_label(nodes, spreads))
        self.domains: list[list[int]] = [[0, *row] for row in distinct.tolist()]  # by constraint, then cell
        self.count = len(self.domains[0])
        self._known: dict[tuple[object, ...], Ints] = {}
        self._remembered = 0

    def scores(self, grades: Ints, sums: list[list[int]]) -> Ints:
        """`sums` are each constraint's pods by domain."""
        seen = np.bincount(grades)
        present, hosts = seen.nonzero()[0], len(grades) - seen.item(0)
        key = (present.tobytes(), hosts, *[tuple(each) for each in sums])
        if (by_grade := self._known.get(key)) is None:
            self._remembered += 32 + len(seen) + sum(map(len, sums))
            if self._remembered > _MOST_REMEMBERED:
                self._known, self._remembered = {}, 0
            by_grade = self._known[key] = self._by_grade(present.tolist(), hosts, sums)
        return by_grade[grades]

    def _by_grade(self, present: list[int], hosts: int, sums: list[list[int]]) -> Ints:
        scores, count = zeros(present[-1] + 1), self.count
        costs = {grade: 0.0 for grade in present if grade}
        for (by_host, base), domain_of, pods_in in zip(self._rules, self.domains, sums, strict=True):
            domains = {grade: domain_of[grade % count] for grade in costs}
            per_pod = log((hosts if by_host else len(set(domains.values()))) + 2)
            for grade, domain in domains.items():
                if domain:
                    costs[grade] += (grade // count if by_host else pods_in[domain]) * per_pod + base
        rounded = list(map(round, costs.values()))
        most, least = max(rounded, default=0), min(rounded, default=0)
        for grade, cost in zip(costs, rounded, strict=True):
            scores[grade] = ((most + least - cost) * MAX_SCORE // most if most else MAX_SCORE) * self._weight
        return scores


class SpreadScorer(Scorer):
    def __init__(self, cluster: Cluster, shape: PodShape, weight: int, spreads: list[Spread]) -> None:
        nodes = cluster.nodes
        built_in = not shape.spreads and profile_of(cluster, shape).spread.defaulting_type == "System"
        self._cells = cells = nodes.lasting(
            (weight, built_in, *[(each.topology, each.max_skew) for each in spreads]),
            lambda: _Cells(nodes, spreads, weight, built_in=built_in),
        )
        self._grades = cells.of_node.copy()
        self._grade_of, self._cell_of = self._grades.data, cells.of_node.data  # quicker one at a time
        self._sums: list[list[int]] = []
        self._own: list[_Tally] = []  # of the constraints that count the template's own pods
        selector = None
        for spread, domain_of in zip(spreads, cells.domains, strict=True):
            if spread.selector is not selector:
                selector = spread.selector
                rows, own = selected_rows(cluster, shape, selector), counts_itself(shape, selector)
            sums = [] if spread.topology == HOSTNAME else [0] * (nodes.domains(spread.topology)[1] + 1)
            tally = (eligible_nodes(nodes, shape, spread), domain_of, sums)
            for row in rows:
                self._add(row, tally)
            self._sums.append(sums)
            self._own += [tally] if own else []

    def _add(self, row: int, tally: _Tally) -> None:
        eligible, domain_of, sums = tally
        if (cell := self._cell_of[row]) and (eligible is None or eligible.item(row)):
            if sums:
                sums[domain_of[cell]] += 1
            else:
                self._grade_of[row] += self._cells.count

    def score(self, rows: Rows) -> Ints:
        return self._cells.scores(self._grades[rows], self._sums)

    def placed(self, row: int) -> None:
        for tally in self._own:
            self._add(row, tally)


def spread_scorer(cluster: Cluster, shape: PodShape, weight: int) -> Scorer | None:
    spreads = [each for each in shape.spreads or default_spreads(cluster, shape) if not each.hard]
    return SpreadScorer(cluster, shape, weight, spreads) if spreads else None
