"""How a request gets from the event loop to the thread in which its view runs."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

from asgiref.sync import ThreadSensitiveContext, sync_to_async
from django.conf import settings
from django.core.handlers.asgi import ASGIHandler
from django.db import connections
from django.http import HttpRequest, HttpResponseBase

from sandbox.turnstile import in_turn

MOST_SPARE = 8


class _InOneTrip(ASGIHandler):
    """The stock handler goes to the thread and back for each middleware, for the view, and to render."""

    def load_middleware(self, is_async: bool = False) -> None:
        super().load_middleware(is_async=False)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        return await sync_to_async(self.get_response)(request)


class ReusingThreads:
    """Django gives each request a new thread, and so a new connection to SQLite. This keeps some."""

    def __init__(self, stock: Any) -> None:
        self._for_files, self._for_views = stock, _InOneTrip()
        self._spare: list[ThreadPoolExecutor] = []

    async def __call__(self, *connection: Any) -> None:
        async with in_turn():
            await self._answer(*connection)

    async def _answer(self, scope: Any, *channel: Any) -> None:
        django = self._for_files if scope["path"].startswith(settings.STATIC_URL) else self._for_views
        thread = self._spare.pop() if self._spare else ThreadPoolExecutor(1, "request")
        answered = False
        try:
            async with ThreadSensitiveContext(executor=thread):
                await django(scope, *channel)
            # If the caller hung up, the view may still be at work. Django's last call has waited for it.
            answered = True
        finally:
            if answered and len(self._spare) < MOST_SPARE:
                self._spare.append(thread)
            else:
                thread.submit(connections.close_all)
                thread.shutdown(wait=False)
