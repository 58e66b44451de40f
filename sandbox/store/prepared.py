"""Queries that run on every click. The ORM takes far longer to write one than the database to answer it."""

from collections.abc import Callable
from functools import cache
from inspect import signature
from operator import attrgetter
from typing import Any

from django.db import connection
from django.db.models import Expression, Model, QuerySet
from django.db.models.options import Options
from django.db.models.query import ModelIterable


class _Argument(Expression):
    def __init__(self, position: int) -> None:
        super().__init__()
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", (self,)


def prepared[**P](build: Callable[P, QuerySet[Any, Any]]) -> Callable[P, list[Any]]:
    """Compile a query once, and give a function that fetches its instances or its `values_list` tuples.

    `build` is called with stand-ins for its arguments, which are positional strings and numbers. All that it
    may do with one is to compare a field to it.
    """

    @cache
    def compiled() -> Callable[..., list[Any]]:
        call: Callable[..., QuerySet[Any, Any]] = build
        query: Any = call(*map(_Argument, range(len(signature(build).parameters))))
        compiler = query.query.get_compiler(connection=connection)
        sql, slots = compiler.as_sql()
        columns = [column for column, *_ in compiler.select]
        converters = compiler.get_converters(columns)
        names = [each.target.attname for each in columns] if query._iterable_class is ModelIterable else None

        def run(*arguments: Any) -> list[Any]:
            with connection.cursor() as cursor:
                cursor.execute(
                    sql, [arguments[each.position] if isinstance(each, _Argument) else each for each in slots]
                )
                rows = compiler.apply_converters(cursor.fetchall(), converters)
            return [
                query.model.from_db(connection.alias, names, row) if names else tuple(row) for row in rows
            ]

        return run

    def fetch(*arguments: P.args, **named: P.kwargs) -> list[Any]:
        return compiled()(*arguments, **named)

    return fetch


def insert(row: Model) -> None:
    """For a model with no field that Django converts, such as JSON or a date. An `id` is not read back."""
    statement, values_of = _insertion(row._meta)
    with connection.cursor() as cursor:
        cursor.execute(statement, values_of(row))


@cache
def _insertion(meta: Options[Any]) -> tuple[str, Callable[[Model], Any]]:
    names = [field.attname for field in meta.concrete_fields if field is not meta.auto_field]
    columns = ",".join(map(connection.ops.quote_name, names))
    slots = ",".join(["%s"] * len(names))
    return f"INSERT INTO {meta.db_table} ({columns}) VALUES ({slots})", attrgetter(*names)


def update(model: type[Model], values: dict[str, Any], **where: Any) -> bool:
    """Whether a row had the values in `where`. As with `insert`, nothing is converted."""
    setting, matching = (
        [f"{connection.ops.quote_name(name)}=%s" for name in each] for each in (values, where)
    )
    with connection.cursor() as cursor:
        cursor.execute(
            f"UPDATE {model._meta.db_table} SET {','.join(setting)} WHERE {' AND '.join(matching)}",
            [*values.values(), *where.values()],
        )
        return bool(cursor.rowcount)
