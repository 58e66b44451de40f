"""Where the server does what would block its event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from django.db import connection, connections

MOST_SPARE = 8

_pool = ThreadPoolExecutor(32, thread_name_prefix="pool")
_spare: list[ThreadPoolExecutor] = []


async def in_thread[T](work: Callable[[], T]) -> T:
    """Only so much of this goes on at once."""
    return await asyncio.wrap_future(_pool.submit(_with_database, work))


async def in_own_thread[T](work: Callable[[], T]) -> T:
    """For work that has come through the turnstile, and must not wait again.

    The last thread to finish is the next to start, so one does nearly all, with SQLite's pages still cached.
    """
    thread = _spare.pop() if _spare else ThreadPoolExecutor(1, "own")
    outcome = thread.submit(_with_database, work)
    outcome.add_done_callback(lambda _: _keep_or_end(thread))  # no sooner, even if its caller has left
    return await asyncio.wrap_future(outcome)


def _keep_or_end(thread: ThreadPoolExecutor) -> None:
    if len(_spare) < MOST_SPARE:
        _spare.append(thread)
    else:
        thread.submit(connections.close_all)
        thread.shutdown(wait=False)


def _with_database[T](work: Callable[[], T]) -> T:
    try:
        return work()
    finally:
        # PostgreSQL's goes back to its pool. Opening SQLite's again would cost more than most calls do.
        if connection.vendor != "sqlite":
            connection.close()
