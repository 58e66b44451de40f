"""Plays a scenario on a simulation, with no server."""

from collections.abc import Iterator
from dataclasses import dataclass

from sandbox.engine.actions import Goal, Result, Settled
from sandbox.engine.events import Event
from sandbox.engine.simulation import Simulation
from sandbox.formats.actions import RunRequest
from sandbox.formats.expectations import Expectation, Verdict
from sandbox.formats.scenarios import Scenario, Step


@dataclass(frozen=True)
class Played:
    """One step and what came of it."""

    step: Step
    results: tuple[Result, ...] = ()
    verdict: Verdict | None = None
    events: tuple[Event, ...] = ()
    loops: tuple[str, ...] = ()


def play(scenario: Scenario, sim: Simulation) -> Iterator[Played]:
    """Play every step; a failed expectation stops nothing."""
    owns_time = any(isinstance(step, RunRequest) for step in scenario.steps)
    results: tuple[Result, ...] = ()
    for step in scenario.steps:
        if isinstance(step, Expectation):
            yield Played(step, verdict=step.judge(sim, results))
        elif isinstance(step, RunRequest):
            loops = _reach(sim, step.goal(sim.now))
            yield Played(step, events=tuple(sim.take_events()), loops=loops)
        else:
            results = tuple(sim.act(step))
            loops = () if owns_time else _reach(sim, Settled())
            yield Played(step, results, events=tuple(sim.take_events()), loops=loops)


def _reach(sim: Simulation, goal: Goal) -> tuple[str, ...]:
    progress = sim.run(goal)
    while progress.remaining is not None:
        progress = sim.run(progress.remaining)
    return progress.loops
