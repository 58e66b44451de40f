"""Plays a scenario for the cluster that it leaves, which is then asked about."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from msgspec.structs import replace

from sandbox.advice.attempts import Attempt, exists, outstanding, refused_by
from sandbox.advice.imports import ImportReport, report_on
from sandbox.advice.types import Report, Subject
from sandbox.engine.actions import Action, Import, Result
from sandbox.engine.events.wording import listed
from sandbox.engine.records import Json
from sandbox.engine.simulation import Simulation
from sandbox.formats.errors import InputError
from sandbox.formats.player import Played, play
from sandbox.formats.scenarios import Scenario


class Ending(NamedTuple):
    sim: Simulation
    refused: list[Json]
    imports: list[ImportReport]

    def find(self, subject: Subject) -> Subject:
        """In whichever namespace has that name, if the default one does not."""
        cluster = self.sim.cluster
        places = [replace(subject, namespace=each.name) for each in cluster.of_kind("Namespace")]
        found = [each for each in places if subject.namespace and exists(self.sim, each)]
        if subject not in found and found[1:]:
            choices = listed([each.namespace for each in found])
            raise InputError(f'"{subject.name}" is in {choices}; choose one', field="--namespace")
        return subject if subject in found or not found else found[0]

    def check_has(self, subject: Subject) -> None:
        """So that a misspelt name is not answered with `nothing is wrong`."""
        if not exists(self.sim, subject):
            place = f' in namespace "{subject.namespace}"' if subject.namespace else ""
            raise InputError(f'there is no {subject.kind} "{subject.name}"{place}', field="--about")


class Performance:
    """A scenario being played on a new cluster, with what advice and reports need to be told of it."""

    def __init__(self, scenario: Scenario, report: Report, steps: int | None = None) -> None:
        self.sim, self._scenario, self._report = Simulation.new(scenario.seed), scenario, report
        self.imports: list[ImportReport] = []
        self._attempts: list[Attempt] = []
        self._done, self._total = 0, steps or len(scenario.steps)

    def play(self) -> Iterator[Played]:
        self.pulse()
        for played in islice(play(self._scenario, self.sim, self._acted, self.pulse), self._total):
            self._done += 1
            yield played

    def pulse(self) -> None:
        self._report(self._done, self._total, "Playing")

    def refused(self) -> list[Json]:
        return outstanding(self._attempts)

    def _acted(self, action: Action, results: Sequence[Result]) -> None:
        self._attempts.append(Attempt(action, refused_by(action, results)))
        if isinstance(action, Import):
            self.imports.append(
                report_on(self.sim, action.objects, results, self.sim.cluster.events, self.pulse)
            )


def ending_of(scenario: Scenario, steps: int | None, report: Report) -> Ending:
    """After the first `steps` steps, or all of them."""
    performance = Performance(scenario, report, steps)
    deque(performance.play(), maxlen=0)
    return Ending(performance.sim, performance.refused(), performance.imports)


def origin_of(left: Scenario, right: Scenario, report: Report) -> Simulation | None:
    """The cluster after the steps that both begin with, if there are any."""
    alike = takewhile(lambda pair: pair[0] == pair[1], zip(left.steps, right.steps, strict=False))
    shared = len(list(alike))
    # Whether a cluster settles after each action also decides what its pods are called.
    if not shared or (left.seed, left.owns_time) != (right.seed, right.owns_time):
        return None
    return ending_of(left, shared, report).sim
