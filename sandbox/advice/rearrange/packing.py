"""Emptying nodes: one pod after another into the room that there is, and CP-SAT where that falls short."""

from collections.abc import Callable, Sequence

import numpy as np

from sandbox.engine.events.scheduler import tally
from sandbox.engine.events.wording import bare
from sandbox.engine.indexes.nodes import Ints, Mask
from sandbox.engine.rearranging.model import Model, Scope
from sandbox.engine.rearranging.ordering import Turn
from sandbox.engine.rearranging.plans import Effort, Goal, Plan
from sandbox.engine.rearranging.search import LARGEST_MODEL, Search, whole_size
from sandbox.engine.rearranging.survey import Survey

_CANDIDATES = 20


def _shares(survey: Survey, amounts: Ints) -> Ints:
    """Each row of amounts as thousandths of the largest node, by whichever resource makes that most."""
    nodes = survey.board.cluster.nodes
    largest = np.array([nodes.allocatable(each).max(initial=1) for each in survey.resources])
    shares: Ints = (1000 * (amounts / largest)).max(axis=-1).astype(np.int64)
    return shares


class Packer:
    """Moves pods on the survey's board, the largest first, and each to the busiest node that takes it."""

    def __init__(self, survey: Survey) -> None:
        self._survey, self._board = survey, survey.board
        self._sizes = dict(zip(survey.movers, _shares(survey, survey.asks).tolist(), strict=True))
        self._loads = _shares(survey, survey.most_room - survey.free)
        self.room = _usable_room(survey)

    def empty(self, row: int, closed: Mask, kept: Mask) -> list[Turn] | str:
        """The moves, or what stopped them. Nodes that are `kept` in any case are filled first."""
        board, turns = self._board, []
        liking = self._loads + 1 + kept * (self._loads.max() + 1)
        for mover in sorted(self._survey.on_row[row], key=lambda each: -self._sizes[each.key]):
            board.lift(mover.key, mover.successor)
            fits = board.fits(mover.successor) & ~closed
            if not fits.any():
                reasons = tally(int((~closed).sum()), board.refusals(mover.successor, ~closed))
                return f"{bare(mover.key)} would find no node: {reasons}"
            if self._survey.waiting:
                fits &= ~board.taken(map(board.shape, self._survey.waiting))
            if not fits.any():
                return f"a Pending pod would take the room that {bare(mover.key)} needs"
            destination = int((liking * fits).argmax())
            board.place(mover.key, destination)
            turns.append(Turn(mover, destination, (mover.key,)))
        return turns

    def most(self, rows: Sequence[int], pulse: Callable[[], None]) -> dict[int, list[Turn]]:
        """The least loaded of these nodes first, for as long as their pods find room."""
        board = self._board
        emptied: dict[int, list[Turn]] = {}
        kept = ~board.mask(*rows)
        with board.trying():
            for row in sorted(rows, key=lambda each: self._loads[each]):
                pulse()
                if kept[row]:
                    continue
                mark = board.mark()
                turns = self.empty(row, board.mask(row, *emptied), kept)
                if isinstance(turns, str):
                    board.take_back(mark)
                    kept[row] = True
                else:
                    emptied[row] = turns
                    kept[[turn.opened for turn in turns if turn.opened is not None]] = True
        return emptied


def _usable_room(survey: Survey) -> Ints:
    """By node and resource, what is free where some pod could move to."""
    reached = survey.board.mask()
    for shape in {mover.successor for mover in survey.listed}:
        reached |= survey.board.reach(shape)
    room: Ints = np.maximum(survey.free, 0) * reached[:, None]
    return room


def most_by_counting(survey: Survey, room: Ints, rows: Sequence[int]) -> tuple[int, str]:
    """No more of these nodes can be emptied at once, for want of this resource."""
    # An emptied node takes its own free room away, and its pods use up that of the others.
    costs = np.sort((survey.most_room - survey.free + room)[list(rows)], axis=0).cumsum(axis=0)
    counts = (costs <= room.sum(axis=0)).sum(axis=0)
    return int(counts.min()), survey.resources[counts.argmin()]


def most_by_solving(
    survey: Survey, rows: Sequence[int], more_than: int, effort: Effort, works: Callable[[Plan], bool]
) -> tuple[Search | None, int]:
    """A search whose plan empties more of these nodes than that, and the most that any could."""
    most = len(rows)
    if whole_size(survey) > LARGEST_MODEL:
        return None, most
    model = Model(survey, Scope(survey.listed))
    model.seek_most_emptied(rows)
    for attempt in range(_CANDIDATES):
        wish, bound = model.solve(effort)
        if not attempt:
            most = min(most, -bound)
        if not wish or len(wish.emptied) <= more_than or effort.spent:
            break
        search = Search(survey, Goal(emptied=wish.emptied), effort, works)
        search.consider(wish)
        if search.best:
            return search, most
        model.rule_out(wish.destinations)
    return None, most
