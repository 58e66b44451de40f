"""What runs and playback share: the engine works in short slices, so that others get a turn."""

import logging
import threading
import time
from collections.abc import Callable
from math import inf

from django.db import InterfaceError, OperationalError, connection

from sandbox import company
from sandbox.engine.actions import Goal, Progress, Until
from sandbox.engine.admission.capacity import TooMuchWork
from sandbox.engine.events import Event
from sandbox.engine.simulation import Simulation
from sandbox.formats.errors import InputError
from sandbox.monitoring import metrics
from sandbox.store.journal import UnknownFormat

SLICE_SECONDS = 0.25
LONGEST_SLICE_SECONDS = 5
MOST_SECONDS = 60
LOST_SECONDS = 10  # a slice not done this long after it was asked for is asked for again
# The database is away or full. Django lets the driver's own error through when it closes a cursor.
STORAGE_ERRORS = (OperationalError, InterfaceError, connection.Database.OperationalError)  # type: ignore[attr-defined]

stopping = threading.Event()
"""Set while the process shuts down."""

log = logging.getLogger(__name__)


def run_slice(sim: Simulation, goal: Goal, seconds: float = inf) -> Progress:
    return sim.run(goal, _for(min(seconds, SLICE_SECONDS)))


def run_while_alone(sim: Simulation, goal: Goal) -> Progress:
    """A slice that goes on while nobody else wants the server, so that fewer passing states are stored."""
    in_slice, in_time, alone = _for(SLICE_SECONDS), _for(LONGEST_SLICE_SECONDS), company.solitude()
    return sim.run(goal, lambda: in_slice() or (alone() and in_time() and not stopping.is_set()))


def run_to_event(
    sim: Simulation, until: int, wanted: Callable[[Event], bool], seconds: float = SLICE_SECONDS
) -> list[Event]:
    """Stop at the first instant that has wanted events, and give them. Or at `until`, or after `seconds`."""
    in_time = _for(seconds)
    while True:
        heard, due = len(sim.cluster.events), sim.next_due()
        sim.run(Until(until if due is None else min(due, until)), in_time)
        found = [event for event in sim.cluster.events[heard:] if wanted(event)]
        if found or sim.now >= until or not in_time():
            return found


def _for(seconds: float) -> Callable[[], bool]:
    end = time.monotonic() + seconds
    return lambda: time.monotonic() < end


def deadline(instead: str) -> Callable[[], None]:
    """A pulse for work that a request waits for, and that keeps other writers out meanwhile."""
    end = time.monotonic() + MOST_SECONDS

    def pulse() -> None:
        if time.monotonic() > end:
            raise InputError(
                f"the cluster took more than {MOST_SECONDS} seconds to settle, so nothing was done; {instead}"
            )

    return pulse


def report(error: Exception) -> None:
    if isinstance(error, STORAGE_ERRORS):
        metrics.failures.labels("database").inc()
        log.error("The database failed: %s", error)
    else:
        metrics.failures.labels("bug").inc()
        log.error("Work on a sandbox failed", exc_info=error)


def cause_of(error: Exception) -> str:
    """Tell the user why work was dropped. A bug also goes to the log."""
    if isinstance(error, UnknownFormat | TooMuchWork | InputError):
        return str(error)
    report(error)
    if isinstance(error, STORAGE_ERRORS):
        return (
            "The server's database cannot be used just now: it may be restarting, or its disk may be full. "
            "What was stored before is safe."
        )
    return (
        f"kubesandbox failed with {type(error).__name__}, which is no fault of your cluster. The sandbox "
        "is as it was last stored, and the server's log has the details."
    )
