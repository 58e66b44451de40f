"""Judging a lesson's challenge on a copy of the cluster."""

import msgspec

from sandbox.advice.trial import Pulse, no_pulse, settle
from sandbox.engine.actions import Result
from sandbox.engine.events import Event
from sandbox.engine.simulation import Simulation
from sandbox.formats.player import play
from sandbox.formats.scenarios import Challenge, Scenario

_MOST_TROUBLE = 2


class GoalVerdict(msgspec.Struct, frozen=True):
    text: str
    holds: bool
    seen: str  # if it does not


class Judgement(msgspec.Struct, frozen=True):
    solved: bool
    goals: tuple[GoalVerdict, ...]
    trouble: tuple[str, ...]  # the last things that went wrong on the copy, if it is not solved


def judge(sim: Simulation, challenge: Challenge, pulse: Pulse = no_pulse) -> Judgement:
    """Once it has settled, and been through the challenge's trial."""
    fork = sim.fork()
    settle(fork, pulse)
    events = fork.take_events()
    results: list[Result] = []
    for played in play(Scenario(challenge.trial), fork, pulse=pulse):
        events += played.events
        results += played.results
    goals = []
    for goal in challenge.goals:
        failed = [verdict for each in goal.expectations if not (verdict := each.judge(fork, results)).holds]
        seen = f"Wanted {failed[0].wanted}. Seen: {failed[0].seen}." if failed else ""
        goals.append(GoalVerdict(goal.text, not failed, seen))
    solved = all(each.holds for each in goals)
    return Judgement(solved, tuple(goals), () if solved else _trouble(events))


def _trouble(events: list[Event]) -> tuple[str, ...]:
    """Endings, or else warnings: the latest of each object."""
    worst = [event for event in events if event.cause.fate] or [
        event for event in events if event.cause.warning
    ]
    latest = list({event.key: event for event in worst}.values())[-_MOST_TROUBLE:]
    return tuple(event.cause.sentence(event.name) for event in latest)
