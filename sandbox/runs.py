"""A run is a chain of short tasks. Its progress is committed with each slice, so any may be repeated."""

import time

import msgspec
from django.db import transaction
from django.db.models import Min, QuerySet

from sandbox import playback
from sandbox.celery import ask_for
from sandbox.engine.actions import Goal
from sandbox.engine.admission.capacity import TooMuchWork
from sandbox.engine.records import Json
from sandbox.formats.actions import read_run
from sandbox.models import Run, Sandbox
from sandbox.slices import LOST_SECONDS, SLICE_SECONDS, cause_of, run_while_alone
from sandbox.store import hints
from sandbox.store.turns import Overtaken, changing, locked, prepared_to_fail, storing
from sandbox.waiting import wake_waiters

MOST_MINUTES = 15  # of work for one run

_goals: msgspec.msgpack.Decoder[Goal] = msgspec.msgpack.Decoder(Goal)


def unended(sandbox_id: str) -> QuerySet[Run]:
    """In the order in which they take their turns."""
    return Run.objects.filter(state__in=Run.UNENDED, sandbox=sandbox_id).order_by("id")


def start(sandbox: Sandbox, request: Json) -> Run:
    read_run(request)  # refused now, and not in the worker
    with storing():
        run = Run.objects.create(sandbox=sandbox, request=request, clock=sandbox.clock, queued_at=time.time())
        transaction.on_commit(lambda: _queue(run))
        hints.announce(sandbox)
    return run


def cancel(run: Run) -> Run:
    """End the run where its last slice left off. A run that has ended stays as it is."""
    with locked(run.sandbox_id) as sandbox:
        _end(sandbox, run, Run.State.CANCELLED)
    return Run.objects.get(id=run.id)


def stop(sandbox_id: str) -> Sandbox:
    with locked(sandbox_id) as sandbox:
        cancel_all(sandbox)
        hints.announce(sandbox)
    return sandbox


def cancel_all(sandbox: Sandbox) -> None:
    """For whoever holds the sandbox's lock."""
    if unended(sandbox.id).update(state=Run.State.CANCELLED):
        transaction.on_commit(wake_waiters)


def advance(sandbox_id: str, run_id: int, slices: int) -> None:
    """Do the run's next slice, unless it was done already or another run is ahead."""
    with locked(sandbox_id) as sandbox:
        run = unended(sandbox_id).first()
        if run is None or (run.id, run.slices) != (run_id, slices):
            return
        try:
            with prepared_to_fail():
                _do_slice(sandbox, run)
        except Overtaken:
            _hand_on(sandbox_id)
        except Exception as error:
            if unended(sandbox_id).exists():  # or else its sandbox was deleted under it
                _end(sandbox, run, Run.State.FAILED, cause_of(error))
        else:
            _hand_on(sandbox_id)


def requeue(older_than: float = LOST_SECONDS) -> None:
    """Ask again for slices whose messages may have died with a broker or a worker."""
    wall = time.time()
    firsts = Run.objects.filter(state__in=Run.UNENDED).values("sandbox").annotate(first=Min("id"))
    for run in Run.objects.filter(id__in=firsts.values("first"), queued_at__lte=wall - older_than):
        Run.objects.filter(id=run.id).update(queued_at=wall)
        _queue(run)


def _do_slice(sandbox: Sandbox, run: Run) -> None:
    if run.slices * SLICE_SECONDS >= MOST_MINUTES * 60:
        raise TooMuchWork(f"over {MOST_MINUTES} minutes of work in one run")
    with changing(sandbox) as turn:
        if run.remaining is None:
            playback.catch_up(sandbox, turn.sim)
            goal = read_run(run.request).goal(turn.sim.cluster.counters)
        else:
            goal = _goals.decode(run.remaining)
        began = time.monotonic()
        progress = run_while_alone(turn.sim, goal)
        # Playback goes on from wherever the run leaves the clock.
        sandbox.anchored_at = run.queued_at = time.time()
        run.slices += max(int((time.monotonic() - began) / SLICE_SECONDS), 1)  # a long one counts as several
        run.clock, run.loops = turn.sim.now, list(progress.loops)
        if progress.remaining is None:
            run.state, run.remaining = Run.State.FINISHED, None
        else:
            run.state, run.remaining = Run.State.RUNNING, msgspec.msgpack.encode(progress.remaining)
        turn.also_save.append(run)
    if progress.remaining is None:
        transaction.on_commit(wake_waiters)


def _end(sandbox: Sandbox, run: Run, state: Run.State, error: str = "") -> None:
    if unended(sandbox.id).filter(id=run.id).update(state=state, error=error):
        transaction.on_commit(wake_waiters)
        hints.announce(sandbox)
        _hand_on(sandbox.id)


def _hand_on(sandbox_id: str) -> None:
    def queue_first() -> None:
        if run := unended(sandbox_id).first():
            _queue(run)

    # After the commit, so that a run started meanwhile is either seen here or finds its way clear.
    transaction.on_commit(queue_first)


def _queue(run: Run) -> None:
    ask_for("advance_run", run.sandbox_id, run.id, run.slices)
