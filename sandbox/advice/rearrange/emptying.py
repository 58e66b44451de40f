"""Which nodes can be emptied: each alone, and the most at once."""

from collections.abc import Callable
from typing import NamedTuple

from sandbox.advice import trial
from sandbox.advice.rearrange import packing
from sandbox.advice.rearrange.fixes import Trials
from sandbox.advice.types import Answer, Fix, Report, Table, unheard
from sandbox.engine.events.wording import amount, listed, plural
from sandbox.engine.rearranging.bounds import staying
from sandbox.engine.rearranging.pins import belongs_to_node
from sandbox.engine.rearranging.plans import Effort, Goal, Plan
from sandbox.engine.rearranging.search import EFFORT, MOST_MOVES, Search
from sandbox.engine.rearranging.steering import steer
from sandbox.engine.rearranging.survey import NEVER, Survey
from sandbox.engine.simulation import Simulation

_QUESTION = "Which nodes can I empty?"
_YES, _NO, _UNKNOWN = "yes", "no", "no way found"
_ROWS_SHOWN = 100


class _Alone(NamedTuple):
    answer: str
    moves: int = 0
    why: str = ""


class _Together(NamedTuple):
    rows: list[int]
    most: int  # proven
    limit: str  # the resource that sets `most`, if one does
    planned: list[int]
    plan: Plan | None


def emptiable(sim: Simulation, report: Report = unheard) -> Answer:
    """About the cluster as it will be once settled. DaemonSet and static pods go with their node."""
    settled = sim.fork()
    trial.settle(settled, lambda: report(0, 1, "Letting the cluster settle"))
    count = len(settled.cluster.nodes.by_name)
    if not count:
        return Answer(_QUESTION, "There are no nodes.", count=0)
    alone: list[_Alone] = []

    def pulse(*_: int) -> None:
        doing = "Trying each node alone" if len(alone) < count else "Trying many nodes at once"
        report(len(alone), count + 1, doing)

    effort = Effort(EFFORT, pulse)
    survey = Survey(settled.cluster, effort)
    packer = packing.Packer(survey)
    for row in range(count):
        pulse()
        alone.append(_alone(survey, packer, row, effort))
    effort = Effort(EFFORT, pulse)
    trials = Trials(settled, effort)
    together = _together(survey, packer, alone, effort, trials.works)
    return Answer(
        _QUESTION,
        _verdict(survey, alone, together),
        count=len(together.rows),
        evidence=(_table(survey, alone, together),),
        fix=_fix(survey, together, trials),
    )


def _alone(survey: Survey, packer: packing.Packer, row: int, effort: Effort) -> _Alone:
    board = survey.board
    there = [pod for pod in board.origin.pods_on(board.names[row]) if pod.active]
    pinned = [
        pod.key for pod in there if pod.key in survey.pinned and not belongs_to_node(board.shape(pod.key))
    ]
    if pinned:
        return _Alone(_NO, why=staying(survey, pinned))
    wanted, free = (survey.most_room - survey.free)[row], packer.room.sum(axis=0) - packer.room[row]
    for resource, need, have in zip(survey.resources, wanted.tolist(), free.tolist(), strict=True):
        if need > have:
            why = (
                f"its pods take {amount(resource, need)}, and other nodes have {amount(resource, have)} free"
            )
            return _Alone(_NO, why=why)
    with board.trying():
        turns = packer.empty(row, board.mask(row), board.mask())
    if not isinstance(turns, str):
        return _Alone(_YES, len(turns))
    if effort.spent:
        return _Alone(_UNKNOWN, why=turns)
    search = Search(survey, Goal(emptied=(row,)), effort).run()
    if search.best:
        return _Alone(_YES, len(search.best.moves))
    return _Alone(_NO if search.fewest_safe >= NEVER else _UNKNOWN, why=turns)


def _together(
    survey: Survey, packer: packing.Packer, alone: list[_Alone], effort: Effort, works: Callable[[Plan], bool]
) -> _Together:
    rows = [row for row, each in enumerate(alone) if each.answer != _NO]
    counted, resource = packing.most_by_counting(survey, packer.room, rows)
    most, limit = counted, resource if counted < len(rows) else ""
    packed = packer.most(rows, lambda: effort.spend(0))
    if len(packed) < most:
        search, bound = packing.most_by_solving(survey, rows, len(packed), effort, works)
        if bound < most:
            most, limit = bound, ""
        if search:
            return _Together(list(search.goal.emptied), most, limit, list(search.goal.emptied), search.best)
    planned, moves = [], 0
    for row, more in packed.items():
        if moves + len(more) <= MOST_MOVES:
            planned.append(row)
            moves += len(more)
    turns = [turn for row in planned for turn in packed[row]]
    plan = steer(survey, Goal(emptied=tuple(planned)), turns)
    return _Together(list(packed), most, limit, planned, plan if plan.steps and works(plan) else None)


def _names(survey: Survey, rows: list[int]) -> str:
    return listed(sorted(survey.board.names[row] for row in rows))


def _verdict(survey: Survey, alone: list[_Alone], together: _Together) -> str:
    names, rows = survey.board.names, together.rows
    possible = sum(each.answer == _YES for each in alone)
    if not possible and not rows:
        proven = all(each.answer == _NO for each in alone)
        opening = "No node can be emptied" if proven else "No way was found to empty any node"
        return f"{opening}: on {names[0]}, {alone[0].why.rstrip('.')}."
    text = f"{possible:,} of {plural(len(names), 'node')} can be emptied alone, and {len(rows):,} at once"
    text += f" ({_names(survey, rows)})" if rows else ""
    if len(rows) < together.most:
        text += f"; it is only proven that {together.most + 1:,} cannot be"
    elif together.limit:
        text += f"; with one more gone the rest would be short of {together.limit}"
    elif len(rows) < possible:
        text += "; no arrangement of the pods frees more"
    if not together.plan and any(survey.on_row[row] for row in together.planned):
        text += ". That is by requests and scheduling rules: on a fork, the moves left something else stuck"
    return f"{text}."


def _table(survey: Survey, alone: list[_Alone], together: _Together) -> Table:
    chosen = set(together.rows)
    rows = [
        (name, each.answer, str(each.moves) if each.answer == _YES else "", _YES * (row in chosen), each.why)
        for row, (name, each) in enumerate(zip(survey.board.names, alone, strict=True))
    ]
    rows.sort(key=lambda cells: (not cells[3], cells[1] != _YES, cells[0]))
    note = f"{plural(len(rows) - _ROWS_SHOWN, 'more node')} not shown." if len(rows) > _ROWS_SHOWN else ""
    columns = ("Node", "Alone", "Moves", "With the others", "Why not")
    return Table("Emptying each node", columns, tuple(rows[:_ROWS_SHOWN]), note)


def _fix(survey: Survey, together: _Together, trials: Trials) -> Fix | None:
    if not together.plan:
        return None
    effects = ["The emptied nodes stay cordoned, as after a drain."]
    if left := len(together.rows) - len(together.planned):
        effects.append(
            f"A plan has at most {MOST_MOVES} moves, so ask again for {plural(left, 'more node')}."
        )
    proven = len(together.planned) == together.most
    proof = "Proven: no more nodes can be emptied at once." if proven else ""
    return trials.fix(together.plan, f"Empty {_names(survey, together.planned)}", proof, effects)
