"""Judging a lesson's challenge on a copy of the cluster."""

import msgspec

from sandbox.advice.trial import Pulse, no_pulse, settle
from sandbox.engine.simulation import Simulation
from sandbox.formats.player import play
from sandbox.formats.scenarios import Challenge, Scenario


class GoalVerdict(msgspec.Struct, frozen=True):
    text: str
    holds: bool
    seen: str  # if it does not


class Judgement(msgspec.Struct, frozen=True):
    solved: bool
    goals: tuple[GoalVerdict, ...]


def judge(sim: Simulation, challenge: Challenge, pulse: Pulse = no_pulse) -> Judgement:
    """Once it has settled, and been through the challenge's trial."""
    fork = sim.fork()
    settle(fork, pulse)
    results = [
        each for played in play(Scenario(challenge.trial), fork, pulse=pulse) for each in played.results
    ]
    goals = []
    for goal in challenge.goals:
        failed = [verdict for each in goal.expectations if not (verdict := each.judge(fork, results)).holds]
        seen = f"Wanted {failed[0].wanted}. Seen: {failed[0].seen}." if failed else ""
        goals.append(GoalVerdict(goal.text, not failed, seen))
    return Judgement(all(each.holds for each in goals), tuple(goals))
