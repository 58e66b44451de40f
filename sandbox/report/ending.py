"""Plays a scenario for the cluster that it leaves, which is then asked about."""

from itertools import islice, takewhile
from typing import NamedTuple

from sandbox.advice.attempts import Attempt, exists, outstanding, refused_by
from sandbox.advice.types import Report, Subject
from sandbox.engine.actions import Action
from sandbox.engine.records import Json
from sandbox.engine.simulation import Simulation
from sandbox.formats.actions import RunRequest
from sandbox.formats.errors import InputError
from sandbox.formats.player import play
from sandbox.formats.scenarios import Scenario


class Ending(NamedTuple):
    sim: Simulation
    refused: list[Json]

    def check_has(self, subject: Subject) -> None:
        """So that a misspelt name is not answered with `nothing is wrong`."""
        if not exists(self.sim, subject):
            place = f' in namespace "{subject.namespace}"' if subject.namespace else ""
            raise InputError(f'there is no {subject.kind} "{subject.name}"{place}', field="--about")


def ending_of(scenario: Scenario, steps: int | None, report: Report) -> Ending:
    """After the first `steps` steps, or all of them."""
    sim, attempts, total = Simulation.new(scenario.seed), [], steps or len(scenario.steps)
    report(0, total, "Playing")
    for done, played in enumerate(islice(play(scenario, sim), steps), 1):
        if isinstance(played.step, Action):
            attempts.append(Attempt(played.step, refused_by(played.step, played.results)))
        report(done, total, "Playing")
    return Ending(sim, outstanding(attempts))


def origin_of(left: Scenario, right: Scenario, report: Report) -> Simulation | None:
    """The cluster after the steps that both begin with, if there are any."""
    alike = takewhile(lambda pair: pair[0] == pair[1], zip(left.steps, right.steps, strict=False))
    shared = len(list(alike))
    # Whether a cluster settles after each action also decides what its pods are called.
    if not shared or (left.seed, _owns_time(left)) != (right.seed, _owns_time(right)):
        return None
    return ending_of(left, shared, report).sim


def _owns_time(scenario: Scenario) -> bool:
    return any(isinstance(step, RunRequest) for step in scenario.steps)
