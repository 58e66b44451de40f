"""Which nodes can take a template's pod, and for each of the others, the first filter that said no."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sandbox.engine.cluster import Cluster
from sandbox.engine.indexes.nodes import Ints, Mask
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Pod, Refusal
from sandbox.engine.scheduler.framework import ALL_ROWS, BALANCE_MOVED, Failure, Filter, Rows, profile_of
from sandbox.engine.scheduler.plugins import FILTERS, PRE_FILTERS

DETAILED_UP_TO = 100
"""In clusters of up to this many nodes, a decision keeps every node's reasons and scores."""


class Verdict(NamedTuple):
    fits: Mask
    failures: list[tuple[Filter, Failure]]

    def curable(self) -> Mask:
        """The nodes on which removing pods might help."""
        curable = ~self.fits
        for _, failure in self.failures:
            curable &= ~(failure.where & failure.final)
        return curable


class Sieve:
    def __init__(self, cluster: Cluster, pod: Pod, shape: PodShape) -> None:
        self._cluster = cluster
        enabled = profile_of(cluster, shape).filters
        makers = [make for name, make in PRE_FILTERS.items() if name in enabled] + [
            FILTERS[name] for name in enabled
        ]
        self.filters = [each for make in makers if (each := make(cluster, shape))]
        self._weights: dict[int, list[int]] = {}
        self._own = pod, shape
        self._nominated = self._weigh_nominated(pod, shape) if cluster.pod_index.nominations.pods else None
        self._checked: list[list[Failure] | None] = [None] * len(self.filters)

    def weigh(self, pod: Pod, shape: PodShape) -> list[int]:
        """What a pod adds to all that the filters count, end to end."""
        if pod.template not in self._weights:
            self._weights[pod.template] = [
                amount for each in self.filters for amount in each.weigh(pod, shape)
            ]
        return self._weights[pod.template]

    @cached_property
    def _parts(self) -> list[tuple[Filter, slice]]:
        """Where each filter's share of a weight is."""
        parts, start = [], 0
        for each in self.filters:
            end = start + len(each.weigh(*self._own))
            parts.append((each, slice(start, end)))
            start = end
        return parts

    @property
    def spans_nodes(self) -> bool:
        """Whether the verdict on one node can depend on the pods of another."""
        return any(each.cured_by & BALANCE_MOVED for each in self.filters)

    def scale(self) -> Hashable:
        """Equal for sieves that weigh every pod alike."""
        return tuple([each.scale() for each, part in self._parts if part.stop > part.start])

    def _weigh_nominated(self, pod: Pod, shape: PodShape) -> Ints | None:
        """Room is kept for pods of equal or higher priority that wait for their victims to go."""
        nominations, row_of = self._cluster.pod_index.nominations, self._cluster.nodes.row_of
        own = self.weigh(pod, shape)
        extra = nominations.sums(row_of, shape.priority, self.weigh, len(own), self.scale())
        if pod.key in nominations.pods and (row := row_of.get(nominations.pods[pod.key][2])) is not None:
            extra = extra.copy()
            extra[:, row] -= np.array(own, dtype=np.int64)
        return extra if extra.any() else None

    def verdict(self) -> Verdict:
        count = len(self._cluster.nodes.names)
        if self._nominated is not None:
            return self.trial(ALL_ROWS, np.zeros_like(self._nominated))
        for position, each in enumerate(self.filters):
            if self._checked[position] is None:
                self._checked[position] = each.check(ALL_ROWS, None)
        return _first_failures(count, zip(self.filters, self._checked, strict=True))

    def trial(self, rows: Rows, extra: Ints) -> Verdict:
        """With `extra` on each node. It has to fit both with the nominated pods and without them."""
        cases = [extra] if self._nominated is None else [extra + self._nominated[:, rows], extra]
        checked = [(each, each.check(rows, case[part])) for case in cases for each, part in self._parts]
        return _first_failures(extra.shape[1], checked)

    def placed(self, row: int) -> bool:
        """True if the verdict has to be asked for again."""
        changed = self._nominated is not None
        for position, each in enumerate(self.filters):
            if each.placed(row):
                self._checked[position], changed = None, True
        return changed


def _first_failures(count: int, checked: Iterable[tuple[Filter, list[Failure] | None]]) -> Verdict:
    fits, found = np.empty(count, dtype=np.bool_), []
    fits.fill(True)
    for each, failures in checked:
        reaching = fits
        for reason, where, final in failures or ():
            where = where & (reaching if each.reports_all else fits)
            if np.count_nonzero(where):
                found.append((each, Failure(reason, where, final)))
                fits = fits > where
    return Verdict(fits, found)


def refusals(verdict: Verdict, names: Sequence[str]) -> tuple[Refusal, ...]:
    detailed = len(names) <= DETAILED_UP_TO
    return tuple(
        [
            Refusal(
                each.name,
                reason,
                int(np.count_nonzero(where)),
                tuple([names[row] for row in np.flatnonzero(where).tolist()]) if detailed else (),
            )
            for each, (reason, where, _) in verdict.failures
        ]
    )
