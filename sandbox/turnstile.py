"""Lets short pieces of work into their threads one after another.

Threads that run together take the GIL from each other at every query, and under load all of them end late.
"""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cache
from math import inf

PATIENCE_SECONDS = 0.02  # work that takes longer goes on beside the next
LONGEST_WAIT_SECONDS = 5  # slow calls keep nobody out for longer; with less, a full hall rushes in at once
CROWDED_SECONDS = 0.03  # a click goes through twice, and the worst waits are several times this

_in_line_since: dict[object, float] = {}


def is_crowded() -> bool:
    """Any thread may ask."""
    return min(_in_line_since.copy().values(), default=inf) < time.monotonic() - CROWDED_SECONDS


@cache
def _gate(_loop: asyncio.AbstractEventLoop) -> asyncio.Lock:
    return asyncio.Lock()


@asynccontextmanager
async def in_turn() -> AsyncIterator[None]:
    loop = asyncio.get_running_loop()
    gate, through = _gate(loop), loop.create_future()
    _in_line_since[through] = time.monotonic()
    try:
        with suppress(TimeoutError):
            async with asyncio.timeout(LONGEST_WAIT_SECONDS):
                await gate.acquire()
                through.add_done_callback(lambda _: gate.release())
    finally:
        del _in_line_since[through]
    timer = loop.call_later(PATIENCE_SECONDS, through.cancel)
    try:
        yield
    finally:
        timer.cancel()
        through.cancel()
