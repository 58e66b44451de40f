import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest
from django.db import connection

from sandbox import company, playback, runs, sandboxes, slices, tasks
from sandbox.background import LONGEST_LAG_SECONDS, Lag, background
from sandbox.celery import app
from sandbox.engine.simulation import Simulation
from sandbox.models import Run, Sandbox
from sandbox.slices import cause_of
from sandbox.store import anchor, sql
from sandbox.store.turns import locked
from sandbox.waiting import wait_for
from tests.live import PATIENCE
from tests.manifests import deployment, node
from tests.store.driving import act, each_slice, run, shorten_slices, state, stored


def break_the_engine(monkeypatch):
    run_normally = Simulation.run

    def run_then_fail(sim, *arguments):
        run_normally(sim, *arguments)
        raise KeyError

    monkeypatch.setattr(Simulation, "run", run_then_fail)


def test_a_slice_delivered_twice_is_done_once(sandbox, monkeypatch):
    shorten_slices(monkeypatch)
    act(sandbox, apply=[node(), deployment(replicas=100)])
    started = runs.start(sandbox, {"until": "settled"})
    runs.advance(sandbox.id, started.id, 0)
    runs.advance(sandbox.id, started.id, 0)
    assert (Run.objects.get().state, Run.objects.get().slices, stored(sandbox).revision) == ("running", 1, 3)


def test_a_run_ends_the_same_however_it_is_sliced(sandbox, monkeypatch):
    act(sandbox, apply=[node("a"), node("b"), deployment(replicas=9)])
    twin = sandboxes.fork(stored(sandbox))
    whole = run(twin, seconds=30)
    shorten_slices(monkeypatch)
    assert run(sandbox, seconds=30).slices > whole.slices
    assert state(sandbox) == state(twin)


@pytest.mark.parametrize("other", ["nobody", "waits", "stays", "came by"])
def test_a_slice_goes_on_only_while_nobody_else_wants_the_server(sandbox, monkeypatch, settings, other):
    monkeypatch.setattr(slices, "SLICE_SECONDS", 0)
    monkeypatch.setattr(slices, "LONGEST_SLICE_SECONDS", PATIENCE)
    act(sandbox, apply=[node(), deployment(replicas=100)])
    started, run_normally = runs.start(sandbox, {"until": "settled"}), Simulation.run

    def run_after_a_visit(sim, *arguments):
        with company.present():
            pass
        return run_normally(sim, *arguments)

    with ExitStack() as others:
        if other in ("waits", "stays"):
            others.enter_context(company.present())
        if other == "waits":
            others.enter_context(company.waiting())
        if other == "came by":
            monkeypatch.setattr(Simulation, "run", run_after_a_visit)
        tasks.advance_run(sandbox.id, started.id, 0)
    alone = other in ("nobody", "waits") and not settings.DATABASE_URL
    assert Run.objects.get().state == ("finished" if alone else "running")


def test_runs_take_turns_in_order_and_count_their_seconds_from_their_own_start(sandbox):
    first, second = runs.start(sandbox, {"seconds": 10}), runs.start(sandbox, {"seconds": 5})
    runs.advance(sandbox.id, second.id, 0)
    assert stored(sandbox).clock == 0
    list(each_slice(sandbox))
    assert [Run.objects.get(id=run.id).clock for run in (first, second)] == [10_000, 15_000]


def test_an_engine_error_fails_the_run_and_leaves_the_sandbox_usable(sandbox, monkeypatch):
    act(sandbox, apply=[node(), deployment()])
    with monkeypatch.context() as patch:
        break_the_engine(patch)
        failed = run(sandbox)
    assert failed.state == "failed" and "failed with KeyError" in failed.error
    assert not state(sandbox).pods
    assert run(sandbox).state == "finished" and len(state(sandbox).pods) == 3


def test_an_error_of_the_databases_driver_is_not_called_a_bug():
    assert "may be restarting" in cause_of(connection.Database.OperationalError())


