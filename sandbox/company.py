"""Who else is using the one-process server. A run that has it to itself need not stop to let others in."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings

_present: set[object] = set()  # open connections, and tasks under way
_waiting: set[object] = set()  # those of them that only wait for a task to end
_latest: object = None


@contextmanager
def present() -> Iterator[None]:
    global _latest
    _latest = me = object()
    _present.add(me)
    try:
        yield
    finally:
        _present.remove(me)


@contextmanager
def waiting() -> Iterator[None]:
    _waiting.add(me := object())
    try:
        yield
    finally:
        _waiting.remove(me)


def solitude() -> Callable[[], bool]:
    """For a task: whether it is alone, and nobody has come by since this call."""
    if settings.REDIS_URL or settings.DATABASE_URL:
        return lambda: False  # other processes cannot be seen from here
    latest = _latest
    return lambda: _latest is latest and len(_present) - len(_waiting) == 1
