"""Interpreter settings for a process that holds engines."""

import ctypes
import gc
import sys
import threading
import time
from functools import cache

_LOOK_SECONDS = 2
_WORTH_COLLECTING, _STILL_FILLING = 1.1, 1.05  # times the blocks at the last collection, and at the last look


@cache
def tune_interpreter() -> None:
    """Call once everything is imported."""
    gc.freeze()
    # An engine makes many objects and few cycles, so collecting as it fills would take a fifth of its time.
    gc.set_threshold(1_000_000, 2, 2)
    threading.Thread(target=_collect_in_lulls, name="collector", daemon=True).start()
    # A request gives up the GIL at each query, and by default would wait 5 ms to get it back from a run.
    sys.setswitchinterval(0.0005)


def _collect_in_lulls() -> None:
    """Only a collection frees a dropped engine or a closed stream."""
    collected = looked = sys.getallocatedblocks()
    while True:
        time.sleep(_LOOK_SECONDS)
        blocks = sys.getallocatedblocks()
        if collected * _WORTH_COLLECTING < blocks < looked * _STILL_FILLING:
            gc.collect()
            _give_back_free_memory()
            collected = blocks = sys.getallocatedblocks()
        collected, looked = min(collected, blocks), blocks


def _give_back_free_memory() -> None:
    """glibc keeps what each thread has freed, so a server would stay as large as all their peaks."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
