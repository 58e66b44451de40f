"""A process's streams on one sandbox share a subscription to its hints, and each look at it."""

import asyncio
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from typing import Any
from weakref import WeakValueDictionary

from channels.layers import channel_layers
from django.db.models import QuerySet

from api.watcher import Scene, Shown, Update, View, Watcher
from sandbox.models import Sandbox, Token
from sandbox.playback import SEEN_EVERY_SECONDS
from sandbox.store import hints
from sandbox.store.prepared import prepared
from sandbox.threads import in_own_thread
from sandbox.turnstile import in_turn

LEAST_GAP_SECONDS = 0.05
RETRY_SECONDS = 1

log = logging.getLogger(__name__)


class Dismissal(Exception):
    """Why a viewer gets no more messages."""


class Revoked(Dismissal):
    """Its token is gone, perhaps with the whole sandbox."""


class Viewer:
    """One stream. It is sent nothing while busy with its last message, and then all that it missed as one."""

    def __init__(self, token: Token, view: View, shown: Shown, stirred: asyncio.Event) -> None:
        self.token, self.view, self.shown = token.pk, view, shown
        self.can_edit = token.can_edit
        self.behind, self.idle = True, False
        self.rests_until = 0.0
        self.inbox: asyncio.Queue[str | type[Dismissal]] = asyncio.Queue()
        self._stirred = stirred

    async def next_message(self) -> str:
        self.idle = True
        if self.behind:
            self._stirred.set()
        message = await self.inbox.get()
        if isinstance(message, str):
            return message
        raise message

    def turn_to(self, view: View) -> None:
        self.view, self.behind, self.rests_until = view, True, 0
        self._stirred.set()


class Audience:
    def __init__(self, sandbox_id: str) -> None:
        self._sandbox_id, self._scene = sandbox_id, Scene(sandbox_id)
        self._viewers: set[Viewer] = set()
        self._starts: WeakValueDictionary[int, Shown] = WeakValueDictionary()
        self._hinted = False
        self._listening, self._stirred = asyncio.Event(), asyncio.Event()
        self._tasks = [asyncio.create_task(self._listen()), asyncio.create_task(self._serve())]

    def admit(self, token: Token, view: View, since: int) -> Viewer:
        # Those who arrive together are in step from their first message.
        viewer = Viewer(token, view, self._starts.setdefault(since, Shown(since)), self._stirred)
        self._viewers.add(viewer)
        return viewer

    def part_with(self, viewer: Viewer) -> None:
        self._viewers.remove(viewer)
        if not self._viewers:
            del _audiences[self._sandbox_id]
            for task in self._tasks:
                task.cancel()

    def note_hint(self) -> None:
        self._hinted = True
        self._listening.set()
        self._stirred.set()

    async def _listen(self) -> None:
        while True:
            with suppress(Exception):
                await self._follow_hints()
            await asyncio.sleep(RETRY_SECONDS)
            self.note_hint()

    async def _follow_hints(self) -> None:
        layer, group = channel_layers["default"], hints.group_of(self._sandbox_id)
        channel = await layer.new_channel()

        async def keep_subscribed() -> None:
            while True:
                await layer.group_add(group, channel)  # each time, since membership expires
                # With no news, a message still keeps playback going and makes up for a lost hint.
                self.note_hint()
                await asyncio.sleep(SEEN_EVERY_SECONDS)

        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(keep_subscribed())
                while True:
                    await layer.receive(channel)
                    self.note_hint()
        finally:
            with suppress(Exception):
                await layer.group_discard(group, channel)

    async def _serve(self) -> None:
        await self._listening.wait()
        while True:
            viewers = await self._due()
            async with in_turn():
                began = time.monotonic()
                await self._update(viewers, began)
            await asyncio.sleep(0)  # for the messages to go out
            # What is slow to draw or to send is sent less often, which leaves time for the engine.
            took = time.monotonic() - began
            await asyncio.sleep(max(LEAST_GAP_SECONDS - took, min(took, 1)))

    async def _due(self) -> list[Viewer]:
        while True:
            self._stirred.clear()
            if self._hinted:
                self._hinted = False
                for viewer in self._viewers:
                    viewer.behind = True
            waiting, now = [each for each in self._viewers if each.behind and each.idle], time.monotonic()
            if due := [viewer for viewer in waiting if viewer.rests_until <= now]:
                return due
            with suppress(TimeoutError):
                async with asyncio.timeout(min((each.rests_until - now for each in waiting), default=None)):
                    await self._stirred.wait()

    async def _update(self, viewers: list[Viewer], began: float) -> None:
        watchers = {viewer: Watcher(viewer.view, viewer.can_edit, viewer.shown) for viewer in viewers}
        for viewer in viewers:
            viewer.behind = viewer.idle = False
        try:
            updates, valid = await in_own_thread(partial(self._look, set(watchers.values())))
        except Exception:
            log.exception("A stream failed")
            for viewer in viewers:
                viewer.inbox.put_nowait(Dismissal)
            return
        for viewer, watcher in watchers.items():
            if viewer.token not in valid:
                viewer.inbox.put_nowait(Revoked)
                continue
            text, viewer.shown, rest_seconds = updates[watcher]
            viewer.rests_until = began + rest_seconds if viewer.view == watcher.view else 0
            viewer.inbox.put_nowait(text)

    def _look(self, watchers: set[Watcher]) -> tuple[dict[Watcher, Update], set[str]]:
        try:
            updates = self._scene.updates_for(watchers)
        except Sandbox.DoesNotExist:
            return {}, set()
        # Asked last, so that nothing done after a token was revoked is sent to its holder.
        return updates, {token for (token,) in _tokens_of(self._sandbox_id)}


@prepared
def _tokens_of(sandbox_id: str) -> QuerySet[Any, Any]:
    return Token.objects.filter(sandbox=sandbox_id).values_list("pk")


_audiences: dict[str, Audience] = {}


async def _stand_in_for_redis() -> None:
    """A subscriber is not told that Redis is down. While it is, and just after, look now and then."""
    doubtful_rounds = 0
    while True:
        await asyncio.sleep(RETRY_SECONDS)
        try:
            await channel_layers["default"].group_send("pulse", {"type": "pulse"})
            doubtful_rounds -= 1
        except Exception:
            doubtful_rounds = 3
        for audience in _audiences.values() if doubtful_rounds > 0 else ():
            audience.note_hint()


@cache
def _keep_standing_in(loop: asyncio.AbstractEventLoop) -> asyncio.Task[None]:
    return loop.create_task(_stand_in_for_redis())


@contextmanager
def watching(token: Token, view: View, since: int) -> Iterator[Viewer]:
    _keep_standing_in(asyncio.get_running_loop())
    if token.sandbox_id not in _audiences:
        _audiences[token.sandbox_id] = Audience(token.sandbox_id)
    audience = _audiences[token.sandbox_id]
    viewer = audience.admit(token, view, since)
    try:
        yield viewer
    finally:
        audience.part_with(viewer)
