"""PostgreSQL's connection pool, across a restart of the database."""

import time
from typing import Any
lazy from multiprocessing.connection import wait

lazy from django.db import connection
lazy from psycopg_pool import ConnectionPool

TRUSTED_SECONDS = 1

_answered_at = 0.0


def check_connection(pooled: Any) -> None:
    """One dead connection means that all are. The pool alone would wait twice as long after each."""
    global _answered_at
    try:
        # A database that stops hangs up. Only one whose machine has gone says nothing, and has to be asked.
        if time.monotonic() > _answered_at + TRUSTED_SECONDS or wait([pooled.fileno()], 0):
            ConnectionPool.check_connection(pooled)
            _answered_at = time.monotonic()
    except Exception:
        connection.pool.drain()  # type: ignore[attr-defined]
        raise


def keep_trying(pool: Any) -> None:
    """Begin again, with no back-off. Otherwise those who wait for a connection would wait in vain."""
    pool.check()
