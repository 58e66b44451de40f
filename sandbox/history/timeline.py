"""History as it is drawn: marks along a line, and one object's usage over time."""

from itertools import pairwise
from typing import Any, Literal

import msgspec
from django.db.models import OuterRef, Q, QuerySet, Subquery

from sandbox.advice.types import Subject
from sandbox.engine.events import Event
from sandbox.engine.records import HOUR
from sandbox.engine.simulation import Simulation
from sandbox.history import past
from sandbox.models import Checkpoint, JournalEntry, Sandbox, Step
from sandbox.picture.stories import Sample, sample
from sandbox.slices import run_to_event
from sandbox.store import journal, line
from sandbox.store.prepared import prepared
from sandbox.store.turns import reading

_MOST_MARKS = 200
_MOST_EVENTS_READ = 200_000
_MOST_SAMPLES, _FEWEST_SAMPLES = 60, 4
_ENOUGH_CHECKPOINTS = 20
_WORK = 100_000  # objects copied for one chart
_HORIZON, _LOOKING_SECONDS = 24 * HOUR, 3
_THINNED = "Earlier time was thinned to save space. History still has every step."


class Tick(msgspec.Struct, frozen=True):
    at: int
    kind: Literal["step", "warning", "ending"]
    text: str


@prepared
def _latest_steps(sandbox_id: str, through: int) -> QuerySet[Any, Any]:
    """The last revision of each, its label, and the time that it left."""
    clock = JournalEntry.objects.filter(sandbox=sandbox_id, revision=OuterRef("last")).values("clock")
    steps = Step.objects.filter(sandbox=sandbox_id, first__lte=through).order_by("-first")
    return steps.values_list("last", "label", Subquery(clock))[:_MOST_MARKS]


def start_and_ticks(sandbox: Sandbox) -> tuple[int, list[Tick]]:
    """What the user did, and the worst of what went wrong in each small stretch of time."""
    surviving = line.of(sandbox)
    start, thinned = past.beginning(surviving)  # a fork also has the events from before it
    width, read = (sandbox.clock - start) // _MOST_MARKS + 1, 0
    worst: dict[int, Event] = {}
    for events in journal.events_backwards(surviving):
        for event in reversed(events):
            rival = worst.get(event.at // width)
            if event.cause.fate or (event.cause.warning and not (rival and rival.cause.fate)):
                worst[event.at // width] = event
        if (read := read + len(events)) > _MOST_EVENTS_READ:
            break
    found = [
        Tick(e.at, "ending" if e.cause.fate else "warning", e.cause.sentence(e.name))
        for e in worst.values()
        if e.at >= start
    ]
    if thinned:
        found.append(Tick(start, "step", _THINNED))
    found += [
        Tick(at, "step", label)
        for last, label, at in reversed(_latest_steps(sandbox.id, sandbox.revision))
        if at >= start and last in surviving
    ]
    return start, sorted(found, key=lambda each: each.at)


def next_event_at(sandbox: Sandbox) -> int | None:
    """None if the next day has none. A search that takes too long gives the time that it got to."""
    sim = past.present(sandbox.id)[1]
    horizon = sim.now + _HORIZON
    found = run_to_event(sim, horizon, lambda _: True, _LOOKING_SECONDS)
    return sim.now if found or sim.now < horizon else None


def usage_over_time(sandbox: Sandbox, subject: Subject) -> list[Sample]:
    """From the sandbox's beginning, and fewer of them in a large cluster."""
    with reading(sandbox.id) as (sandbox, sim):
        last, size = sample(sim.cluster, subject), len(sim.cluster.pods) + len(sim.cluster.resources)
    count = min(max(_WORK // size, _FEWEST_SAMPLES), _MOST_SAMPLES)
    samples, known, sim = [], None, Simulation.load([])
    for point in _points(sandbox, count):
        if not known or known[0] != point.revision:
            known = point.revision, journal.state_at(sandbox.id, point.revision, known)
            sim.catch_up(past.difference(sim.snapshot(), known[1]))
        past.run_on(sim, point)
        samples.append(sample(sim.cluster, subject))
    return [*samples, last]


def _points(sandbox: Sandbox, count: int) -> list[past.Point]:
    """At even intervals. A long history has enough checkpoints, which spare reading what lies between."""
    surviving = line.of(sandbox)
    start, end = past.beginning(surviving).at, sandbox.clock
    checkpoints = Checkpoint.objects.filter(sandbox=sandbox).values("revision")
    wanted = Q(revision__in=checkpoints, clock__gt=start, clock__lt=end)
    stored = dict(surviving.walk(wanted, ("clock",)))
    times = sorted({start + (end - start) * n // count for n in range(count)} - {end})
    points = []
    for at, following in pairwise([*times, end]):
        near = min((revision for revision, clock in stored.items() if at <= clock < following), default=None)
        if near and at > start:
            points.append(past.Point(near))
        elif at == start or len(stored) < _ENOUGH_CHECKPOINTS:
            points.append(past.Point(past.locate(sandbox, now=at).revision, at))
    return points
