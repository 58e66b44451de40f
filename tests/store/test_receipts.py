import pytest
from django.db import DatabaseError, connection

from api.console.execution import execute
from api.console.shapes import ConsoleLine
from sandbox import playback, runs
from sandbox.models import Receipt, Run
from sandbox.store import journal, receipts, tokens
from sandbox.store.turns import changing, locked
from sandbox.store.watch_cache import cache_of
from tests.manifests import pod
from tests.store.driving import act, state, stored


def once(sandbox, change):
    return receipts.once(b"key", b"request", sandbox.id, lambda: repr(change()).encode())


@pytest.mark.parametrize(
    "change",
    [lambda sandbox: act(sandbox, apply=[pod()]), lambda sandbox: runs.start(sandbox, {"seconds": 1})],
    ids=["action", "run"],
)
def test_a_change_whose_receipt_cannot_be_stored_is_not_stored_either(sandbox, monkeypatch, change):
    def fail(*_arguments, **_options):
        raise DatabaseError

    monkeypatch.setattr(Receipt, "save", fail)
    with pytest.raises(DatabaseError):
        once(sandbox, lambda: change(sandbox))
    assert (stored(sandbox).revision, state(sandbox).pods, Run.objects.count()) == (1, {}, 0)


def test_a_receipt_does_not_lock_sqlite_while_the_engine_computes(sandbox):
    def change():
        with locked(sandbox.id) as current, changing(current):
            return connection.in_atomic_block

    assert once(sandbox, change) == (b"False" if connection.vendor == "sqlite" else b"True")


def test_a_receipt_is_kept_for_a_day(sandbox):
    once(sandbox, lambda: 1)
    receipts.forget_old()
    assert once(sandbox, lambda: 2) == b"1"
    Receipt.objects.update(made_at=Receipt.objects.get().made_at - receipts.KEPT_SECONDS - 1)
    receipts.forget_old()
    assert once(sandbox, lambda: 3) == b"3"


def type_in(sandbox, line):
    token = tokens.find(sandbox.id, tokens.mint(sandbox, can_edit=True))
    return lambda: execute(token, ConsoleLine(line=line))


def test_a_line_that_loses_its_receipt_hides_no_later_change_from_kubectl(sandbox, monkeypatch):
    def fail(*_arguments, **_options):
        raise DatabaseError

    playback.set_playback(sandbox.id, playing=True)
    monkeypatch.setattr(Receipt, "save", fail)
    with pytest.raises(DatabaseError):
        once(sandbox, type_in(sandbox, "top nodes"))
    playback.halt_all()
    act(sandbox, apply=[pod()])
    assert cache_of(stored(sandbox)).get("Pod", "default/solo")


def test_a_line_that_starts_the_clock_uses_the_engine_in_memory(sandbox, monkeypatch):
    monkeypatch.delattr(journal, "load")
    once(sandbox, type_in(sandbox, "create namespace shop"))
    assert stored(sandbox).playing
