"""The cordons that make the scheduler follow an order of turns, whichever way its ties fall.

As few as will do: a replacement may land on any node, unless that could matter to a later turn.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sandbox.engine.indexes.nodes import Mask
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.rearranging.ordering import Turn
from sandbox.engine.rearranging.plans import Goal, Move, Plan, Step
from sandbox.engine.rearranging.relations import domains, rivals, seeks_company, swayed
from sandbox.engine.rearranging.survey import Survey


class _Sight(NamedTuple):
    """What a turn looks like when every earlier pod went exactly where the order has it."""

    turn: Turn
    held: Mask  # a waiting pod would take these
    fits: Mask  # the replacement has room on these
    takes: Mask  # it would take these, while the old pod is Terminating or after
    harmless: Mask  # it may land on these for all that spread and affinity care


def steer(survey: Survey, goal: Goal, turns: Sequence[Turn]) -> Plan:
    board, sights = survey.board, _look(survey, turns)
    reserved = _reservations(survey, goal, sights)
    closed, emptied = board.mask(), board.mask(*goal.emptied)
    roomier = board.mask()  # an earlier pod that was meant for these may have gone elsewhere
    steps, moves = [], []
    for position, (turn, held, fits, takes, harmless) in enumerate(sights):
        wanted, mover = closed | held | emptied, turn.evicted
        later = board.mask(*[row for row in reserved[position + 1 :] if row is not None])
        if mover:
            wanted |= (takes | roomier) & (later | ~harmless) & board.reach(mover.successor)
            wanted[mover.row] = True
        if (row := reserved[position]) is not None:
            wanted[row] = False
        steps.append(_step(survey, closed, wanted, mover.key if mover else ""))
        closed = wanted
        if mover:
            moves.append(_move(survey, turns[position:], choices=int((fits & ~closed).sum())))
            roomier |= board.mask(*[turn.opened] if turn.opened is not None else [])
    last = _step(survey, closed, emptied, "")
    if turns and not turns[-1].evicted and len(survey.waiting) == 1 and not steps[-1].cordon:
        last = Step(uncordon=tuple(sorted({*steps.pop().uncordon, *last.uncordon})))  # nobody is left to race
    opened = [(board.names[turn.opened], turn) for turn in turns if turn.opened is not None]
    hosts = [name for name, turn in opened if set(turn.landed) & set(goal.placed)]
    raced = [name for name, turn in opened if turn.by_seniority]
    return Plan(
        tuple(step for step in (*steps, last) if step != Step()), tuple(moves), _once(hosts), _once(raced)
    )


def _once(names: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))


def _step(survey: Survey, closed: Mask, wanted: Mask, evict: str) -> Step:
    """Nodes that someone else has cordoned are left alone."""
    board = survey.board

    def names(mask: Mask) -> tuple[str, ...]:
        found = (board.names[row] for row in np.flatnonzero(mask).tolist())
        return tuple(sorted(name for name in found if not board.cluster.nodes.by_name[name].cordoned))

    return Step(names(wanted & ~closed), names(closed & ~wanted), evict)


def _move(survey: Survey, turns: Sequence[Turn], choices: int) -> Move:
    mover, names = turns[0].evicted, survey.board.names
    assert mover
    landing = next(turn for turn in turns if mover.key in turn.landed)
    assert landing.opened is not None
    waits = landing is not turns[0]
    return Move(mover.key, names[mover.row], names[landing.opened] if waits or choices <= 1 else "", waits)


def _look(survey: Survey, turns: Sequence[Turn]) -> list[_Sight]:
    board, sights = survey.board, []
    waiting, vacated = list(survey.waiting), set()
    with board.trying():
        for position, turn in enumerate(turns):
            held, mover = board.taken(map(board.shape, waiting)), turn.evicted
            fits, takes, harmless = board.mask(), board.mask(), board.mask()
            if mover:
                board.stop(mover.key)
                takes = board.takes(mover.successor)
                held |= board.taken(map(board.shape, waiting))
                board.lift(mover.key, mover.successor)
                fits = board.fits(mover.successor)
                takes |= fits if fits.any() and mover.key in turn.landed else board.takes(mover.successor)
                held |= board.taken(map(board.shape, waiting))
                # Room that was made for a pod and not used would be there for others to take.
                if turn.landed == (mover.key,) and turn.opened is not None and turn.opened not in vacated:
                    still_to_land = [each.evicted.successor for each in turns[position + 1 :] if each.evicted]
                    others = {*map(board.shape, waiting), *still_to_land}
                    harmless = _equivalent(survey, mover.successor, turn.opened, others)
                waiting.append(mover.key)
                vacated.add(mover.row)
            for key in turn.landed:
                assert turn.opened is not None
                board.place(key, turn.opened)
                waiting.remove(key)
            sights.append(_Sight(turn, held | board.taken(map(board.shape, waiting)), fits, takes, harmless))
    return sights


def _equivalent(survey: Survey, shape: PodShape, row: int, others: set[PodShape]) -> Mask:
    """The nodes on which this pod would count, for the rules of the others, just as it does on `row`."""
    board, cluster = survey.board, survey.board.cluster
    same = ~board.mask()
    labels = {
        label
        for group, label in rivals(cluster, shape)
        if group.shape in others and np.bincount(domains(cluster, label))[1:].max(initial=0) > 1
    }
    for other in others:
        if seeks_company(cluster, other) and (counted := swayed(cluster, other, shape)):
            labels |= counted
            # A spread constraint may count only the nodes that its own pod can use.
            same &= board.reach(other) if board.reach(other)[row] else board.mask(row)
    for label in labels:
        same &= domains(cluster, label) == domains(cluster, label)[row]
    return same


def _reservations(survey: Survey, goal: Goal, sights: list[_Sight]) -> list[int | None]:
    """The node that each turn counts on. None for a pod with more choice than earlier ones can use up."""
    board = survey.board
    doubtful = board.mask(
        *goal.emptied, *[each.turn.opened for each in sights if each.turn.opened is not None]
    )
    reserved: list[int | None] = []
    for earlier, (turn, held, fits, takes, harmless) in enumerate(sights):
        doubtful |= held | (takes & ~harmless)
        if turn.evicted:
            doubtful[turn.evicted.row] = True
        reserved.append(None if (fits & ~doubtful).sum() > earlier else turn.opened)
    return reserved
