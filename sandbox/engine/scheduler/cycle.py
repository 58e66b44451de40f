"""One scheduling cycle: filter, sample, score, choose."""

from functools import cached_property

import numpy as np

from sandbox.engine.cluster import Cluster
from sandbox.engine.indexes.nodes import Ints
from sandbox.engine.records import Decision, Option, Pod
from sandbox.engine.scheduler import ranking
from sandbox.engine.scheduler.filtering import DETAILED_UP_TO, Sieve, refusals
from sandbox.engine.scheduler.framework import Blocked, Scorer, profile_of, zeros
from sandbox.engine.scheduler.plugins import SCORERS
from sandbox.engine.scheduler.plugins.node_resources import NodeResourcesFit

_BEST_KEPT = 3


def enough_nodes(count: int, percentage: int) -> int:
    """How many feasible nodes the scheduler looks for before it stops searching."""
    return max(100, count * (percentage or max(5, 50 - count // 125)) // 100)


def _leaders(totals: Ints, best: Ints, winner: int) -> list[int]:
    """The winner and those who came next. It spoils `totals`."""
    leaders: list[int] = best[:_BEST_KEPT].tolist()
    leaders.remove(winner if winner in leaders else leaders[-1])
    leaders.insert(0, winner)
    while len(leaders) < _BEST_KEPT and len(leaders) < len(totals):
        for each in leaders:
            totals[each] = -1
        leaders.append(int(totals.argmax()))
    return leaders


class Cycle:
    """Serves pod after pod of one template, for as long as nothing else changes in the cluster."""

    def __init__(self, cluster: Cluster, pod: Pod) -> None:
        cluster.nodes.refresh()
        self.cluster, self.shape, self.names = cluster, cluster.shape(pod), cluster.nodes.names
        self.nominated = pod.waiting.nominated if pod.waiting else ""
        self.sieve = Sieve(cluster, pod, self.shape)
        self.profile = profile_of(cluster, self.shape)
        self._wanted = enough_nodes(len(self.names), self.profile.percentage)
        self._last_row: int | None = None
        self._filter()

    def _filter(self) -> None:
        self.verdict = self.sieve.verdict()
        self._feasible = self.verdict.fits.nonzero()[0]
        self._refusals = refusals(self.verdict, self.names) if self.verdict.failures else ()
        self._position: int | None = None

    @cached_property
    def _scoring(self) -> tuple[bytes, list[Scorer], list[int]]:
        """The plugins' codes, those that vary by node first, and the scores of the ones that do not."""
        varying, constant = {}, {}
        for name, weight in self.profile.weights.items():
            made = SCORERS[name](self.cluster, self.shape, weight)
            if isinstance(made, int):
                constant[name] = made
            elif made:
                varying[name] = made
        return ranking.codes_of((*varying, *constant)), list(varying.values()), list(constant.values())

    def any_fits(self) -> bool:
        if (row := self._last_row) is not None:
            # Left until now, since for the last pod of a template it would be wasted.
            self._last_row = None
            for scorer in self._scoring[1]:
                scorer.placed(row)
            if self.sieve.placed(row):
                self._filter()
        return len(self._feasible) > 0

    def choose(self) -> tuple[str, Decision]:
        """The best node, with ties broken at random. The caller binds the pod to it."""
        rows = self._sample()
        plugins, scorers, constants = self._scoring
        # Neighbouring rows are read in place, where others have to be gathered.
        first, count = rows.item(0), len(rows)
        sampled = slice(first, first + count) if rows.item(-1) == first + count - 1 else rows
        columns = [scorer.score(sampled) for scorer in scorers]
        totals = columns[0] + columns[1] if len(columns) > 1 else sum(columns, zeros(count))
        for column in columns[2:]:
            totals += column
        best = (totals == totals.item(totals.argmax())).nonzero()[0]
        winner = best.item(self.cluster.random() % len(best) if len(best) > 1 else 0)
        self._last_row = rows.item(winner)

        if len(self.names) <= DETAILED_UP_TO:
            if count < len(self._feasible):  # it went to its nominated node, but users still see them all
                rows = self._feasible
                columns = [scorer.score(rows) for scorer in scorers]
            kept, scores = rows.tolist(), [score for column in columns for score in column.tolist()]
        else:
            leaders = _leaders(totals, best, winner)
            kept = [rows.item(i) for i in leaders]
            scores = [column.item(i) for column in columns for i in leaders]
        names, now = self.names, self.cluster.counters.now
        packed = ranking.pack((plugins, [names[row] for row in kept], scores, constants))
        return names[self._last_row], Decision(now, len(names), len(self._feasible), packed, self._refusals)

    def _sample(self) -> Ints:
        feasible, wanted, counters = self._feasible, self._wanted, self.cluster.counters
        row = self.cluster.nodes.row_of.get(self.nominated)
        if row is not None and self.verdict.fits[row]:
            return np.array([row], dtype=np.int64)
        if len(feasible) <= wanted:
            return feasible
        # Each search resumes where the last one stopped, so that all nodes get their turn.
        if self._position is None:
            self._position = int(feasible.searchsorted(counters.next_node))
        start, self._position = self._position, self._position + wanted
        rows = feasible[start : self._position]
        if self._position > len(feasible):
            self._position -= len(feasible)
            rows = np.concatenate((rows, feasible[: self._position]))
        counters.next_node = rows.item(-1) + 1
        return rows

    def failure(self, preemption: str = "", options: tuple[Option, ...] = ()) -> Decision:
        blocker = next(
            (failure.reason for each, failure in self.verdict.failures if isinstance(each, Blocked)), ""
        )
        fit = next((each for each, _ in self.verdict.failures if isinstance(each, NodeResourcesFit)), None)
        return Decision(
            self.cluster.now,
            len(self.names),
            refusals=self._refusals,
            shortages=fit.shortages() if fit else (),
            blocker=blocker,
            preemption=preemption,
            victims=options[0].victims if options else (),
            options=options,
        )
