"""One writer at a time for each sandbox: lock, catch up, act, commit, hint."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from django.db import connection, transaction
from django.db.models import Model

from sandbox.engine.events import Event
from sandbox.engine.simulation import Simulation
from sandbox.engine.state import Changes
from sandbox.models import Sandbox
from sandbox.store import anchor, engines, hints, journal, rows

_COMMITTED = ("revision", "clock", "version", "checkpoint_bytes", "journal_bytes", *anchor.FIELDS)
_locks: WeakValueDictionary[str, threading.RLock] = WeakValueDictionary()
_guard = threading.Lock()


class Overtaken(Exception):
    def __init__(self) -> None:
        super().__init__("Another process changed this sandbox first, so nothing was done. Try again.")


@dataclass
class Turn:
    sim: Simulation
    action: bytes | None = None  # encoded, for the journal
    also_save: list[Model] = field(default_factory=list)


@contextmanager
def reading(sandbox_id: str) -> Iterator[tuple[Sandbox, Simulation]]:
    """The engine as last committed, which the caller must leave unchanged."""
    with _lock_of(sandbox_id):
        sandbox = Sandbox.objects.get(id=sandbox_id)
        sim = engines.take(sandbox)
        try:
            yield sandbox, sim
        finally:
            engines.keep(sandbox, sim)


@contextmanager
def locked(sandbox_id: str) -> Iterator[Sandbox]:
    """Keep other writers out.

    SQLite has no row locks, and a transaction there would stop every other sandbox while this one
    computes. So on SQLite a writer in another process is caught by the commit instead.
    """
    row_locks = connection.features.has_select_for_update
    with _lock_of(sandbox_id), transaction.atomic() if row_locks else nullcontext():
        yield Sandbox.objects.select_for_update(no_key=True).get(id=sandbox_id)


@contextmanager
def changing(sandbox: Sandbox) -> Iterator[Turn]:
    """Commit what is done to a locked sandbox's engine. If anything fails, all of it is dropped."""
    turn = Turn(engines.take(sandbox))
    yield turn
    commit(sandbox, turn, turn.sim.take_changes(), turn.sim.take_events())


def commit(sandbox: Sandbox, turn: Turn, changes: Changes, events: list[Event]) -> None:
    """Store the sandbox's next revision: its own row, the journal and the objects, all or none."""
    unchanged = Sandbox.objects.filter(id=sandbox.id, revision=sandbox.revision)
    history = journal.next_rows(sandbox, turn.sim, changes, events, turn.action)
    tables = rows.tables_for(sandbox.id, changes)
    anchor.plan(sandbox, turn.sim.next_due())
    with transaction.atomic():
        if sandbox.revision == 1:
            sandbox.save(force_insert=True)
        elif not unchanged.update(**{name: getattr(sandbox, name) for name in _COMMITTED}):
            raise Overtaken
        for row in history:
            row.save(force_insert=True)
        for table in tables:
            table.write()
        for other in turn.also_save:
            other.save()
        transaction.on_commit(lambda: engines.keep(sandbox, turn.sim))
        hints.announce(sandbox)


def _lock_of(sandbox_id: str) -> threading.RLock:
    with _guard:
        return _locks.setdefault(sandbox_id, threading.RLock())
