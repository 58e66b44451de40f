"""Interpreter settings for a process that holds engines."""

import gc
import sys


def tune_interpreter() -> None:
    """Call once everything is imported."""
    gc.freeze()
    # An engine makes many objects and few cycles, so collections are rare. Those of the older generations
    # must not be rarer still, since only they free a dropped engine or a closed stream.
    gc.set_threshold(50_000, 1, 1)
    # A request gives up the GIL at each query, and by default would wait 5 ms to get it back from a run.
    sys.setswitchinterval(0.0005)
