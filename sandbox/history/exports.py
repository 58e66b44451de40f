"""A sandbox as a file: the steps that replay to its present, or its objects as manifests."""

from itertools import batched

import msgspec
from django.db.models import Q

from sandbox.advice.exporting import as_manifests
from sandbox.engine.actions import Renumber
from sandbox.engine.codec import FORMAT, decode_action, encode
from sandbox.engine.records import Json
from sandbox.formats.writing import Mark, scenario_for
from sandbox.formats.yaml_out import to_yaml
from sandbox.history import past
from sandbox.models import JournalEntry, Prehistory, Sandbox
from sandbox.store import line
from sandbox.store.journal import readable

Marks = list[tuple[int, int, bool, bytes | None]]
"""As `Mark`s, with their actions encoded. The first is where the first sandbox of the family began."""


def scenario_text(sandbox: Sandbox) -> str:
    return to_yaml(scenario_of(sandbox))


def scenario_of(sandbox: Sandbox) -> Json:
    start, *marks = (
        Mark(now, turns, busy, decode_action(action) if action else None)
        for now, turns, busy, action in marks_of(sandbox, sandbox.revision)
    )
    return scenario_for(sandbox.title, sandbox.seed, start, marks)


def manifests_text(sandbox: Sandbox) -> str:
    return "---\n".join(map(to_yaml, as_manifests(past.present(sandbox.id)[1].cluster)))


def marks_of(sandbox: Sandbox, revision: int) -> Marks:
    """The actions that led to a revision, each with how far the cluster had run, and then the end."""
    acting = Q(action__isnull=False) | Q(restores__isnull=False)
    columns = ("format", "action", "restores", "version")
    entries = list(line.up_to(sandbox.id, revision).walk(acting, columns))[::-1]
    before = [restores or number - 1 for number, _, _, restores, _ in entries]
    rows = JournalEntry.objects.filter(sandbox=sandbox).values_list("revision", "clock", "turns", "busy")
    reached = {
        number: (clock, turns, busy)
        for wanted in batched({1, revision, *before}, line.REVISIONS_PER_QUERY, strict=False)
        for number, clock, turns, busy in rows.filter(revision__in=wanted)
    }
    earlier = Prehistory.objects.filter(sandbox=sandbox).first()
    marks: Marks = [(*reached[1], None)]
    if earlier:
        marks = msgspec.msgpack.decode(readable(earlier.format, earlier.marks), type=Marks)
    for (_, stored_format, action, restores, version), previous in zip(entries, before, strict=True):
        marks.append(
            (*reached[previous], encode(Renumber(version)) if restores else readable(stored_format, action))
        )
    return [*marks, (*reached[revision], None)]


def prehistory_for(copy: Sandbox, source: Sandbox, revision: int) -> Prehistory:
    """A fork keeps its own, since its source may be deleted."""
    return Prehistory(sandbox=copy, format=FORMAT, marks=encode(marks_of(source, revision)[:-1]))
