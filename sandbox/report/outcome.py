"""Plays a scenario and gathers what came of it."""

import json
from collections.abc import Iterator, Sequence

import msgspec

from sandbox.advice.trouble import Trouble, troubles
from sandbox.engine.actions import Apply, Result
from sandbox.engine.simulation import Simulation
from sandbox.formats.expectations import Verdict
from sandbox.formats.player import play
from sandbox.formats.scenarios import Scenario
from sandbox.picture import draw, feed
from sandbox.picture.types import FeedItem, Picture


class StepOutcome(msgspec.Struct, frozen=True):
    number: int  # from 1
    results: tuple[Result, ...]
    verdict: Verdict | None
    harmed: tuple[FeedItem, ...]  # pods evicted, preempted or OOM-killed

    @property
    def refusals(self) -> list[Result]:
        return [result for result in self.results if result.code >= 400]


class Outcome(msgspec.Struct, frozen=True):
    ok: bool
    title: str
    seed: int
    notices: tuple[str, ...]
    steps: tuple[StepOutcome, ...]
    troubles: tuple[Trouble, ...]
    loops: tuple[str, ...]
    picture: Picture

    def to_json(self) -> str:
        """ASCII, and so safe on any terminal."""
        named = [trouble._asdict() for trouble in self.troubles]
        return json.dumps(msgspec.to_builtins(self) | {"troubles": named}, indent=2)


def outcome_of(scenario: Scenario, notices: Sequence[str] = ()) -> Outcome:
    sim = Simulation.new(scenario.seed)
    steps: list[StepOutcome] = []
    vanished: list[Trouble] = []
    loops: tuple[str, ...] = ()
    for number, played in enumerate(play(scenario, sim), 1):
        news = feed(played.events)
        harmed = tuple(item for item in news if item.ending)
        if isinstance(played.step, Apply):
            vanished += _vanished(sim, played.results, news)
        steps.append(StepOutcome(number, played.results, played.verdict, harmed))
        if played.verdict is None:
            loops = played.loops
    left = (*troubles(sim), *vanished)
    # A scenario that says what it expects may well expect trouble.
    if verdicts := [step.verdict for step in steps if step.verdict]:
        ok = all(verdict.holds for verdict in verdicts)
    else:
        ok = not left and not any(step.refusals or step.harmed for step in steps)
    return Outcome(ok, scenario.title, scenario.seed, tuple(notices), tuple(steps), left, loops, draw(sim))


def _vanished(sim: Simulation, results: Sequence[Result], news: Sequence[FeedItem]) -> Iterator[Trouble]:
    """Pods that were accepted and then deleted, and so left nothing behind to be found in trouble."""
    last_word = {(item.namespace, item.name): item for item in news if item.kind == "Pod"}
    for result in results:
        if result.kind == "Pod" and result.code < 400 and not sim.pod(f"{result.namespace}/{result.name}"):
            item = last_word.get((result.namespace, result.name))
            sentence = item.sentence if item else f"{result.name} was accepted, and then deleted."
            yield Trouble("Pod", result.namespace, result.name, sentence, item.message if item else "")
