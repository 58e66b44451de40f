"""The search for the shortest plan: CP-SAT proposes which pods to move, and each set is put in order."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from sandbox.engine.events.wording import bare, listed, plural
from sandbox.engine.rearranging import bounds
from sandbox.engine.rearranging.model import Arrangement, Model, Scope
from sandbox.engine.rearranging.neighbourhoods import Clearances, around
from sandbox.engine.rearranging.ordering import Ordering
from sandbox.engine.rearranging.plans import Effort, Goal, Plan
from sandbox.engine.rearranging.steering import steer
from sandbox.engine.rearranging.survey import NEVER, Survey

EFFORT = 20_000
MOST_PLACED = 25  # pods in one plan
MOST_MOVES = 200
_SMALL = 400  # choices of a node for a template: up to this, the whole cluster is modelled straight away
LARGEST_MODEL = 4000  # and beyond this, never
_NEIGHBOURHOODS = 8
_CANDIDATES_NEARBY, _CANDIDATES = 4, 80
_MOST_SWAPPING = 8  # moves in a plan whose replacements may have to wait


class Search:
    """`works` has the last word on each plan."""

    def __init__(
        self, survey: Survey, goal: Goal, effort: Effort, works: Callable[[Plan], bool] = lambda plan: True
    ) -> None:
        self.survey, self.goal, self._effort, self._works = survey, goal, effort, works
        self.best: Plan | None = None
        self.fewest = 0  # proven: no arrangement of the whole cluster has fewer moves
        self.fewest_safe = 0  # and every set of fewer pods than this was tried in every order

    def run(self) -> Search:
        survey, goal = self.survey, self.goal
        if goal.placed:
            self.fewest = bounds.fewest_moves(survey, [survey.board.shape(key) for key in goal.placed])
        else:
            self.fewest = sum(len(survey.on_row[row]) for row in goal.emptied)
        size = whole_size(survey)
        for scope in self._neighbourhoods() if size > _SMALL else ():
            self._explore(scope, _CANDIDATES_NEARBY)
            if self._finished():
                break
        if size <= LARGEST_MODEL and not self._finished():
            self._explore(Scope(survey.listed), _CANDIDATES)
        self.fewest_safe = max(self.fewest_safe, self.fewest)
        return self

    def _finished(self) -> bool:
        return self._effort.spent or self._most_moves() < self.fewest

    def _most_moves(self) -> int:
        """In a plan that would be better than the best so far."""
        if not self.best:
            return MOST_MOVES
        return len(self.best.moves) - (0 if self.best.by_seniority else 1)

    def _neighbourhoods(self) -> Iterator[Scope]:
        survey, placed = self.survey, self.goal.placed
        if not placed:
            emptied = self.goal.emptied
            yield around(survey, emptied, [mover for row in emptied for mover in survey.on_row[row]], ())
            return
        shapes = [survey.board.shape(key) for key in placed]
        clearances = {shape: Clearances(survey, shape) for shape in dict.fromkeys(shapes)}
        ranked = {shape: each.ranked() for shape, each in clearances.items()}
        least = {shape: bounds.moves_by_host(survey, shape) for shape in clearances}
        for _ in range(_NEIGHBOURHOODS):
            hosts, leaving = [], []
            for shape, each in clearances.items():
                rows = [row for row in ranked[shape] if least[shape][row] <= self._most_moves()]
                for row in [row for row in rows if row not in hosts][: shapes.count(shape) + 1]:
                    hosts.append(row)
                    leaving += each.leaving(row)
                ranked[shape] = rows[2:]
            if hosts:
                yield around(survey, hosts, leaving, placed)

    def _explore(self, scope: Scope, candidates: int) -> None:
        model = Model(self.survey, scope, self.goal.placed)
        model.seek_fewest_moves(self.goal)
        self._effort.spend(4 * len(scope.movers))
        whole = thorough = scope.landings is None
        for attempt in range(candidates):
            most = self._most_moves()
            model.limit(most)
            wish, fewest = model.solve(self._effort)
            if fewest > most:  # it was not asked about longer plans
                fewest = NEVER if most >= len(scope.movers) else most + 1
            if whole and not attempt:
                self.fewest = max(self.fewest, fewest)
            if thorough:
                self.fewest_safe = max(self.fewest_safe, fewest)
            if not wish:
                return
            thorough &= self.consider(wish)
            if self._finished() or (self.best and self._most_moves() < fewest):
                return
            model.rule_out(wish.destinations)

    def consider(self, wish: Arrangement) -> bool:
        """Keep it if it can be put in order and is the best so far. True if it was ruled out for certain."""
        for swaps in (False, True) if len(wish.destinations) <= _MOST_SWAPPING else (False,):
            ordering = Ordering(self.survey, self.goal, wish, self._effort, swaps=swaps)
            if (turns := ordering.find()) is not None:
                plan = steer(self.survey, self.goal, turns)
                if (not self.best or _rank(plan) < _rank(self.best)) and self._works(plan):
                    self.best = plan
                return False
        return swaps and ordering.exhaustive

    def proof(self) -> str:
        assert self.best
        moves = len(self.best.moves)
        if moves <= self.fewest:
            return "Proven minimal: no arrangement of the cluster does it with fewer moves."
        if moves <= self.fewest_safe:
            return (
                "Minimal among safe plans: every smaller set of pods was tried in every order, "
                "and with each some pod would come back or be left Pending."
            )
        return (
            "Not proven minimal: the search reached its limit. "
            f"It is proven that it takes at least {plural(self.fewest, 'move')}."
        )

    def failure(self) -> str:
        survey = self.survey
        if self.fewest >= NEVER:
            pinned = bounds.staying(survey, list(survey.pinned))
            why = "no arrangement of the pods that may move fits every request and rule"
            return proven_impossible(f"{why}. Of the others, {pinned}" if pinned else why)
        if self.fewest_safe >= NEVER:
            return (
                "No safe plan exists: every set of pods whose moving might do it was tried in every order, "
                "and with each some pod would come back or be left Pending."
            )
        return "No plan was found within the search's limit. That is no proof that none exists."


def _rank(plan: Plan) -> tuple[int, bool]:
    return len(plan.moves), bool(plan.by_seniority)


def whole_size(survey: Survey) -> int:
    templates = {mover.successor.template.id for mover in survey.listed}
    return len(templates) * len(survey.free) + len(survey.listed)


def proven_impossible(why: str) -> str:
    return f"It is proven that moving pods cannot help: {why}."


def find_room(
    survey: Survey, keys: Sequence[str], effort: Effort, works: Callable[[Plan], bool] = lambda plan: True
) -> Search | str:
    """A search that has a plan to place these waiting pods, or why there is none."""
    if why := bounds.obstacle(survey, keys):
        return proven_impossible(why)
    if len(keys) > MOST_PLACED:
        return f"No plan was looked for: one plan places at most {MOST_PLACED} pods, and {len(keys):,} wait."
    search = Search(survey, Goal(tuple(keys)), effort, works)
    thieves = _thieves(survey, keys)
    if thieves:  # keep some effort for making room for them too
        effort.left -= (kept := effort.left // 2)
        search.run()
        effort.left += kept
    else:
        search.run()
    if search.best:
        return search
    if not thieves or search.fewest >= NEVER:
        return search.failure()
    wider = Search(survey, Goal((*keys, *thieves)), effort, works).run()
    if wider.best:
        wider.fewest, wider.fewest_safe = search.fewest, search.fewest_safe
        return wider
    names = listed([bare(key) for key in thieves])
    return f"{search.failure()} Any room that is made may go to {names}, ahead in the scheduler's queue."


def _thieves(survey: Survey, keys: Sequence[str]) -> list[str]:
    """Other waiting pods that are ahead in the queue, and would fit in the room that these need."""
    board = survey.board
    shapes = {board.shape(key) for key in keys}
    room = survey.needs(shapes).max(axis=0)
    usable = np.logical_or.reduce([board.reach(shape) for shape in shapes])
    queue = sorted(survey.waiting, key=lambda key: -board.shape(key).priority)
    ahead = [key for key in queue[: max(map(queue.index, keys))] if key not in keys]
    return [
        key
        for key in ahead
        if (survey.need(board.shape(key)) <= room).all() and (board.reach(board.shape(key)) & usable).any()
    ][: MOST_PLACED - len(keys)]
