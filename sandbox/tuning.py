"""Interpreter settings for a process that holds engines."""

import gc
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
lazy import ctypes

_LOOK_SECONDS, _MOST_LOOKS_PUT_OFF = 2, 10
_WORTH_COLLECTING, _STILL_FILLING = 1.1, 1.05  # times the blocks at the last collection, and at the last look
_M_ARENA_MAX = -8

_undisturbed: set[object] = set()


def use_one_heap() -> None:
    """Call before starting threads. With a heap for each, a server grows to the sum of their peaks."""
    _ask_glibc("mallopt", _M_ARENA_MAX, 1)


def collect_seldom() -> None:
    """Imports and engines make many objects and few cycles. Collecting would take a fifth of their time."""
    gc.set_threshold(4_000_000, 2, 2)


@cache
def tune_interpreter() -> None:
    """Call once everything is imported."""
    gc.freeze()
    collect_seldom()
    threading.Thread(target=_collect_in_lulls, name="collector", daemon=True).start()
    # A request gives up the GIL at each query, and by default would wait 5 ms to get it back from a run.
    sys.setswitchinterval(0.0005)


@contextmanager
def no_lull() -> Iterator[None]:
    """For work that someone waits for. A collection would hold it up by as much as half a second."""
    _undisturbed.add(work := object())
    try:
        yield
    finally:
        _undisturbed.remove(work)


def _collect_in_lulls() -> None:
    """Only a collection frees a dropped engine or a closed stream."""
    collected = looked = sys.getallocatedblocks()
    busy_looks = 0
    while True:
        time.sleep(_LOOK_SECONDS)
        blocks = sys.getallocatedblocks()
        busy_looks = busy_looks + 1 if _undisturbed else 0
        may_collect = not busy_looks or busy_looks > _MOST_LOOKS_PUT_OFF
        if may_collect and collected * _WORTH_COLLECTING < blocks < looked * _STILL_FILLING:
            gc.collect()
            _ask_glibc("malloc_trim", 0)
            collected = blocks = sys.getallocatedblocks()
        collected, looked = min(collected, blocks), blocks


def _ask_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
