"""PostgreSQL's connection pool, across a restart of the database."""

from typing import Any

lazy from django.db import connection
lazy from psycopg_pool import ConnectionPool


def check_connection(pooled: Any) -> None:
    """One dead connection means that all are. The pool alone would wait twice as long after each."""
    try:
        ConnectionPool.check_connection(pooled)
    except Exception:
        connection.pool.drain()  # type: ignore[attr-defined]
        raise


def keep_trying(pool: Any) -> None:
    """Begin again, with no back-off. Otherwise those who wait for a connection would wait in vain."""
    pool.check()
