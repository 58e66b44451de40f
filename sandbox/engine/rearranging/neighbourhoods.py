"""In a large cluster, the few nodes among which a short plan is most likely."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from sandbox.engine.indexes.nodes import Ints, Mask
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.rearranging.model import Scope
from sandbox.engine.rearranging.survey import NEVER, Mover, Survey

_MOST_MOVERS = 70
_MOST_OPENED = 8  # nodes that make way for a pod which is itself making way
_OUT_OF_COMPANY = 2  # a guess at the moves that it takes to satisfy spread or affinity


class Clearances:
    """For each node, a cheap set of pods to move so that one more fits. Found greedily."""

    def __init__(self, survey: Survey, shape: PodShape) -> None:
        self._survey, self._shape = survey, shape
        asks, chains = survey.by_node(survey.asks), survey.by_node(survey.chains)
        need, every_row = np.array(survey.need(shape)), np.arange(len(survey.free))
        short: Ints = np.where(need > 0, np.maximum(need - survey.free, 0), 0)
        self._taken = np.zeros(chains.shape, dtype=np.bool_)
        while True:
            shares = np.minimum(asks, short[:, None, :]) / np.maximum(short, 1)[:, None, :]
            worth = np.where(self._taken, 0, shares.sum(axis=2) / np.maximum(chains, 1))
            best = worth.argmax(axis=1)
            rows = np.flatnonzero(worth[every_row, best] > 0)
            if not len(rows):
                break
            self._taken[rows, best[rows]] = True
            # Typed step by step: as one expression, NumPy's overloads take mypy minutes.
            chosen: Ints = best[rows]
            freed: Ints = asks[rows, chosen]
            left: Ints = short[rows] - freed
            short[rows] = left.clip(min=0)
        self.costs: Ints = (chains * self._taken).sum(axis=1) + NEVER * short.any(axis=1)
        self.costs += survey.forced(shape) + _OUT_OF_COMPANY * ~survey.board.company(shape)

    def ranked(self) -> list[int]:
        return [row for row in np.argsort(self.costs, kind="stable").tolist() if self.costs[row] < NEVER]

    @cached_property
    def _in_the_way(self) -> list[tuple[str, Mask]]:
        return self._survey.in_the_way(self._shape)

    def leaving(self, row: int) -> list[Mover]:
        survey = self._survey
        for_room = [survey.listed[position] for position in survey.slots[row, self._taken[row]].tolist()]
        return [survey.movers[key] for key, near in self._in_the_way if near[row]] + for_room


def around(survey: Survey, hosts: Sequence[int], leaving: Sequence[Mover], placed: Sequence[str]) -> Scope:
    """These nodes, those that could make way for the pods that leave them, and some with room to spare."""
    board, opened = survey.board, list(hosts)
    movers = {mover.key: mover for mover in leaving}
    queue = list(movers.values())
    for mover in queue:  # it grows
        if len(opened) >= len(hosts) + _MOST_OPENED or _landings(survey, mover).any():
            continue
        clearances = Clearances(survey, mover.successor)
        for row in [row for row in clearances.ranked() if row not in opened][:2]:
            opened.append(row)
            queue += [each for each in clearances.leaving(row) if each.key not in movers]
            movers |= {each.key: each for each in queue}
    spare = len(movers) + 2
    for mover in (mover for row in opened for mover in survey.on_row[row]):
        if len(movers) < _MOST_MOVERS:
            movers[mover.key] = mover
    inside = board.mask(*opened)
    landings = {board.shape(key).template.id: inside.copy() for key in placed}
    roominess = (survey.free / np.maximum(survey.free.max(axis=0), 1)).min(axis=1)
    roomiest = np.argsort(-roominess, kind="stable")
    for mover in movers.values():
        fitting = roomiest[(_landings(survey, mover) & ~inside)[roomiest]]
        landings.setdefault(mover.successor.template.id, inside.copy())[fitting[:spare]] = True
    return Scope(sorted(movers.values(), key=lambda each: (each.row, each.key)), landings)


def _landings(survey: Survey, mover: Mover) -> Mask:
    with survey.board.trying():
        survey.board.lift(mover.key, mover.successor)
        return survey.board.fits(mover.successor) & ~survey.board.mask(mover.row)
