"""Plays a scenario on a simulation, with no server."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from sandbox.engine.actions import Action, Goal, Progress, Result, Settled
from sandbox.engine.admission.capacity import TooMuchWork, check_work
from sandbox.engine.events import Event
from sandbox.engine.simulation import Simulation
from sandbox.formats.actions import RunRequest
from sandbox.formats.errors import InputError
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


def play(
    scenario: Scenario,
    sim: Simulation,
    acted: Callable[[Action, Sequence[Result]], None] = lambda action, results: None,
    pulse: Callable[[], None] = lambda: None,
) -> Iterator[Played]:
    """Play every step; a failed expectation stops nothing. `acted` is called before the cluster reacts."""
    owns_time = scenario.owns_time
    results: tuple[Result, ...] = ()
    for step in scenario.steps:
        if isinstance(step, Expectation):
            yield Played(step, verdict=step.judge(sim, results))
        elif isinstance(step, RunRequest):
            loops = reach(sim, step.goal(sim.cluster.counters), pulse).loops
            yield Played(step, events=tuple(sim.take_events()), loops=loops)
        else:
            results = tuple(sim.act(step))
            acted(step, results)
            loops = () if owns_time else reach(sim, Settled(), pulse).loops
            yield Played(step, results, events=tuple(sim.take_events()), loops=loops)


def reach(sim: Simulation, goal: Goal, pulse: Callable[[], None]) -> Progress:
    """Run all the way to the goal. `pulse` is called often, and may raise to end the run."""

    def keep_going() -> bool:
        pulse()
        check_work(sim.cluster)
        return True

    try:
        return sim.run(goal, keep_going)
    except TooMuchWork as error:
        raise InputError(str(error)) from None
