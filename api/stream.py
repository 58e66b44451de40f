"""The WebSocket on which a browser follows a sandbox."""

import asyncio
import logging
from contextlib import suppress
from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer
from channels.routing import URLRouter
from django.urls import re_path

from api.audience import Dismissal, Revoked, Viewer, watching
from api.rest.wire import decode_json
from api.shapes import StreamRequest
from api.watcher import View
from sandbox.formats.errors import InputError
from sandbox.formats.fields import read_form
from sandbox.store import tokens
from sandbox.threads import in_thread

MALFORMED, FORBIDDEN, FAILED = 4400, 4403, 4500
GREETING_SECONDS = 10

log = logging.getLogger(__name__)


class Socket(AsyncWebsocketConsumer):
    channel_layer_alias = ""  # none: hints come through the sandbox's audience


class Stream(Socket):
    greeting: StreamRequest | None = None
    viewer: Viewer | None = None

    async def connect(self) -> None:
        self.greeted = asyncio.Event()
        await self.accept()
        self.sender = asyncio.create_task(self._send_until_dismissed())

    async def disconnect(self, code: int) -> None:
        self.sender.cancel()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            request = read_form(decode_json(text_data or ""), StreamRequest)
        except InputError:
            self.sender.cancel()
            await self.close(MALFORMED if self.greeting else FORBIDDEN)
            return
        self.view = View(request.resource, frozenset(request.open))
        self.greeting = self.greeting or request
        self.greeted.set()
        if self.viewer:
            self.viewer.turn_to(self.view)

    async def _send_until_dismissed(self) -> None:
        code = FAILED
        try:
            await self._send_changes()
        except Revoked:
            code = FORBIDDEN
        except Dismissal, OSError:  # the first is in the log already, and the second is a browser that left
            pass
        except Exception:
            log.exception("A stream failed")
        with suppress(OSError):
            await self.close(code)

    async def _send_changes(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(GREETING_SECONDS):
                await self.greeted.wait()
        sandbox_id, greeting = self.scope["url_route"]["kwargs"]["id"], self.greeting
        if not greeting or not (token := await in_thread(lambda: tokens.find(sandbox_id, greeting.token))):
            raise Revoked
        with watching(token, self.view, greeting.since or 0) as self.viewer:
            while True:
                await self.send(await self.viewer.next_message())


class NoStream(Socket):
    async def connect(self) -> None:
        await self.close()


_route: Any = re_path  # its stubs know only of HTTP views
routes = URLRouter(
    [
        _route(r"^api/v1/sandboxes/(?P<id>[0-9a-z]{1,32})/stream/$", Stream.as_asgi()),
        _route("", NoStream.as_asgi()),
    ]
)
