"""The threads beside a web server: the ticker and, when there is no Redis, the Celery worker."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.conf import settings
from django.db import connection

from sandbox import inquiries, playback, runs, turnstile
from sandbox.celery import app
from sandbox.history import thinning
from sandbox.slices import report, stopping
from sandbox.store import receipts
from sandbox.store.hints import ticker_alarm
from sandbox.waiting import wake_waiters

IDLE_TICK_SECONDS = 1.0
LEAST_TICK_SECONDS = 0.04  # so that a hall of playing sandboxes shares each look at the database
LONGEST_LAG_SECONDS = 2.0
LONGEST_LAG_STEP = 0.1  # one sight of a crowd says little about the time for which the ticker slept


@contextmanager
def background() -> Iterator[None]:
    stopping.clear()
    ticker = threading.Thread(target=_tick, name="ticker", daemon=True)
    with nullcontext() if settings.REDIS_URL else _own_worker(), thinning.in_background():
        ticker.start()
        try:
            yield
        finally:
            wind_down()
            ticker.join()


def wind_down() -> None:
    """Stop the ticker, and let the requests that wait for a worker answer."""
    stopping.set()
    ticker_alarm.set()
    wake_waiters()


@contextmanager
def _own_worker() -> Iterator[None]:
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # Django's checks take longer than the rest of its start
    ready = threading.Event()
    worker = app.WorkController(
        hostname="kubesandbox",
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
        ready_callback=lambda _consumer: ready.set(),
    )
    threading.Thread(target=worker.start, name="worker", daemon=True).start()
    if not ready.wait(30):
        raise RuntimeError("The Celery worker did not start.")
    playback.halt_all()
    runs.requeue(older_than=0)
    inquiries.requeue(restarted=True)
    try:
        yield
    finally:
        worker.stop()
        playback.pause_all()
        connection.close()


class Lag:
    """How late playback's slices are asked for. It grows while the turnstile has a crowd, which goes first.

    A later slice, or the sandbox's next click, then does the work of several, as far as one slice can.
    """

    def __init__(self, now: float) -> None:
        self._seconds, self._at = 0.0, now

    def at(self, now: float, *, crowded: bool) -> float:
        passed, self._at = now - self._at, now
        # It shrinks slowly, or the slices that were put off would all come at once.
        seconds = self._seconds + (min(passed, LONGEST_LAG_STEP) if crowded else -passed / 4)
        self._seconds = min(max(seconds, 0), LONGEST_LAG_SECONDS)
        return self._seconds


def _tick() -> None:
    next_chores, lag = 0.0, Lag(time.monotonic())
    while not stopping.is_set():
        delay = IDLE_TICK_SECONDS
        try:
            if time.monotonic() >= next_chores:
                next_chores = time.monotonic() + IDLE_TICK_SECONDS
                runs.requeue()
                inquiries.requeue()
                receipts.forget_old()
                _flush_sqlite()
            late_by = lag.at(time.monotonic(), crowded=turnstile.is_crowded())
            if (wake_at := playback.queue_due_slices(late_by)) is not None:
                delay = min(wake_at - time.time(), settings.WORKER_POLL_SECONDS)
        except Exception as error:
            report(error)
            connection.close()
        # The connection stays open: when SQLite's last one closes, it stops to fold its log back in.
        stopping.wait(LEAST_TICK_SECONDS)
        ticker_alarm.wait(delay - LEAST_TICK_SECONDS)
        ticker_alarm.clear()
    connection.close()


def _flush_sqlite() -> None:
    """Sync the write-ahead log to the disk here, so that no commit has to wait for that."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(PASSIVE)")
