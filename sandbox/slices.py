"""What runs and playback share: the engine works in short slices, so that others get a turn."""

import logging
import threading
import time
from collections.abc import Callable

from sandbox.engine.actions import Goal, Progress
from sandbox.engine.simulation import Simulation
from sandbox.formats.errors import InputError
from sandbox.store.journal import UnknownFormat

SLICE_SECONDS = 0.25
MOST_SECONDS = 60
LOST_SECONDS = 10  # a slice not done this long after it was asked for is asked for again

stopping = threading.Event()
"""Set while the process shuts down."""

log = logging.getLogger(__name__)


def run_slice(sim: Simulation, goal: Goal, reason_to_stop: Callable[[], object] = lambda: None) -> Progress:
    end = time.monotonic() + SLICE_SECONDS
    return sim.run(goal, lambda: time.monotonic() < end and not reason_to_stop())


def deadline(instead: str) -> Callable[[], None]:
    """A pulse for work that a request waits for, and that keeps other writers out meanwhile."""
    end = time.monotonic() + MOST_SECONDS

    def pulse() -> None:
        if time.monotonic() > end:
            raise InputError(
                f"the cluster took more than {MOST_SECONDS} seconds to settle, so nothing was done; {instead}"
            )

    return pulse


def cause_of(error: Exception) -> str:
    """Tell the user why work was dropped. A bug also goes to the log."""
    if isinstance(error, UnknownFormat):
        return str(error)
    log.error("Work on a sandbox failed", exc_info=error)
    return (
        f"kubesandbox failed with {type(error).__name__}, which is no fault of your cluster. The sandbox "
        "is as it was last stored, and the server's log has the details."
    )
