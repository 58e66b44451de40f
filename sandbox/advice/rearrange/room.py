"""The fewest moves that give waiting pods a node."""

from collections.abc import Sequence

from sandbox.advice.rearrange.fixes import Trials
from sandbox.advice.types import Fix, Report, unheard
from sandbox.engine.events.wording import bare, listed, plural
from sandbox.engine.rearranging.plans import Effort
from sandbox.engine.rearranging.search import EFFORT, find_room
from sandbox.engine.rearranging.survey import Survey
from sandbox.engine.simulation import Simulation


def make_room(sim: Simulation, pod_keys: Sequence[str], report: Report = unheard) -> Fix | str:
    """A plan that places all of these pods in a settled cluster, or why there is none."""
    effort = Effort(EFFORT, lambda done, total: report(done, total, "Looking for pods to move"))
    survey = Survey(sim.cluster, effort)
    asked = set(pod_keys)
    keys = [key for key in survey.waiting if key in asked]
    if not keys:
        return "No pod needs moving: the scheduler has not turned any of these pods down."
    trials = Trials(sim, effort, keys)
    search = find_room(survey, keys, effort, trials.works)
    if isinstance(search, str):
        return search
    plan = search.best
    assert plan
    moved = bare(plan.moves[0].pod) if len(plan.moves) == 1 else plural(len(plan.moves), "pod")
    others = [bare(key) for key in search.goal.placed if key not in asked]
    effects = [f"It makes room for {listed(others)} too, ahead in the scheduler's queue."] if others else []
    return trials.fix(plan, f"Move {moved} to make room on {listed(plan.hosts)}", search.proof(), effects)
