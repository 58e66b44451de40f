"""Plays a scenario and gathers what came of it."""

import json
from collections.abc import Iterator, Sequence

import msgspec

from sandbox.advice import health
from sandbox.advice.attempts import subject_in
from sandbox.advice.baseline import Baseline
from sandbox.advice.imports import ImportReport
from sandbox.advice.trouble import Trouble, troubles
from sandbox.advice.types import Advice, Report, Subject, unheard
from sandbox.engine.actions import Apply, Import, Result
from sandbox.engine.events import Event
from sandbox.engine.objects.kinds import WORKLOADS
from sandbox.engine.simulation import Simulation
from sandbox.formats.expectations import Verdict
from sandbox.formats.player import Played
from sandbox.formats.scenarios import Scenario
from sandbox.formats.sources import is_metrics
from sandbox.picture import draw, feed
from sandbox.picture.cluster import workload_row
from sandbox.picture.types import FeedItem, Picture, WorkloadRow
from sandbox.report.ending import Performance
lazy from sandbox.advice.advise import advise


class StepOutcome(msgspec.Struct, frozen=True):
    number: int  # from 1
    results: tuple[Result, ...]  # an import has a report instead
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
    imports: tuple[ImportReport, ...]
    steps: tuple[StepOutcome, ...]
    applied: tuple[WorkloadRow, ...]
    troubles: tuple[Trouble, ...]
    inherited: tuple[Trouble, ...]  # from an export, and so no failure
    loops: tuple[str, ...]
    advice: Advice | None
    picture: Picture

    def to_json(self) -> str:
        """ASCII, and so safe on any terminal."""
        named = {
            field: [each._asdict() for each in getattr(self, field)] for field in ("troubles", "inherited")
        }
        return json.dumps(msgspec.to_builtins(self) | named, indent=2)


def outcome_of(scenario: Scenario, notices: Sequence[str] = (), report: Report = unheard) -> Outcome:
    performance = Performance(scenario, report)
    sim, baseline = performance.sim, Baseline()
    acts: list[Played] = []
    vanished: list[Trouble] = []
    for played in performance.play():
        step = played.step
        if isinstance(step, Apply):
            vanished += _vanished(sim, played.results, played.events)
        elif isinstance(step, Import) and not all(map(is_metrics, step.objects)):
            baseline = Baseline.after_import(sim, played.events)
        acts.append(played)
    pulse = performance.pulse
    own, inherited = baseline.divide(sim, troubles(sim), pulse)
    own += vanished
    harm = [baseline.new_harm(sim, played.events) for played in acts]
    steps = [
        StepOutcome(
            number,
            () if isinstance(played.step, Import) else played.results,
            played.verdict,
            tuple(feed(events)),
        )
        for number, (played, events) in enumerate(zip(acts, harm, strict=True), 1)
    ]
    advice = None
    # A scenario that says what it expects may well expect trouble.
    if verdicts := [step.verdict for step in steps if step.verdict]:
        ok = all(verdict.holds for verdict in verdicts)
    elif not (ok := not own and not any(step.refusals or step.harmed for step in steps)):
        refused = performance.refused()
        only = {*(Subject(*each[:3]) for each in own), *map(subject_in, refused)}
        only |= {health.subject_behind(event, [sim.cluster]) for events in harm for event in events}
        advice = advise(sim, refused=refused, only=only, report=report)
    loops = next((played.loops for played in reversed(acts) if played.verdict is None), ())
    return Outcome(
        ok,
        scenario.title,
        scenario.seed,
        tuple(notices),
        tuple(performance.imports),
        tuple(steps),
        tuple(_applied(sim, steps)),
        tuple(own),
        tuple(inherited),
        loops,
        advice,
        draw(sim),
    )


def _applied(sim: Simulation, steps: Sequence[StepOutcome]) -> Iterator[WorkloadRow]:
    for key in dict.fromkeys((r.kind, r.namespace, r.name) for step in steps for r in step.results):
        if key[0] in WORKLOADS and (workload := sim.cluster.get(*key)):
            yield workload_row(sim.cluster, workload)


def _vanished(sim: Simulation, results: Sequence[Result], events: Sequence[Event]) -> Iterator[Trouble]:
    """Pods that were accepted and then deleted, and so left nothing behind to be found in trouble."""
    last_word = {event.key: event for event in events if event.kind == "Pod"}
    for result in results:
        if (
            result.kind == "Pod"
            and result.code < 400
            and not sim.pod(key := f"{result.namespace}/{result.name}")
        ):
            (item,) = feed([last_word[key]]) if key in last_word else (None,)
            sentence = item.sentence if item else f"{result.name} was accepted, and then deleted."
            yield Trouble("Pod", result.namespace, result.name, sentence, item.message if item else "")
