"""An order in which to evict a set of pods so that each ends up somewhere and the goal is met.

A cordon can keep every waiting pod off a node, but cannot let one in and keep another out. So pods move
one at a time, and a node is opened only when whoever would take it is welcome to.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sandbox.engine.indexes.nodes import Mask
from sandbox.engine.rearranging.board import heeds_cordons
from sandbox.engine.rearranging.model import Arrangement
from sandbox.engine.rearranging.plans import Effort, Goal
from sandbox.engine.rearranging.survey import Mover, Survey

_MOST_ALTERNATIVES = 6  # nodes to try for one pod, after the one that the model chose
_MOST_POSITIONS = 400  # beyond one for each move


class Turn(NamedTuple):
    """An eviction, the opening of a node, or both."""

    evicted: Mover | None
    opened: int | None
    landed: tuple[str, ...] = ()  # on the opened node
    by_seniority: bool = False


class Ordering:
    """A depth-first search on the board."""

    def __init__(self, survey: Survey, goal: Goal, wish: Arrangement, effort: Effort, *, swaps: bool) -> None:
        self._survey, self._board, self._goal, self._effort = survey, survey.board, goal, effort
        self._wish, self._swaps = wish.destinations | wish.hosts, swaps
        self._movers = {key: survey.movers[key] for key in wish.destinations}
        self._needed = {*goal.placed, *self._movers}
        self._usable = ~self._board.mask(*goal.emptied)
        self._seen: set[tuple[object, ...]] = set()
        self.exhaustive = True  # so far, nothing was left untried

    def find(self) -> list[Turn] | None:
        return self._search(tuple(self._movers), self._survey.waiting)

    def _search(self, staying: tuple[str, ...], waiting: tuple[str, ...]) -> list[Turn] | None:
        to_leave = any(not self._usable[self._movers[key].row] for key in staying)
        if not to_leave and self._needed.isdisjoint(waiting):
            return []
        pods = self._board.cluster.pods
        position = (waiting, *[pods[key].node for key in (*self._movers, *self._survey.waiting)])
        if position in self._seen:
            return None
        self._seen.add(position)
        if self._effort.spent or len(self._seen) > _MOST_POSITIONS + len(self._needed):
            self.exhaustive = False
            return None
        for evicted, opened in self._options(staying, waiting):
            with self._board.trying():
                if turn := self._play(evicted, opened, waiting):
                    key = evicted.key if evicted else ""
                    left = tuple(each for each in (*waiting, key) if each and each not in turn.landed)
                    rest = self._search(tuple(each for each in staying if each != key), left)
                    if rest is not None:
                        return [turn, *rest]
        return None

    def _options(
        self, staying: tuple[str, ...], waiting: tuple[str, ...]
    ) -> Iterator[tuple[Mover | None, int | None]]:
        """Plain moves first, then letting a waiting pod in, then evictions whose replacement has to wait."""
        board = self._board
        unstoppable = self._taken([key for key in waiting if not heeds_cordons(board.shape(key))])
        if unstoppable.any():
            yield None, int(unstoppable.argmax())
            return
        taken = self._taken(waiting)
        free = self._usable & ~taken
        movers = [self._movers[key] for key in staying]
        for wished in (True, False):
            for mover in movers:
                rows = self._choices(mover.key, self._landings(mover) & free)
                yield from ((mover, row) for row in rows if (row == self._wish[mover.key]) == wished)
            for key in waiting:
                if key in self._needed or self._swaps:
                    rows = self._choices(key, board.fits(board.shape(key)) & self._usable)
                    yield from ((None, row) for row in rows if (row == self._wish.get(key)) == wished)
        for mover in movers if self._swaps else ():
            if free[mover.row] and waiting:
                yield mover, mover.row
            yield mover, None

    def _landings(self, mover: Mover) -> Mask:
        self._effort.spend(1)
        with self._board.trying():
            self._board.lift(mover.key, mover.successor)
            return self._board.fits(mover.successor) & ~self._board.mask(mover.row)

    def _choices(self, key: str, possible: Mask) -> list[int]:
        rows = sorted(np.flatnonzero(possible).tolist(), key=lambda row: row != self._wish.get(key))
        self.exhaustive &= len(rows) <= _MOST_ALTERNATIVES + 1
        return rows[: _MOST_ALTERNATIVES + 1]

    def _taken(self, waiting: Sequence[str]) -> Mask:
        shapes = [self._board.shape(key) for key in waiting]
        self._effort.spend(len(set(shapes)))
        return self._board.taken(shapes)

    def _play(self, evicted: Mover | None, opened: int | None, waiting: tuple[str, ...]) -> Turn | None:
        """Make the turn on the board, or give None if it could go wrong."""
        board = self._board
        if not evicted:
            assert opened is not None
            return self._open(opened, waiting, None)
        if not self._budget_allows(evicted, waiting):
            return None
        if opened == evicted.row:
            # Its replacement is made while it is still Terminating, and must not slip in beside it.
            board.stop(evicted.key)
            waits_for_it = evicted.shape.owner and evicted.shape.owner.kind == "StatefulSet"
            if not waits_for_it and board.takes(evicted.successor)[opened]:
                return None
        board.lift(evicted.key, evicted.successor)
        if opened is None:
            return Turn(evicted, None)
        return self._open(opened, (*waiting, evicted.key), evicted)

    def _budget_allows(self, mover: Mover, waiting: tuple[str, ...]) -> bool:
        """A replacement that is still Pending has not given its budget the disruption back."""
        budgets = self._survey.pins.budgets
        for budget in budgets(mover.shape):
            out = [
                key for key in waiting if key in self._movers and budget in budgets(self._movers[key].shape)
            ]
            if out and len(out) >= budget.status["disruptionsAllowed"]:
                return False
        return True

    def _open(self, row: int, waiting: tuple[str, ...], evicted: Mover | None) -> Turn | None:
        """The waiting pods take the node in the queue's order: by priority, then by time waited."""
        board = self._board
        queue = sorted(waiting, key=lambda key: -board.shape(key).priority)
        keen = self._keen(queue, row)
        contenders, landed = list(keen), []
        while keen:
            first = keen[0]
            came_back = first in self._movers and self._movers[first].row == row
            if came_back or not board.fits(board.shape(first))[row]:
                return None
            board.place(first, row)
            landed.append(first)
            keen = self._keen([key for key in queue if key not in landed], row)
        losers = [key for key in contenders if key not in landed and not self._alike(key, landed)]
        if not landed or not self._may_lose(losers, evicted, row):
            return None
        if evicted and evicted.row != row and evicted.key not in landed:
            return None
        return Turn(evicted, row, tuple(landed), bool(losers))

    def _keen(self, queue: list[str], row: int) -> list[str]:
        shapes = {shape: self._board.takes(shape)[row] for shape in set(map(self._board.shape, queue))}
        self._effort.spend(len(shapes))
        return [key for key in queue if shapes[self._board.shape(key)]]

    def _alike(self, loser: str, landed: list[str]) -> bool:
        """Whether it makes no difference which of them got the node."""
        shape = self._board.shape(loser)
        interchangeable = shape.owner is not None or loser in self._needed
        return interchangeable and loser not in self._movers and shape in map(self._board.shape, landed)

    def _may_lose(self, losers: list[str], evicted: Mover | None, row: int) -> bool:
        """Uncordoning retries pods twice, and the back-off between favours newcomers such as replacements.

        So the only replacement that can be counted on to come last is that of a pod leaving this node.
        """
        last = evicted.key if evicted and evicted.row == row else ""
        return not losers or (self._swaps and all(key == last or key not in self._movers for key in losers))
