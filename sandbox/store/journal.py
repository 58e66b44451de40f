"""The past: a journal of changes and events, with checkpoints to bound a replay."""

from collections.abc import Callable, Iterator
from compression import zstd
from itertools import chain, islice
from typing import Any

import msgspec
from django.db.models import Q, QuerySet

from sandbox.advice.attempts import Attempt, exists, outstanding, subject_in
from sandbox.engine.apiserver.events import EVENT_LIFETIME
from sandbox.engine.codec import (
    FORMAT,
    decode_action,
    decode_changes,
    decode_events,
    encode,
)
from sandbox.engine.events import Event
from sandbox.engine.records import Json
from sandbox.engine.simulation import Simulation
from sandbox.engine.state import Changes, merged
from sandbox.formats.errors import InputError
from sandbox.models import Checkpoint, JournalEntry, Sandbox
from sandbox.picture import feed
from sandbox.picture.types import FeedItem
from sandbox.store import line
from sandbox.store.line import Line
from sandbox.store.prepared import prepared
from sandbox.store.rows import Writes

CHECKPOINT_FLOOR = 4 * 2**20  # a shorter journal replays too quickly to be worth a checkpoint
ENTRY_OVERHEAD = 2048  # replaying an entry costs about as much as this many more bytes
MOST_LIVE_EVENTS = 50_000  # as objects, the events of 150,000 new pods would take gigabytes
RECENT_ACTIONS = 200  # a refusal is forgotten this many actions later
PACKED_FROM = 2**10  # bytes
_POD_BYTES, _OBJECT_BYTES = 160, 900  # typical
LONGEST_REPLAY = 2.5  # times the size of the state
_EVENTFUL = Q(events__isnull=False)
_PACKED = b"\x28\xb5\x2f\xfd"  # how a Zstandard frame starts, and no MessagePack list or map


class UnknownFormat(Exception):
    def __init__(self, found: int) -> None:
        super().__init__(
            f"This sandbox is stored in format {found}, and this version of kubesandbox reads format "
            f"{FORMAT}. Open it with the version that wrote it."
        )


class Thinned(InputError):
    def __init__(self, revision: int) -> None:
        super().__init__(
            f"revision {revision} held only the passing of time, and was thinned out to save space; "
            "the history lists the moments that are kept",
            field="revision",
        )


def append(
    sandbox: Sandbox, writes: Writes, sim: Simulation, changes: Changes, events: list[Event], origin: Json
) -> None:
    """Move `sandbox` on by a revision, and add the rows that record it to `writes`.

    `origin` is the entry's columns that say where the revision came from.
    """
    sandbox.revision += 1
    sandbox.clock, sandbox.version = sim.now, changes.counters.version
    stamp = {"revision": sandbox.revision, "format": FORMAT}
    encoded, packed_events = encode(changes), packed(encode(events)) if events else None
    writes.add(
        JournalEntry,
        **stamp,
        **origin,
        clock=sim.now,
        version=sandbox.version,
        turns=changes.counters.turns,
        busy=(due := sim.next_due()) is not None and due <= sim.now,
        changes=packed(encoded),
        events=packed_events,
    )
    sandbox.journal_bytes += len(encoded) + len(packed_events or b"") + ENTRY_OVERHEAD
    if sandbox.revision > 1 and _checkpoint_pays(sandbox, sim):
        state = encode(sim.snapshot())
        writes.add(Checkpoint, **stamp, weight=sandbox.journal_bytes + len(state), state=packed(state))
        sandbox.checkpoint_bytes, sandbox.journal_bytes = len(state), 0


def _checkpoint_pays(sandbox: Sandbox, sim: Simulation) -> bool:
    """While a cluster fills, its journal is little more than its state, which is not worth writing again."""
    cluster, last, since = sim.cluster, sandbox.checkpoint_bytes, sandbox.journal_bytes
    state = len(cluster.pods) * _POD_BYTES + (len(cluster.resources) + len(cluster.groups)) * _OBJECT_BYTES
    return since > max(last, CHECKPOINT_FLOOR) and last + since > LONGEST_REPLAY * state


def packed(data: bytes) -> bytes:
    """Pods repeat each other, so compressing them takes less time than writing them out."""
    return zstd.compress(data, level=1) if len(data) >= PACKED_FROM else data


def load(sandbox_id: str, revision: int) -> Simulation:
    return Simulation.load([state_at(sandbox_id, revision)])


def state_at(sandbox_id: str, revision: int, known: tuple[int, Changes] | None = None) -> Changes:
    """A snapshot, for less than it costs to index one. `known` is that of an earlier revision."""
    if (
        known
        and not Checkpoint.objects.filter(
            sandbox=sandbox_id, revision__range=(known[0] + 1, revision)
        ).exists()
    ):
        return merged(chain([known[1]], _each_between(sandbox_id, known[0], revision)))
    return merged(_since_checkpoint(sandbox_id, revision))


