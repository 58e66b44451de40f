"""The engine's events as Event objects, which are merged when they repeat and expire after an hour."""

from collections.abc import Callable, Iterator

from sandbox.engine.apiserver.events import EVENT_LIFETIME
from sandbox.engine.codec import decode_events
from sandbox.engine.events import Event
from sandbox.engine.identity import digest, uid_of
from sandbox.engine.objects.durations import time_of, timestamp
from sandbox.engine.objects.kinds import resource_key
from sandbox.engine.records import Json, Pod, Resource
from sandbox.engine.render import render_events
from sandbox.models import JournalEntry
from sandbox.store import journal
from sandbox.store.collection import Change, Collection, Stored


class EventLog:
    def __init__(self, sandbox_id: str, subject: Callable[[str, str], Pod | Resource | None]) -> None:
        self._sandbox_id, self._subject = sandbox_id, subject
        self._revision = 0
        self._collection = Collection(0)
        self._earliest = ""  # no event was last seen before this

    def up_to(self, revision: int, version: int, now: int) -> Collection:
        if not self._revision:
            live = journal.live_events(self._sandbox_id, revision, now)
            self._collection = Collection(version, list(self._objects(live, version)))
        elif revision > self._revision:
            self._collection.trim()
            self._follow(revision, now)
            self._expire(version, now)
        self._revision = revision
        return self._collection

    def _follow(self, revision: int, now: int) -> None:
        entries = JournalEntry.objects.filter(
            sandbox=self._sandbox_id,
            revision__range=(self._revision + 1, revision),
            clock__gte=now - EVENT_LIFETIME,
        )
        rows = entries.order_by("-revision").values_list("version", "format", "events")
        batches, room = [], journal.MOST_LIVE_EVENTS
        for version, stored_format, encoded in rows:
            if encoded and room:
                batches.append((version, decode_events(journal.readable(stored_format, encoded))[-room:]))
                room -= len(batches[-1][1])
        for version, events in reversed(batches):
            for new in self._objects(events, version):
                self._collection.record(Change(version, new.key, self._collection.objects.get(new.key), new))

    def _expire(self, version: int, now: int) -> None:
        oldest = timestamp(now - EVENT_LIFETIME)
        if oldest <= self._earliest:
            return
        self._earliest = timestamp(now)
        for key, stored in list(self._collection.objects.items()):
            if (last := _body(stored)["lastTimestamp"]) < oldest:
                self._collection.record(Change(version, key, stored, None))
            else:
                self._earliest = min(self._earliest, last)

    def _objects(self, events: list[Event], version: int) -> Iterator[Stored]:
        for body in render_events(events):
            api_version, kind, metadata = body.pop("apiVersion"), body.pop("kind"), body.pop("metadata")
            namespace, name = metadata["namespace"], metadata["name"]
            self._add_uid(body)
            self._add_earlier(body, f"{namespace}/{name}")
            key, created = resource_key(kind, namespace, name), time_of(body["firstTimestamp"])
            identity = (key, api_version, kind, namespace, name, uid_of(digest(key)))
            yield Stored.of(Resource(*identity, created, 0, body, {}, {}, {}, version=version))

    def _add_uid(self, body: Json) -> None:
        """`kubectl describe` finds events by it. An earlier bearer of the name does not get it."""
        about = body["involvedObject"]
        subject = self._subject(about["kind"], f"{about.get('namespace', '')}/{about['name']}")
        if subject and timestamp(subject.created) <= body["lastTimestamp"]:
            about["uid"] = subject.uid

    def _add_earlier(self, body: Json, key: str) -> None:
        stored = self._collection.objects.get(key)
        if stored and (earlier := _body(stored))["involvedObject"] == body["involvedObject"]:
            body["count"] += earlier["count"]
            body["firstTimestamp"] = earlier["firstTimestamp"]


def _body(stored: Stored) -> Json:
    assert isinstance(stored.record, Resource)
    return stored.record.body
