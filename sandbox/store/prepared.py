"""Queries that run on every click. The ORM takes far longer to write one than the database to answer it."""

from collections.abc import Callable, Sequence
from functools import cache
from inspect import signature
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import Expression, QuerySet
from django.db.models.base import ModelState
from django.db.models.query import ModelIterable

from sandbox.store import sql

type _Reader = Callable[[Sequence[Any]], Any]


class _Argument(Expression):
    def __init__(self, position: int) -> None:
        super().__init__()
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", (self,)


def prepared[**P](build: Callable[P, QuerySet[Any, Any]]) -> Callable[P, list[Any]]:
    """Compile a query once, and give a function that fetches its instances or its `values_list` tuples.

    `build` is called with stand-ins for its arguments, which are positional strings and numbers. All that it
    may do with one is to compare a field to it. It may `select_related` only what cannot be null.
    """

    @cache
    def compiled() -> Callable[..., list[Any]]:
        call: Callable[..., QuerySet[Any, Any]] = build
        query: Any = call(*map(_Argument, range(len(signature(build).parameters))))
        compiler = query.query.get_compiler(connection=connection)
        statement, slots = compiler.as_sql()
        converters = compiler.get_converters([column for column, *_ in compiler.select])
        read: _Reader = tuple
        if query._iterable_class is ModelIterable:
            read = _instance_reader(compiler, compiler.klass_info, compiler.annotation_col_map)

        def run(*arguments: Any) -> list[Any]:
            values = [arguments[each.position] if type(each) is _Argument else each for each in slots]
            rows = sql.fetch(statement, values)
            return list(map(read, compiler.apply_converters(rows, converters))) if rows else []

        return run

    def fetch(*arguments: P.args, **named: P.kwargs) -> list[Any]:
        return compiled()(*arguments, **named)

    return fetch


def _instance_reader(compiler: Any, selected: dict[str, Any], annotations: dict[str, int]) -> _Reader:
    """Instances are filled as unpickling would, since a model's constructor costs more than its query."""
    model = selected["model"]
    places = {compiler.select[at][0].target.attname: at for at in selected["select_fields"]} | annotations
    related = [
        (each["field"].name, _instance_reader(compiler, each, {}))
        for each in selected.get("related_klass_infos", ())
    ]

    def read(row: Sequence[Any]) -> Any:
        instance, state = model.__new__(model), ModelState()
        state.adding, state.db = False, DEFAULT_DB_ALIAS
        state.fields_cache = {name: read_related(row) for name, read_related in related}
        instance.__dict__ = {name: row[at] for name, at in places.items()}
        instance._state = state
        return instance

    return read
