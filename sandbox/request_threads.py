"""How a request gets from the event loop to the thread in which its view runs."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.core.signals import request_started
from django.db import connections
from django.http import HttpResponseBase

from sandbox.turnstile import in_turn

MOST_SPARE = 8


class OneTripHandler(ASGIHandler):
    """Goes to a thread once for each request, and keeps some threads for the next.

    Django's own goes there and back six times, and to a new thread with a new connection to SQLite.
    """

    def __init__(self, for_static_files: Any) -> None:
        self.load_middleware(is_async=False)
        self._for_static_files = for_static_files
        self._spare: list[ThreadPoolExecutor] = []

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["path"].startswith(settings.STATIC_URL):
            await self._for_static_files(scope, receive, send)
            return
        with suppress(RequestAborted):
            body = await self.read_body(receive)  # first, so that a slow upload takes nobody's turn
            async with in_turn():
                response = await self._in_a_thread(scope, body)
            await self.send_response(response, send)

    async def _in_a_thread(self, scope: Any, body: IO[bytes]) -> HttpResponseBase:
        thread = self._spare.pop() if self._spare else ThreadPoolExecutor(1, "request")
        try:
            return await asyncio.get_running_loop().run_in_executor(thread, self._answer, scope, body)
        finally:
            if len(self._spare) < MOST_SPARE:
                self._spare.append(thread)
            else:
                thread.submit(connections.close_all)
                thread.shutdown(wait=False)

    def _answer(self, scope: Any, body: IO[bytes]) -> HttpResponseBase:
        with body:
            request_started.send(sender=type(self), scope=scope)
            request, refusal = self.create_request(scope, body)
            response = self.get_response(request) if request else refusal
            assert response is not None
            response.close()  # which gives back its connection. No view streams, so its content is whole.
        return response
