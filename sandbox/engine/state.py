"""All state is rows in tables, and `Table.put` is the only way to change one.

Because of that, one mechanism gives storage (`take_changes`), loading and catching up (`apply`),
and undo (`savepoint`). Everything else in the engine is an index that `put` keeps up to date.
"""

from collections.abc import Callable, Iterable
from copy import copy
from typing import Any

import msgspec

from sandbox.engine.records import Counters, Memo, Pod, Resource, Template

Trail = list[tuple["Table[Any, Any]", Any, Any]]


class Table[K, V]:
    __slots__ = ("before", "index", "rows", "trail")

    def __init__(self) -> None:
        self.rows: dict[K, V] = {}
        self.before: dict[K, V | None] = {}  # as they stood when changes were last taken
        self.trail: Trail | None = None
        self.index: Callable[[K, V | None, V | None], None] | None = None

    def put(self, key: K, new: V | None) -> V | None:
        """Store `new`, or remove the row if it is None, and return what was there."""
        old = self.rows.get(key)
        if old is new:
            return old
        if new is None:
            del self.rows[key]
        else:
            self.rows[key] = new
        self.before.setdefault(key, old)
        if self.trail is not None:
            self.trail.append((self, key, old))
        if self.index:
            self.index(key, old, new)
        return old

    def take_changes(self) -> dict[K, V | None]:
        before, self.before, current = self.before, {}, self.rows.get
        return {key: new for key, old in before.items() if (new := current(key)) is not old}


class Batch[M: Memo](msgspec.Struct, omit_defaults=True):
    """Rows that changed, by table, with None for one that was removed."""

    counters: Counters
    templates: dict[int, Template | None] = {}
    resources: dict[str, Resource | None] = {}
    pods: dict[str, Pod | None] = {}
    queue: dict[str, int | None] = {}
    timers: dict[str, int | None] = {}
    memos: dict[str, M | None] = {}
    allowances: dict[str, int | None] = {}

    @property
    def empty(self) -> bool:
        return not any(getattr(self, name) for name in _TABLES)


Changes = Batch[Memo]
_TABLES = Batch.__struct_fields__[1:]


def merged(batches: Iterable[Changes]) -> Changes:
    """The snapshot that these lead to, from a snapshot or a new cluster's first changes."""
    counters = Counters(random=0)
    tables: dict[str, dict[Any, Any]] = {name: {} for name in _TABLES}
    for changes in batches:
        counters = changes.counters
        for name, rows in tables.items():
            for key, row in getattr(changes, name).items():
                if row is None:
                    rows.pop(key, None)
                else:
                    rows[key] = row
    return Batch(counters, **tables)


class State:
    def __init__(self, counters: Counters) -> None:
        self.counters = counters
        self.templates: Table[int, Template] = Table()
        self.resources: Table[str, Resource] = Table()
        self.pods: Table[str, Pod] = Table()
        self.queue: Table[str, int] = Table()  # controllers' work for now -> its place in line
        self.timers: Table[str, int] = Table()  # their work for later -> when
        self.memos: Table[str, Memo] = Table()
        self.allowances: Table[str, int] = Table()  # see settling.py
        self._tables: dict[str, Table[Any, Any]] = {name: getattr(self, name) for name in _TABLES}
        self._savepoint: tuple[Counters, Trail] | None = None

    def take_changes(self) -> Changes:
        return Batch(
            copy(self.counters), **{name: table.take_changes() for name, table in self._tables.items()}
        )

    def snapshot(self) -> Changes:
        return Batch(copy(self.counters), **{name: dict(table.rows) for name, table in self._tables.items()})

    def apply(self, changes: Changes) -> None:
        """Take on changes that are already stored."""
        # A template has to be there for as long as its pods are, so it is added first and removed last.
        unused = [key for key, template in changes.templates.items() if template is None]
        for name, table in self._tables.items():
            for key, row in getattr(changes, name).items():
                if row is not None or table is not self.templates:
                    table.put(key, row)
        for key in unused:
            self.templates.put(key, None)
        for table in self._tables.values():
            table.before = {}
        self._restore(changes.counters)

    def savepoint(self) -> None:
        self._savepoint = (copy(self.counters), [])
        for table in self._tables.values():
            table.trail = self._savepoint[1]

    def release(self) -> None:
        self._savepoint = None
        for table in self._tables.values():
            table.trail = None

    def roll_back(self) -> None:
        assert self._savepoint
        counters, trail = self._savepoint
        self.release()
        for table, key, old in reversed(trail):
            table.put(key, old)
        self._restore(counters)

    def _restore(self, counters: Counters) -> None:
        for name in Counters.__struct_fields__:
            setattr(self.counters, name, getattr(counters, name))
