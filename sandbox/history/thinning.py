"""The bound on history. Past it, the oldest stretches in which only time passed become one entry each.

What a user did stays, with the moment before it. The work goes from one checkpoint to the next, so a round
costs about as much as loading an engine, and it holds the sandbox's lock only to store its result.
"""

import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from itertools import batched
from typing import Any

from django.db import connection, transaction
from django.db.models import Count, Sum
from django.db.models.functions import Length
from msgspec.structs import replace

from sandbox.engine.codec import decode_changes, decode_events, encode
from sandbox.engine.events import Event
from sandbox.engine.state import Batch, Changes
from sandbox.models import Checkpoint, JournalEntry, Sandbox, Step
from sandbox.store import journal, line
from sandbox.store.turns import locked

FULL_BYTES = 256 * 2**20  # of each sandbox's latest history, before compression, that are kept whole
FULL_CHECKPOINTS = 2  # or back to this many checkpoints, if that is more
EVENTS_KEPT = 100  # the last of each merged stretch
REST_SECONDS = 2.0

_TABLES = [name for name in Batch.__struct_fields__ if name != "counters"]

log = logging.getLogger(__name__)


@contextmanager
def in_background() -> Iterator[None]:
    """A thread of its own, so that it takes none from runs and playback."""
    done = threading.Event()
    thread = threading.Thread(target=_keep_thinning, args=(done,), name="thinning", daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _keep_thinning(done: threading.Event) -> None:
    thinned = False
    while not done.wait(0 if thinned else REST_SECONDS):
        thinned = False
        with _logging_failure():
            for sandbox_id in overgrown():
                with _logging_failure():
                    thinned |= not done.is_set() and thin_oldest(sandbox_id)
    connection.close()


@contextmanager
def _logging_failure() -> Iterator[None]:
    try:
        yield
    except Exception:
        log.exception("Thinning history failed, and will be tried again")
        connection.close()


def overgrown() -> list[str]:
    whole = Checkpoint.objects.filter(weight__gt=0).values("sandbox")
    totals = whole.annotate(bytes=Sum("weight"), checkpoints=Count("weight"))
    over = totals.filter(bytes__gt=FULL_BYTES, checkpoints__gt=FULL_CHECKPOINTS)
    return list(over.values_list("sandbox", flat=True))


def thin_oldest(sandbox_id: str) -> bool:
    """Thin up to the oldest checkpoint not yet reached. False if someone else got in the way."""
    checkpoints = Checkpoint.objects.filter(sandbox=sandbox_id).order_by("revision")
    entries = JournalEntry.objects.filter(sandbox=sandbox_id).order_by("revision")
    end = checkpoints.filter(weight__gt=0).values_list("revision", flat=True).first()
    if end is None:
        return False
    # The last round's closing entry is merged again, or else endless playback would leave one a round.
    reached = checkpoints.filter(revision__lt=end).values_list("revision", flat=True).last() or 1
    start = entries.filter(revision__lt=reached).values_list("revision", flat=True).last() or 1
    spare = _is_spare(sandbox_id, reached)
    needed = _needed(sandbox_id, start, end)
    kept = needed | ({end} if spare else {reached, end})
    try:
        state = journal.state_at(sandbox_id, start)
    except journal.Thinned:
        return False
    merges, replaced = _merges(state, list(entries.filter(revision__range=(start + 1, end))), kept)
    with locked(sandbox_id), transaction.atomic():
        if _needed(sandbox_id, start, end) != needed:
            return False
        if not checkpoints.filter(revision=end, weight__gt=0).update(weight=0):
            return False
        for revisions in batched(replaced, line.REVISIONS_PER_QUERY, strict=False):
            entries.filter(revision__in=revisions).delete()
        JournalEntry.objects.bulk_create(merges)
        if spare:
            checkpoints.filter(revision=reached).delete()
    return True


def _is_spare(sandbox_id: str, revision: int) -> bool:
    """A checkpoint stays only if it is smaller than the entries that it saves replaying."""
    checkpoints = Checkpoint.objects.filter(sandbox=sandbox_id).order_by("revision")
    size = checkpoints.filter(revision=revision).values_list(Length("state"), flat=True).first()
    previous = checkpoints.filter(revision__lt=revision).values_list("revision", flat=True).last() or 1
    between = JournalEntry.objects.filter(sandbox=sandbox_id, revision__gt=previous, revision__lt=revision)
    return size is None or size > between.aggregate(size=Sum(Length("changes"), default=0))["size"]


def _needed(sandbox_id: str, start: int, end: int) -> set[int]:
    """Each step and action with the moment before it, and what was gone back to or forked from."""
    steps = Step.objects.filter(sandbox=sandbox_id, first__lte=end + 1, last__gte=start)
    needed = {
        each for first, last in steps.values_list("first", "last") for each in range(first - 1, last + 1)
    }
    entries = JournalEntry.objects.filter(sandbox=sandbox_id)
    # A client's writes of statuses, Leases and Events are no steps, but a replay needs them.
    acting = entries.filter(action__isnull=False, revision__range=(start, end + 1))
    needed |= {each for last in acting.values_list("revision", flat=True) for each in (last - 1, last)}
    rewinds = entries.filter(restores__isnull=False, restores__range=(start, end))
    forks = Sandbox.objects.filter(parent=sandbox_id, parent_revision__range=(start, end))
    return needed.union(
        filter(None, rewinds.values_list("restores", flat=True)),
        forks.values_list("parent_revision", flat=True),
    )


def _merges(
    state: Changes, entries: Sequence[JournalEntry], kept: set[int]
) -> tuple[list[JournalEntry], list[int]]:
    """The merged entries, and the revisions that they replace. `state` is the one before `entries`."""
    merges, replaced, stretch = [], [], []
    for entry in entries:
        stretch.append(entry)
        if entry.revision not in kept:
            continue
        changes = _advance(state, stretch)
        if len(stretch) > 1:
            merge, events = copy(entry), _last_events(stretch)
            merge.follows = stretch[0].follows or stretch[0].revision - 1
            merge.changes = journal.packed(encode(changes))
            merge.events = journal.packed(encode(events)) if events else None
            merges.append(merge)
            replaced += [each.revision for each in stretch]
        stretch = []
    return merges, replaced


def _advance(state: Changes, stretch: Sequence[JournalEntry]) -> Changes:
    """Move `state` on, and return the changes in one. A row that came and went leaves no trace."""
    tables: dict[str, dict[Any, Any]] = {name: {} for name in _TABLES}
    for entry in stretch:
        changes = decode_changes(journal.readable(entry.format, entry.changes))
        for name, rows in tables.items():
            rows.update(getattr(changes, name))
    for name, rows in tables.items():
        before = getattr(state, name)
        tables[name] = {key: row for key, row in rows.items() if (row, before.get(key)) != (None, None)}
        before.update(tables[name])
    return replace(changes, **tables)


def _last_events(stretch: Sequence[JournalEntry]) -> list[Event]:
    events: list[Event] = []
    for entry in reversed(stretch):
        if entry.events and len(events) < EVENTS_KEPT:
            events[:0] = decode_events(journal.readable(entry.format, entry.events))
    return events[-EVENTS_KEPT:]
