"""Waiting in a request for work that a Celery worker does."""

import threading

from django.conf import settings
from django.db import connection

from sandbox.models import Work
from sandbox.slices import stopping

_some_work_ended = threading.Condition()


def wait_for[W: Work](work: W) -> W:
    """Return the work once it has ended, or as it stands if the server stops first."""
    with _some_work_ended:
        work.refresh_from_db()
        while work.state in Work.UNENDED and not stopping.is_set():
            if settings.DATABASE_URL:
                connection.close()  # back to the pool, which long waits would otherwise empty
            _some_work_ended.wait(settings.WORKER_POLL_SECONDS)
            work.refresh_from_db()
    return work


def wake_waiters() -> None:
    with _some_work_ended:
        _some_work_ended.notify_all()
