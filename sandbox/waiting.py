"""Waiting in a request for work that a Celery worker does."""

import threading
import time

from django.conf import settings
from django.db import connection

from sandbox import company
from sandbox.models import Work
from sandbox.slices import stopping

LONGEST_POLL_SECONDS = 0.25

_waiters: set[threading.Event] = set()


@company.waiting()
def wait_for[W: Work](work: W) -> W:
    """Return the work once it has ended, or as it stands if the server stops first."""
    began, woken = time.monotonic(), threading.Event()
    _waiters.add(woken)
    try:
        work.refresh_from_db()
        while work.state in Work.UNENDED and not stopping.is_set():
            if settings.DATABASE_URL:
                connection.close()  # back to the pool, which long waits would otherwise empty
            # Work that has taken long is looked at less often, so that waiting does not slow it further.
            patience = min((time.monotonic() - began) / 4, LONGEST_POLL_SECONDS)
            woken.wait(max(settings.WORKER_POLL_SECONDS, patience))
            woken.clear()
            work.refresh_from_db()
    finally:
        _waiters.remove(woken)
    return work


def wake_waiters() -> None:
    for waiter in _waiters.copy():
        waiter.set()
