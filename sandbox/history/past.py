"""Reading a sandbox as it was. Nothing here changes it."""

import time
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet
from msgspec.structs import replace

from sandbox.engine.actions import Until
from sandbox.engine.simulation import Simulation
from sandbox.engine.state import Changes
from sandbox.formats.errors import InputError
from sandbox.models import JournalEntry, Sandbox
from sandbox.store import anchor, journal, line
from sandbox.store.prepared import prepared
from sandbox.store.turns import reading


class Point(NamedTuple):
    """A stored revision, and a later time to run it to if the moment lies between two revisions."""

    revision: int
    then_until: int | None = None


class Beginning(NamedTuple):
    """From when any time can be visited: since it was created or forked, or where thinned history ends."""

    at: int
    thinned: bool


def locate(sandbox: Sandbox, revision: int | None = None, now: int | None = None) -> Point:
    """By revision, by simulated time on the surviving line, or with neither the present."""
    if revision is not None and now is not None:
        raise InputError("give `revision` or `now`, not both")
    if now is not None:
        return _at_time(sandbox, now)
    if revision is not None and not 1 <= revision <= sandbox.revision:
        raise InputError(f"this sandbox has revisions 1 to {sandbox.revision}", field="revision")
    if revision and not JournalEntry.objects.filter(sandbox=sandbox, revision=revision).exists():
        raise journal.Thinned(revision)
    return Point(revision or sandbox.revision)


def load(sandbox: Sandbox, point: Point) -> Simulation:
    """An engine of the caller's own. The events of running on from the revision are still in it."""
    sim = at_revision(sandbox, point.revision)
    run_on(sim, point)
    return sim


def at_revision(sandbox: Sandbox, revision: int) -> Simulation:
    if revision == sandbox.revision:
        latest, sim = present(sandbox.id)
        if latest == revision:
            return sim
    return journal.load(sandbox.id, revision)


def run_on(sim: Simulation, point: Point) -> None:
    if point.then_until is not None:
        sim.run(Until(point.then_until))


def present(sandbox_id: str) -> tuple[int, Simulation]:
    """The latest revision and a fork of it. Writers wait only while its rows are copied."""
    with reading(sandbox_id) as (sandbox, sim):
        snapshot = sim.snapshot()
    return sandbox.revision, Simulation.load([snapshot])


def beginning(surviving: line.Line) -> Beginning:
    for _, clock in surviving.walk(Q(follows__isnull=False), ("clock",)):
        return Beginning(clock, thinned=True)
    clocks = _first_clock(surviving.sandbox_id)  # none if it has just been deleted
    return Beginning(clocks[0][0] if clocks else 0, thinned=False)


@prepared
def _first_clock(sandbox_id: str) -> QuerySet[Any, Any]:
    return JournalEntry.objects.filter(sandbox=sandbox_id, revision=1).values_list("clock")


def _at_time(sandbox: Sandbox, now: int) -> Point:
    surviving, latest = line.of(sandbox), anchor.present(sandbox, time.time())
    earliest, thinned = beginning(surviving)
    if not earliest <= now <= latest:
        fault = f"this sandbox's history runs from {earliest} to {latest} milliseconds"
        if now < earliest and thinned:
            fault += "; what came before was thinned to save space, so give a `revision` that history lists"
        raise InputError(fault, field="now")
    revision, clock = next(surviving.walk(Q(clock__lte=now), ("clock",)))
    return Point(revision, now if clock < now else None)


def difference(old: Changes, new: Changes) -> Changes:
    """Ordinary changes, so that the object rows and other processes' engines follow as they always do."""
    tables = [name for name in new.__struct_fields__ if name != "counters"]
    return replace(new, **{name: _changed_rows(getattr(old, name), getattr(new, name)) for name in tables})


def _changed_rows(old: dict[Any, Any], new: dict[Any, Any]) -> dict[Any, Any]:
    removed = {key: None for key in old if key not in new}
    return removed | {key: row for key, row in new.items() if old.get(key) != row}
