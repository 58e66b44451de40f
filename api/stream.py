"""The WebSocket on which a browser follows a sandbox. Hints that pile up become one message."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.routing import URLRouter
from django.urls import re_path

from api.rest.wire import decode_json
from api.shapes import StreamRequest
from api.watcher import Watcher
from sandbox.formats.errors import InputError
from sandbox.formats.fields import read_form
from sandbox.playback import SEEN_EVERY_SECONDS
from sandbox.store import hints, tokens

MALFORMED, FORBIDDEN, FAILED = 4400, 4403, 4500
GREETING_SECONDS = 10
LEAST_GAP_SECONDS = 0.05

log = logging.getLogger(__name__)


async def _in_thread[T](work: Callable[[], T]) -> T:
    # Not on the one thread that consumers share, where a busy sandbox would hold up the rest.
    result: T = await database_sync_to_async(work, thread_sensitive=False)()
    return result


async def _within(seconds: float, event: asyncio.Event) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()


class Stream(AsyncWebsocketConsumer):
    watcher: Watcher | None = None

    async def connect(self) -> None:
        self.sandbox_id: str = self.scope["url_route"]["kwargs"]["id"]
        self.stale, self.asked = asyncio.Event(), asyncio.Event()
        await self.accept()
        self.sender = asyncio.create_task(self._send_changes())

    async def disconnect(self, code: int) -> None:
        self.sender.cancel()
        await self.channel_layer.group_discard(hints.group_of(self.sandbox_id), self.channel_name)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            request = read_form(decode_json(text_data or ""), StreamRequest)
        except InputError:
            await self.close(MALFORMED if self.watcher else FORBIDDEN)
            return
        if self.watcher is None:
            if not (token := await _in_thread(lambda: tokens.find(self.sandbox_id, request.token))):
                await self.close(FORBIDDEN)
                return
            self.watcher = Watcher(self.sandbox_id, request.since or 0, can_edit=token.can_edit)
        self.watcher.open_nodes, self.watcher.resource = frozenset(request.open), request.resource
        self.stale.set()
        self.asked.set()

    async def changed(self, _hint: dict[str, Any]) -> None:
        self.stale.set()

    async def _send_changes(self) -> None:
        await _within(GREETING_SECONDS, self.stale)
        if self.watcher is None:
            await self.close(FORBIDDEN)
            return
        joined = None
        try:
            while True:
                self.stale.clear()
                self.asked.clear()
                began = time.monotonic()
                if joined is None or began - joined > SEEN_EVERY_SECONDS:  # membership expires
                    await self.channel_layer.group_add(hints.group_of(self.sandbox_id), self.channel_name)
                    joined = began
                await self.send(await _in_thread(self.watcher.next_message))
                # A picture that is slow to draw is drawn less often, which leaves time for the engine.
                took = time.monotonic() - began
                await asyncio.sleep(max(LEAST_GAP_SECONDS - took, min(took, 1)))
                # A large message is followed by a rest, which opening a row cuts short.
                await _within(began + self.watcher.rest_seconds - time.monotonic(), self.asked)
                # With no news, a message still keeps playback going and makes up for a lost hint.
                await _within(SEEN_EVERY_SECONDS, self.stale)
        except Exception:
            log.exception("A stream failed")
            await self.close(FAILED)


class NoStream(AsyncWebsocketConsumer):
    async def connect(self) -> None:
        await self.close()


_route: Any = re_path  # its stubs know only of HTTP views
routes = URLRouter(
    [
        _route(r"^api/v1/sandboxes/(?P<id>[0-9a-z]{1,32})/stream/$", Stream.as_asgi()),
        _route("", NoStream.as_asgi()),
    ]
)