def test_the_worker_takes_up_a_run_whose_message_was_lost(sandbox):
    act(sandbox, apply=[node(), deployment()])
    waiting = runs.start(sandbox, {"until": "settled"})
    assert app.control.purge()
    with background():
        assert wait_for(waiting).state == "finished"


def test_a_playing_sandbox_with_nothing_due_asks_for_no_slice_until_it_is_idle(sandbox):
    run(sandbox)
    playing = playback.set_playback(sandbox.id, playing=True)
    assert playback.queue_due_slices() == anchor.idle_at(playing)


def test_the_ticker_does_not_wait_for_a_sandbox_that_is_being_written(sandbox):
    other = sandboxes.create()
    for each in (sandbox, other):
        playback.set_playback(each.id, playing=True)
    Sandbox.objects.update(wake_at=1)

    def tick():
        with closing(connection):
            return playback.queue_due_slices()

    with ThreadPoolExecutor() as pool, locked(sandbox.id):
        assert pool.submit(tick).result(PATIENCE) == 1  # which is past, so it looks again soon
    assert stored(other).wake_at > 1


def test_playback_gives_way_to_a_crowd_for_a_bounded_time_and_then_catches_up():
    lag = Lag(0)
    assert lag.at(1, crowded=False) == 0
    assert 0 < lag.at(10, crowded=True) <= 0.1
    assert [lag.at(10 + tick / 20, crowded=True) for tick in range(1000)][-1] == LONGEST_LAG_SECONDS
    assert 0 < lag.at(61, crowded=False) < LONGEST_LAG_SECONDS
    assert lag.at(70, crowded=False) == 0


def test_a_slice_is_asked_for_once_and_only_after_the_lag(sandbox, monkeypatch):
    asked = []
    monkeypatch.setattr(playback, "ask_for", lambda *task: asked.append(task))
    playback.set_playback(sandbox.id, playing=True)
    Sandbox.objects.update(wake_at=time.time() - 100)
    playback.queue_due_slices(lag=1000)
    assert asked == []
    for _ in range(2):
        playback.queue_due_slices(lag=1)
    assert asked == [("play_slice", sandbox.id)]


def test_a_slice_that_the_database_refuses_stops_its_run_or_playback_with_a_cause(sandbox, monkeypatch):
    act(sandbox, apply=[node(), deployment()])
    playback.set_playback(sandbox.id, playing=True)
    waiting, before = runs.start(sandbox, {"until": "settled"}), stored(sandbox).revision
    monkeypatch.setattr(sql, "delete", lambda *_, **__: sql.execute("DELETE FROM nowhere", ()))
    runs.advance(sandbox.id, waiting.id, waiting.slices)
    playback.play_slice(sandbox.id)
    after = stored(sandbox)
    assert Run.objects.get().state == "failed"
    assert after.halted and (after.playing, after.revision) == (False, before)


def test_playback_stops_where_nobody_had_watched_for_too_long(sandbox):
    playback.set_playback(sandbox.id, playing=True, speed=2)
    yesterday = time.time() - 24 * 3600
    Sandbox.objects.update(anchored_at=yesterday, seen_at=yesterday)
    playback.play_slice(sandbox.id)
    paused = stored(sandbox)
    assert (paused.playing, paused.clock) == (False, 2 * anchor.IDLE_SECONDS * 1000)
    assert "nobody watching" in paused.halted


def test_being_seen_keeps_playback_going(sandbox):
    playback.set_playback(sandbox.id, playing=True)
    began = time.time()
    Sandbox.objects.update(seen_at=began - anchor.IDLE_SECONDS / 2)
    playback.note_seen(stored(sandbox))
    assert stored(sandbox).seen_at >= began


def test_an_engine_error_pauses_playback_and_says_why(sandbox, monkeypatch):
    playback.set_playback(sandbox.id, playing=True)
    break_the_engine(monkeypatch)
    playback.play_slice(sandbox.id)
    assert not stored(sandbox).playing and "failed with KeyError" in stored(sandbox).halted
