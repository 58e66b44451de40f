"""Interpreter settings for a process that holds engines."""

import gc
import sys


def tune_interpreter() -> None:
    """Call once everything is imported."""
    # An engine makes many objects and few cycles, so most collections would find nothing.
    gc.freeze()
    gc.set_threshold(200_000, 10, 10)
    # A request gives up the GIL at each query, and by default would wait 5 ms to get it back from a run.
    sys.setswitchinterval(0.0005)
