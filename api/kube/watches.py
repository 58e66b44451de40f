"""A watch: the changes to a selection of objects after some resourceVersion, a line of JSON each."""

import asyncio
import time
from collections.abc import AsyncGenerator
from contextlib import suppress

import msgspec

from api.kube.call import Call
from api.kube.following import Follower, following
from api.kube.presenting import Presenter, in_full
from api.kube.selection import Selection
from api.kube.status import failure, unauthorized
from sandbox.engine.errors import ApiError
from sandbox.engine.records import Json
from sandbox.models import Token
from sandbox.slices import stopping
from sandbox.store.collection import Change, TooOld
from sandbox.store.watch_cache import WatchCache
from sandbox.threads import in_thread

LONGEST_SECONDS = 3600
BOOKMARK_EVERY_SECONDS = 60
_LOOK_UP_SECONDS = 0.5  # soon enough to end before a stopping server loses patience
_END_OF_INITIAL_EVENTS = {"annotations": {"k8s.io/initial-events-end": "true"}}


class Watch:
    def __init__(self, call: Call, cache: WatchCache, token: Token) -> None:
        request, self._token = call.request, token
        self._call, self._cache, self._kind = call, cache, call.address.kind.name
        self._selection = Selection(call.address, call.request.query)
        self._bookmarks = request.flag("allowWatchBookmarks")
        self._ends = time.monotonic() + (request.number("timeoutSeconds") or LONGEST_SECONDS)
        asked = request.number("resourceVersion")
        initial = request.flag("sendInitialEvents") if "sendInitialEvents" in request.query else not asked
        self._version = asked if asked and not initial else cache.version
        self._opening = self._present_objects() if initial else b""

    async def lines(self) -> AsyncGenerator[bytes]:
        yield self._opening
        try:
            with following(self._call.sandbox, self._cache, self._token) as follower:
                while self._goes_on(follower):
                    bookmark_at = min(time.monotonic() + BOOKMARK_EVERY_SECONDS, self._ends)
                    while time.monotonic() < bookmark_at and self._goes_on(follower):
                        yield await self._next_changes(follower)
                    if self._bookmarks:
                        yield self._bookmark({})
                if self._token.digest in follower.revoked:
                    yield _line("ERROR", failure(unauthorized()))
        except TooOld as error:
            yield _line("ERROR", failure(ApiError(410, str(error))))

    def _goes_on(self, follower: Follower) -> bool:
        cut_off = stopping.is_set() or follower.task.done() or self._token.digest in follower.revoked
        return time.monotonic() < self._ends and not cut_off

    async def _next_changes(self, follower: Follower) -> bytes:
        self._call, self._cache = self._call._replace(sandbox=follower.sandbox), follower.cache
        latest = self._cache.version
        if self._cache.may_have_changed(self._kind, self._version):
            return await in_thread(self._changes)
        self._version = max(self._version, latest)
        with suppress(TimeoutError):
            async with asyncio.timeout(min(_LOOK_UP_SECONDS, self._ends - time.monotonic())):
                await follower.news.wait()
        return b""

    def _present_objects(self) -> bytes:
        presenter = Presenter(self._call, lasting=True)
        present = filter(self._selection.matches, self._cache.listed(self._kind, self._version))
        lines = [_line("ADDED", presenter.one(in_full(each))) for each in present]
        if self._call.request.flag("sendInitialEvents"):
            lines.append(self._bookmark(_END_OF_INITIAL_EVENTS))
        return b"".join(lines)

    def _changes(self) -> bytes:
        presenter = Presenter(self._call, lasting=True)
        changes, reached = self._cache.changes(self._kind, self._version)
        lines = [self._line_for(change, presenter) for change in changes]
        self._version = reached
        return b"".join(lines)

    def _line_for(self, change: Change, presenter: Presenter) -> bytes:
        """To the client, an object that enters or leaves its selection is added or deleted."""
        old, new = (each if each and self._selection.matches(each) else None for each in change[2:])
        if new:
            return _line("MODIFIED" if old else "ADDED", presenter.one(in_full(new)))
        if old:
            last = in_full(old)
            last["metadata"]["resourceVersion"] = str(change.version)
            return _line("DELETED", presenter.one(last))
        return b""

    def _bookmark(self, metadata: Json) -> bytes:
        mark = Presenter(self._call, lasting=True).bookmark(
            {"resourceVersion": str(self._version)} | metadata
        )
        return _line("BOOKMARK", mark)


def _line(what: str, item: Json) -> bytes:
    return msgspec.json.encode({"type": what, "object": item}) + b"\n"
