"""Lets short pieces of work into their threads one after another.

Threads that run together take the GIL from each other at every query, and under load all of them end late.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cache

PATIENCE_SECONDS = 0.02  # work that takes longer goes on beside the next
LONGEST_WAIT_SECONDS = 5  # slow calls keep nobody out for longer; with less, a full hall rushes in at once
CROWD = 6  # in line at once, which is about as many as go through in 50 ms

_in_line: set[object] = set()


def is_crowded() -> bool:
    return len(_in_line) >= CROWD


@cache
def _gate(_loop: asyncio.AbstractEventLoop) -> asyncio.Lock:
    return asyncio.Lock()


@asynccontextmanager
async def in_turn() -> AsyncIterator[None]:
    loop = asyncio.get_running_loop()
    gate, through = _gate(loop), loop.create_future()
    _in_line.add(through)
    try:
        with suppress(TimeoutError):
            async with asyncio.timeout(LONGEST_WAIT_SECONDS):
                await gate.acquire()
                through.add_done_callback(lambda _: gate.release())
    finally:
        _in_line.remove(through)
    timer = loop.call_later(PATIENCE_SECONDS, through.cancel)
    try:
        yield
    finally:
        timer.cancel()
        through.cancel()
