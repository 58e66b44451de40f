"""Counting pods by node and by topology domain."""

from collections.abc import Iterable

import numpy as np

from sandbox.engine.indexes.nodes import Ints, NodeTable
from sandbox.engine.indexes.pods import Group
from sandbox.engine.scheduler.framework import Rows, zeros


def rows_of(nodes: NodeTable, groups: Iterable[Group], *, terminating: bool = True) -> list[int]:
    """The row of each pod that holds room on a node."""
    row_of = nodes.row_of
    return [
        row_of[pod.node]
        for group in groups
        for pod in group.pods.values()
        if pod.node in row_of and (not pod.finished if terminating else pod.active)
    ]


class DomainTally:
    """A sum for each value of one topology label. Nodes without the label always read 0."""

    def __init__(self, nodes: NodeTable, topology: str) -> None:
        self.domain_of, count = nodes.domains(topology)
        self.sums = zeros(count + 1)
        self._domain_cells, self._sum_cells = self.domain_of.data, self.sums.data  # quicker one at a time

    def add(self, row: int, amount: int) -> int:
        """Returns the domain that was added to, or 0."""
        if domain := self._domain_cells[row]:
            self._sum_cells[domain] += amount
        return domain

    def add_each(self, rows: list[int] | Ints, amount: int = 1) -> None:
        np.add.at(self.sums, self.domain_of.take(rows), amount)
        self.sums[0] = 0

    def at(self, rows: Rows, extra: Ints | None = None) -> Ints:
        domains = self.domain_of[rows]
        return self.sums.take(domains) if extra is None else self.sums.take(domains) + extra * (domains > 0)
