"""Where the API does what would block the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from django.db import connection

_threads = ThreadPoolExecutor(32, thread_name_prefix="kube")


async def in_thread[T](work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(_threads, _with_database, work)


def _with_database[T](work: Callable[[], T]) -> T:
    try:
        return work()
    finally:
        # PostgreSQL's goes back to its pool. Opening SQLite's again would cost more than most calls do.
        if connection.vendor != "sqlite":
            connection.close()
