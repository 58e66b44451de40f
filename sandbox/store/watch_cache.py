"""What the Kubernetes API reads: a sandbox's objects, followed from its journal.

Like the API server's watch cache, it is shared by all of a process's lists and watches, and never
waits for a writer.
"""

import threading
from functools import lru_cache
from heapq import merge
from itertools import count

from django.db.models import Max, Q

from sandbox.engine.records import Pod, Resource, Template
from sandbox.engine.state import Changes
from sandbox.models import JournalEntry, Sandbox
from sandbox.store import journal
from sandbox.store.collection import Change, Collection, Stored, by_key, by_version
from sandbox.store.event_log import EventLog

REVISIONS_REPLAYED = 200  # how far back a watch can start when a cache is new
MOST_CACHES = 64

Rows = dict[tuple[str, str], Stored | None]
"""By kind and key."""


class WatchCache:
    def __init__(self, sandbox_id: str) -> None:
        self.version = 0
        self._sandbox_id = sandbox_id
        self._lock = threading.Lock()
        self._revision = self._clock = self._first_version = 0
        self._templates: dict[int, Template] = {}
        self._kinds: dict[str, Collection] = {}
        self._events: EventLog | None = None

    def get(self, kind: str, key: str) -> Stored | None:
        with self._lock:
            return next((each.objects[key] for each in self._collections(kind) if key in each.objects), None)

    def listed(self, kind: str, version: int) -> list[Stored]:
        """As they were at that version, in order of key. Raises TooOld."""
        with self._lock:
            listings = [each.at(version) for each in self._collections(kind)]
        return listings[0] if len(listings) == 1 else list(merge(*listings, key=by_key))

    def changes(self, kind: str, after: int) -> tuple[list[Change], int]:
        """Those after a version, and the version that they lead up to. Raises TooOld."""
        with self._lock:
            found = [each.since(after) for each in self._collections(kind)]
            return list(merge(*found, key=by_version)), max(self.version, after)

    def may_have_changed(self, kind: str, after: int) -> bool:
        """Takes no lock, so the event loop can ask."""
        collection = self._kinds.get(kind)
        return after < (collection.latest if collection and kind != "Event" else self.version)

    def custom_samples(self) -> list[Resource]:
        """An object of each custom kind that has any."""
        with self._lock:
            custom = [each for kind, each in self._kinds.items() if "." in kind and each.objects]
            records = [next(iter(each.objects.values())).record for each in custom]
        return [record for record in records if isinstance(record, Resource)]

    def catch_up(self, sandbox: Sandbox) -> None:
        with self._lock:
            if sandbox.revision <= self._revision:
                return
            if start := self._fresh_start(sandbox.revision):
                self._load(start)
            batches = journal.changes_between(sandbox.id, self._revision, sandbox.revision)
            for collection in self._kinds.values():
                collection.trim()
            for changes in batches:
                self._follow(changes)
            self._revision, self._clock = sandbox.revision, sandbox.clock

    def _fresh_start(self, revision: int) -> int | None:
        """The revision to begin again from, if this cache is new or far behind, or history has a break."""
        if self._revision and revision - self._revision <= 10 * REVISIONS_REPLAYED:
            after, start = self._revision, None
        else:
            after = start = max(1, revision - REVISIONS_REPLAYED)
        entries = JournalEntry.objects.filter(sandbox=self._sandbox_id, revision__range=(after + 1, revision))
        breaks = entries.filter(Q(restores__isnull=False) | Q(follows__isnull=False))
        latest: int | None = breaks.aggregate(last=Max("revision"))["last"]
        return latest or start

    def _load(self, revision: int) -> None:
        state = journal.state_at(self._sandbox_id, revision)
        self._templates = {}
        by_kind: dict[str, list[Stored]] = {}
        for (kind, _), stored in self._rows(state).items():
            assert stored
            by_kind.setdefault(kind, []).append(stored)
        self._revision, self._events = revision, None
        self.version = self._first_version = state.counters.version
        self._kinds = {kind: Collection(self.version, objects) for kind, objects in by_kind.items()}

    def _rows(self, changes: Changes) -> Rows:
        self._templates |= {key: template for key, template in changes.templates.items() if template}
        rows: Rows = {("Pod", key): self._stored(pod) for key, pod in changes.pods.items()}
        for full_key, resource in changes.resources.items():
            kind, _, key = full_key.partition("/")
            rows[kind, key] = Stored(key, resource) if resource else None
        for template_id, template in changes.templates.items():
            if not template:
                self._templates.pop(template_id, None)
        return rows

    def _stored(self, pod: Pod | None) -> Stored | None:
        return Stored(pod.key, pod, self._templates[pod.template]) if pod else None

    def _follow(self, changes: Changes) -> None:
        puts, removals = [], []
        for (kind, key), new in self._rows(changes).items():
            old = self._collection(kind).objects.get(key)
            if old and not (new and new.record.serial == old.record.serial):
                # One whose name is taken over must go before its successor comes.
                removals.append((new.record.version if new else changes.counters.version, kind, key, old))
                old = None
            if new:
                puts.append((kind, Change(new.record.version, key, old, new)))
        # A removal used up a version but left no row to hold it, so it gets one that no row has.
        taken = {change.version for _, change in puts}
        spare = (version for version in count(self.version + 1) if version not in taken)
        puts += [(kind, Change(next(spare), key, old, None)) for _, kind, key, old in sorted(removals)]
        for kind, change in sorted(puts, key=lambda put: put[1].version):
            self._kinds[kind].record(change)
        self.version = changes.counters.version

    def _collection(self, kind: str) -> Collection:
        if kind not in self._kinds:
            self._kinds[kind] = Collection(self._first_version)
        return self._kinds[kind]

    def _collections(self, kind: str) -> list[Collection]:
        if kind != "Event":
            return [self._collection(kind)]
        # Wording the engine's events is costly, so it waits until someone asks for them.
        self._events = self._events or EventLog(self._sandbox_id, self._subject)
        return [self._collection(kind), self._events.up_to(self._revision, self.version, self._clock)]

    def _subject(self, kind: str, key: str) -> Pod | Resource | None:
        stored = self._collection(kind).objects.get(key)
        return stored.record if stored else None


@lru_cache(MOST_CACHES)
def _slot_for(sandbox_id: str) -> list[WatchCache]:
    return [WatchCache(sandbox_id)]


def forget(sandbox_id: str) -> None:
    _slot_for(sandbox_id)[0] = WatchCache(sandbox_id)


def cache_of(sandbox: Sandbox) -> WatchCache:
    """At `sandbox.revision` or later."""
    cache = _slot_for(sandbox.id)[0]
    cache.catch_up(sandbox)
    return cache
