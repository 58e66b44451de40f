"""The objects of one kind, with enough of their recent past to page through them and to watch them."""

from collections import deque
from collections.abc import Iterable
from itertools import takewhile
from operator import attrgetter
from typing import NamedTuple

from sandbox.engine.cluster import Cluster
from sandbox.engine.records import Json, Labels, Pod, Resource, Template
from sandbox.engine.render import render_pod, render_resource

CHANGES_KEPT = 20_000
by_key = attrgetter("key")
by_version = attrgetter("version")


class Stored(NamedTuple):
    key: str  # namespace/name
    record: Pod | Resource
    template: Template | None = None  # of a pod

    @staticmethod
    def of(resource: Resource) -> Stored:
        return Stored(f"{resource.namespace}/{resource.name}", resource)

    @staticmethod
    def in_cluster(cluster: Cluster, record: Pod | Resource) -> Stored:
        if isinstance(record, Pod):
            return Stored(record.key, record, cluster.shape(record).template)
        return Stored.of(record)

    @property
    def labels(self) -> Labels:
        holder = self.template or self.record
        assert not isinstance(holder, Pod)
        return holder.labels

    def render(self) -> Json:
        if isinstance(self.record, Resource):
            return render_resource(self.record)
        assert self.template
        return render_pod(self.record, self.template)


class Change(NamedTuple):
    version: int
    key: str
    old: Stored | None
    new: Stored | None


class TooOld(Exception):
    def __init__(self, version: int, oldest: int) -> None:
        super().__init__(f"too old resource version: {version} ({oldest})")


class Collection:
    def __init__(self, version: int, objects: Iterable[Stored] = ()) -> None:
        self.objects = {each.key: each for each in objects}
        self.oldest = self.latest = version
        self._changes: deque[Change] = deque()
        self._listing: tuple[int, list[Stored]] | None = None

    def record(self, change: Change) -> None:
        """Changes come in order of version."""
        _put(self.objects, change.key, change.new)
        self._changes.append(change)
        self.latest, self._listing = change.version, None

    def trim(self) -> None:
        while len(self._changes) > CHANGES_KEPT:
            self.oldest = self._changes.popleft().version

    def since(self, version: int) -> list[Change]:
        if version < self.oldest:
            raise TooOld(version, self.oldest)
        return list(takewhile(lambda change: change.version > version, reversed(self._changes)))[::-1]

    def at(self, version: int) -> list[Stored]:
        """In order of key. The list is kept for the pages that follow, so leave it unchanged."""
        version = min(version, self.latest)
        if not self._listing or self._listing[0] != version:
            objects = dict(self.objects)
            for change in reversed(self.since(version)):
                _put(objects, change.key, change.old)
            self._listing = version, sorted(objects.values(), key=by_key)
        return self._listing[1]


def _put(objects: dict[str, Stored], key: str, stored: Stored | None) -> None:
    if stored:
        objects[key] = stored
    else:
        del objects[key]
