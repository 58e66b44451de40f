"""Statements that run on every click. They go straight to the driver, on Django's connection.

Nothing is converted on the way in, so they are not for columns such as JSON or dates.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import batched, chain
from operator import attrgetter, methodcaller
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Model
lazy from psycopg import RawCursor

# Each statement lets go of the GIL, and may then wait its turn behind a busy engine. So it carries many rows.
ROWS_PER_STATEMENT = 120

type Columns = tuple[str, ...]


def fetch(statement: str, values: Sequence[Any]) -> list[Any]:
    """As with Django's cursors, `%s` marks each value."""
    rows: list[Any] = _send(statement, values, methodcaller("fetchall"))
    return rows


def execute(statement: str, values: Sequence[Any]) -> int:
    """The number of rows that it changed."""
    count: int = _send(statement, values, attrgetter("rowcount"))
    return count


def insert(model: type[Model], columns: Columns, rows: Iterable[Iterable[Any]], *, key: Columns = ()) -> None:
    """With a `key`, each replaces the row that has the same values in those columns."""
    for batch in batched(rows, ROWS_PER_STATEMENT, strict=False):
        execute(_insertion(model._meta.db_table, columns, len(batch), key), list(chain.from_iterable(batch)))


def update(model: type[Model], values: dict[str, Any], **where: Any) -> bool:
    """Whether a row had the values in `where`."""
    setting, matching = _equations(values, ","), _equations(where, " AND ")
    statement = f"UPDATE {model._meta.db_table} SET {setting} WHERE {matching}"
    return bool(execute(statement, [*values.values(), *where.values()]))


def delete(model: type[Model], column: str, among: Iterable[Any], **where: Any) -> None:
    for batch in batched(among, ROWS_PER_STATEMENT, strict=False):
        matching = f'{_equations(where, " AND ")} AND "{column}" IN {_slots(len(batch))}'
        execute(f"DELETE FROM {model._meta.db_table} WHERE {matching}", [*where.values(), *batch])


def listed(columns: Iterable[str]) -> str:
    return ",".join(f'"{column}"' for column in columns)


@lru_cache(maxsize=512)
def _insertion(table: str, columns: Columns, count: int, key: Columns) -> str:
    statement = f"INSERT INTO {table} ({listed(columns)}) VALUES {','.join([_slots(len(columns))] * count)}"
    if not key:
        return statement
    replacing = ",".join(f'"{column}"=excluded."{column}"' for column in columns if column not in key)
    return f"{statement} ON CONFLICT ({listed(key)}) DO UPDATE SET {replacing}"


def _equations(columns: Iterable[str], separator: str) -> str:
    return separator.join([f'"{column}"=%s' for column in columns])


def _slots(count: int) -> str:
    return f"({','.join(['%s'] * count)})"


def _send(statement: str, values: Sequence[Any], outcome: Callable[[Any], Any]) -> Any:
    database = connections[DEFAULT_DB_ALIAS]
    database.validate_no_broken_transaction()
    database.ensure_connection()
    with database.wrap_database_errors:
        cursor = (
            database.connection.cursor() if database.vendor == "sqlite" else RawCursor(database.connection)
        )
        return outcome(cursor.execute(_in_dialect(statement, len(values)), values))


@lru_cache(maxsize=512)
def _in_dialect(statement: str, count: int) -> str:
    return statement % tuple("?" if connection.vendor == "sqlite" else f"${n + 1}" for n in range(count))
