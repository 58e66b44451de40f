"""History as a list: the user's steps, and between them the stretches in which the cluster ran."""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec
from django.db.models import QuerySet

from sandbox.engine.objects.durations import format_duration
from sandbox.engine.records import SECOND
from sandbox.models import JournalEntry, Sandbox, Step
from sandbox.store import line


class Moment(msgspec.Struct, frozen=True):
    """`revision` and `now` are as it left the sandbox. `undone` means that a rewind has left it behind."""

    revision: int
    now: int
    label: str
    undone: bool


class _Standing(NamedTuple):
    clock: int
    version: int


def steps_of(sandbox: Sandbox) -> QuerySet[Step]:
    """Latest first, and without any that were taken since `sandbox` was read."""
    return Step.objects.filter(sandbox=sandbox, first__lte=sandbox.revision).order_by("-first")


def page(sandbox: Sandbox, limit: int, before: int | None = None) -> tuple[list[Moment], int | None]:
    """Up to `limit` moments, latest first, and the revision to go on from if there are more."""
    before = min(before or sandbox.revision + 1, sandbox.revision + 1)
    steps = steps_of(sandbox)
    following = steps.filter(first__gte=before).last()
    end = following.first - 1 if following else sandbox.revision
    earlier = list(steps.filter(first__lt=before)[: limit + 2])
    found = [moment for moment in _moments(sandbox, earlier, end) if moment.revision < before]
    return found[:limit], found[limit - 1].revision if len(found) > limit else None


def _moments(sandbox: Sandbox, steps: list[Step], end: int) -> Iterator[Moment]:
    """`end` is the last revision before whichever step follows these."""
    ends = [end, *(step.first - 1 for step in steps)]
    entries = JournalEntry.objects.filter(
        sandbox=sandbox, revision__in={*ends, *(step.last for step in steps)}
    ).values_list("revision", "clock", "version")
    standing = {revision: _Standing(clock, version) for revision, clock, version in entries}
    surviving = line.of(sandbox)
    merges = list(line.merges(sandbox.id, ends[-1], end).values_list("revision", flat=True))

    def moment(revision: int, label: str) -> Moment:
        return Moment(revision, standing[revision].clock, label, undone=revision not in surviving)

    for step, last in zip(steps, ends, strict=False):
        if standing[last] != standing[step.last]:
            label = _ran_for(standing[last].clock - standing[step.last].clock)
            thinned = any(step.last < revision <= last for revision in merges)
            yield moment(last, f"{label} (thinned to save space)" if thinned else label)
        yield moment(step.last, step.label)


def _ran_for(milliseconds: int) -> str:
    return f"Ran for {format_duration(milliseconds)}" if milliseconds >= SECOND else "Ran for a moment"
