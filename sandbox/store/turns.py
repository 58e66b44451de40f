"""One writer at a time for each sandbox: lock, catch up, act, commit, hint."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from django.db import connection, transaction
from django.db.models import Model, QuerySet

from sandbox.engine.codec import encode, with_objects_encoded
from sandbox.engine.events import Event
from sandbox.engine.records import Json
from sandbox.engine.simulation import Simulation
from sandbox.engine.state import Changes
from sandbox.models import Sandbox, Step
from sandbox.store import anchor, engines, hints, journal, rows, sql
from sandbox.store.prepared import prepared
from sandbox.tuning import no_lull

_COMMITTED = ("revision", "clock", "version", "checkpoint_bytes", "journal_bytes", *anchor.FIELDS)
_BRIEF_SECONDS = 0.1
_locks: WeakValueDictionary[str, threading.RLock] = WeakValueDictionary()
_guard = threading.Lock()
_held_open: ContextVar[ExitStack | None] = ContextVar("held_open", default=None)


class Conflict(Exception):
    """The request makes sense, but not in the state that the sandbox is in. `str()` is for users."""


class Overtaken(Conflict):
    def __init__(self) -> None:
        super().__init__("Another process changed this sandbox first, so nothing was done. Try again.")


@dataclass
class Turn:
    """One or more revisions, which are stored together or not at all."""

    sim: Simulation
    also_save: list[Model] = field(default_factory=list)
    step: Step | None = None

    # Where the revision that is being made came from, for the journal.
    action: bytes | None = None
    refused: Sequence[Json] = ()
    restores: int | None = None

    # What the revisions that are staged will write.
    revisions: int = 0
    writes: rows.Writes = field(default_factory=rows.Writes)
    copy: rows.Copy | None = None


@contextmanager
def reading(
    sandbox_id: str, query: Callable[[str], list[Sandbox]] | None = None
) -> Iterator[tuple[Sandbox, Simulation]]:
    """The engine as last committed, which the caller must leave unchanged. `query` may fetch more with it."""
    with _lock_of(sandbox_id):
        sandbox = _only((query or _as_stored)(sandbox_id))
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
    with ExitStack() as own:
        held = _held_open.get() or own
        held.enter_context(_lock_of(sandbox_id))
        if connection.features.has_select_for_update:
            held.enter_context(transaction.atomic())
        yield _only(_for_update(sandbox_id))


@contextmanager
def as_one_transaction() -> Iterator[None]:
    """Hold the locks taken within, and the transaction that the first `storing` begins, until the end.

    It begins no sooner because on SQLite a transaction keeps out every other sandbox's writers.
    """
    with ExitStack() as held, _held_open.set(held):
        yield


@contextmanager
def on_its_own() -> Iterator[None]:
    """Commit at once, even within `as_one_transaction`. It must come before that has stored anything."""
    with _held_open.set(None):
        yield


@contextmanager
def storing() -> Iterator[None]:
    """A failure spoils any transaction around it, unless that is `prepared_to_fail`."""
    if (held := _held_open.get()) and not connection.in_atomic_block:
        held.enter_context(transaction.atomic())
    with transaction.atomic(savepoint=False):
        yield


def prepared_to_fail() -> AbstractContextManager[None]:
    """For one who holds a sandbox's lock, and will still write if what is done within fails."""
    return transaction.atomic() if connection.in_atomic_block else nullcontext()


@contextmanager
def changing(sandbox: Sandbox) -> Iterator[Turn]:
    """Commit what is done to a locked sandbox's engine. If anything fails, all of it is dropped."""
    with no_lull():
        turn = Turn(engines.take(sandbox))
        yield turn
        stage(sandbox, turn)
        commit(sandbox, turn)


def begin_step(sandbox: Sandbox, turn: Turn, label: str = "", *, undoable: bool = True) -> Step:
    """The rest of the turn is one step of history."""
    turn.step = Step(sandbox=sandbox, first=sandbox.revision + 1, label=label, undoable=undoable)
    return turn.step


def stage(sandbox: Sandbox, turn: Turn) -> None:
    """Make a revision of what the engine has done since the last."""
    stage_changes(sandbox, turn, turn.sim.take_changes(), turn.sim.take_events())


def stage_changes(
    sandbox: Sandbox, turn: Turn, changes: Changes, events: list[Event], *, copy_of: Sandbox | None = None
) -> None:
    """`copy_of` is a sandbox whose whole state, at the revision it was read at, is `changes`."""
    refused = encode(turn.refused) if turn.refused else None
    encoded = changes if copy_of else with_objects_encoded(changes)
    origin = {"action": turn.action, "refused": refused, "restores": turn.restores}
    journal.append(sandbox, turn.writes, turn.sim, encoded, events, origin)
    if copy_of:
        turn.copy = rows.Copy(changes, copy_of)
    else:
        turn.writes.put_objects(sandbox.id, changes, encoded)
    turn.revisions += 1
    turn.action, turn.refused, turn.restores = None, (), None


def commit(sandbox: Sandbox, turn: Turn) -> None:
    """Store the staged revisions: the sandbox's own row, the journal and the objects, all or none."""
    stored_revision = sandbox.revision - turn.revisions
    anchor.plan(sandbox, turn.sim.next_due())
    values = {name: getattr(sandbox, name) for name in _COMMITTED}
    if step := turn.step:
        step.last = sandbox.revision
        turn.writes.add(Step, first=step.first, last=step.last, label=step.label, undoable=step.undoable)
    with storing():
        if stored_revision == 0:
            sandbox.save(force_insert=True)
        elif not sql.update(Sandbox, values, id=sandbox.id, revision=stored_revision):
            raise Overtaken
        if turn.copy:
            turn.copy.write(sandbox.id)
        turn.writes.write(sandbox.id)
        for other in turn.also_save:
            other.save()
        transaction.on_commit(lambda: engines.keep(sandbox, turn.sim))
        hints.announce(sandbox)


@prepared
def _as_stored(sandbox_id: str) -> QuerySet[Sandbox]:
    return Sandbox.objects.filter(id=sandbox_id)


@prepared
def _for_update(sandbox_id: str) -> QuerySet[Sandbox]:
    return Sandbox.objects.select_for_update(no_key=True).filter(id=sandbox_id)


def _only(found: list[Sandbox]) -> Sandbox:
    if not found:
        raise Sandbox.DoesNotExist
    return found[0]


@contextmanager
def _lock_of(sandbox_id: str) -> Iterator[None]:
    with _guard:
        lock = _locks.setdefault(sandbox_id, threading.RLock())
    if not lock.acquire(timeout=_BRIEF_SECONDS):
        if connection.vendor != "sqlite" and not connection.in_atomic_block:
            connection.close()  # back to the pool, which a crowd at one busy sandbox would otherwise empty
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