def _since_checkpoint(sandbox_id: str, revision: int) -> Iterator[Changes]:
    earlier = Checkpoint.objects.filter(sandbox=sandbox_id, revision__lte=revision)
    checkpoint = earlier.order_by("-revision").first()
    # Fetched before the slow part, which leaves thinning next to no time to get in between.
    later = _each_between(sandbox_id, checkpoint.revision if checkpoint else 0, revision)
    if checkpoint:
        yield decode_changes(readable(checkpoint.format, checkpoint.state))
    yield from later


def changes_between(sandbox_id: str, after: int, through: int) -> list[Changes]:
    """Raises Thinned if either revision is no longer kept."""
    return list(_each_between(sandbox_id, after, through))


@prepared
def _stored_changes(sandbox_id: str, after: int, through: int) -> QuerySet[Any, Any]:
    entries = JournalEntry.objects.filter(sandbox=sandbox_id, revision__gt=after, revision__lte=through)
    return entries.order_by("revision").values_list("revision", "follows", "format", "changes")


def _each_between(sandbox_id: str, after: int, through: int) -> Iterator[Changes]:
    """Decoded one at a time, so that rows which later entries replace need not all be in memory."""
    rows = _stored_changes(sandbox_id, after, through)
    if rows and rows[0][1] not in (None, after):
        raise Thinned(after)
    if (rows[-1][0] if rows else after) < through:
        raise Thinned(through)
    return (decode_changes(readable(stored_format, changes)) for _, _, stored_format, changes in rows)


def live_events(sandbox_id: str, revision: int, now: int) -> list[Event]:
    """The events that an API server would still hold, oldest first."""
    oldest = now - EVENT_LIFETIME
    batches, count = [], 0
    for clock, encoded in _event_batches(line.up_to(sandbox_id, revision)):
        if clock < oldest or count >= MOST_LIVE_EVENTS:
            break
        batches.append(decode_events(encoded))
        count += len(batches[-1])
    return [event for batch in reversed(batches) for event in batch if event.at >= oldest][-MOST_LIVE_EVENTS:]


def latest_feed(
    along: Line, limit: int, *, wanted: Callable[[Event], bool] | None = None, mentioning: str = ""
) -> list[FeedItem]:
    """The last `limit` items, oldest first."""
    items: list[FeedItem] = []
    for _, encoded in _event_batches(along):
        if mentioning.encode() not in encoded:
            continue
        events = list(filter(wanted, decode_events(encoded)))
        # Wording is the costly part, so take only as much of the tail as is needed.
        for end in range(len(events), 0, -limit):
            items[:0] = feed(events[max(0, end - limit) : end])
            if len(items) >= limit:
                return items[-limit:]
    return items


def events_backwards(along: Line) -> Iterator[list[Event]]:
    """Each revision's, latest first."""
    return (decode_events(encoded) for _, encoded in _event_batches(along))


def refused_manifests(sandbox_id: str, revision: int, sim: Simulation) -> list[Json]:
    """What recent actions were refused and `sim`, the engine at `revision`, still lacks."""
    refusing = line.up_to(sandbox_id, revision).walk(Q(refused__isnull=False))
    revisions = [row[0] for row in islice(refusing, RECENT_ACTIONS)]
    if not revisions:
        return []
    columns, tried = ("format", "action", "refused"), Q(action__isnull=False) | Q(refused__isnull=False)
    recent = islice(line.up_to(sandbox_id, revision, revisions[-1] - 1).walk(tried, columns), RECENT_ACTIONS)
    refused = outstanding(_attempt(*row[1:]) for row in reversed(list(recent)))
    return [manifest for manifest in refused if not exists(sim, subject_in(manifest))]


def _attempt(stored_format: int, action: bytes | None, refused: bytes | None) -> Attempt:
    return Attempt(
        decode_action(readable(stored_format, action)) if action else None,
        msgspec.msgpack.decode(readable(stored_format, refused)) if refused else (),
    )


def _event_batches(along: Line) -> Iterator[tuple[int, bytes]]:
    """The clock and encoded events of each entry, latest first."""
    for _, clock, stored_format, events in along.walk(_EVENTFUL, ("clock", "format", "events")):
        yield clock, readable(stored_format, events)


def readable(stored_format: int, data: bytes | memoryview) -> bytes:
    if stored_format != FORMAT:
        raise UnknownFormat(stored_format)
    stored = bytes(data)
    return zstd.decompress(stored) if stored.startswith(_PACKED) else stored
