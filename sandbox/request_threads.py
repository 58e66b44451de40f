"""Django gives each request a new thread, and so a new connection to SQLite. This keeps some for the next."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

from asgiref.sync import ThreadSensitiveContext
from django.db import connections

from sandbox.turnstile import in_turn

MOST_SPARE = 8


class ReusingThreads:
    def __init__(self, django: Any) -> None:
        self._django = django
        self._spare: list[ThreadPoolExecutor] = []

    async def __call__(self, *connection: Any) -> None:
        async with in_turn():
            await self._answer(*connection)

    async def _answer(self, *connection: Any) -> None:
        thread = self._spare.pop() if self._spare else ThreadPoolExecutor(1, "request")
        answered = False
        try:
            async with ThreadSensitiveContext(executor=thread):
                await self._django(*connection)
            # If the caller hung up, the view may still be at work. Django's last call has waited for it.
            answered = True
        finally:
            if answered and len(self._spare) < MOST_SPARE:
                self._spare.append(thread)
            else:
                thread.submit(connections.close_all)
                thread.shutdown(wait=False)
