"""The engines that this process keeps in memory. Callers hold the sandbox's lock."""

import threading
import time
from itertools import takewhile
from operator import attrgetter
from typing import NamedTuple

from sandbox.engine.simulation import Simulation
from sandbox.models import Sandbox
from sandbox.store import journal

MOST_ENGINES = 400  # a lecture hall, each student with a copy
MOST_STORED_BYTES = 256 * 2**20  # a stand-in for their size in memory
IDLE_SECONDS, SMALL_BYTES = 60, 2**20  # a small engine loads in milliseconds, so it is not kept for long


class _Kept(NamedTuple):
    sim: Simulation
    revision: int
    stored_bytes: int
    used_at: float


_kept: dict[str, _Kept] = {}  # least recently used first
_guard = threading.Lock()


def take(sandbox: Sandbox) -> Simulation:
    """The engine as of `sandbox.revision`. Unless it is handed to `keep`, it is dropped."""
    with _guard:
        kept = _kept.pop(sandbox.id, None)
    if kept is None or kept.revision > sandbox.revision:
        return journal.load(sandbox.id, sandbox.revision)
    if kept.revision < sandbox.revision:
        try:
            missed = journal.changes_between(sandbox.id, kept.revision, sandbox.revision)
        except journal.Thinned:
            return journal.load(sandbox.id, sandbox.revision)
        for changes in missed:
            kept.sim.catch_up(changes)
    return kept.sim


def keep(sandbox: Sandbox, sim: Simulation) -> None:
    with _guard:
        now, size = time.monotonic(), sandbox.checkpoint_bytes + sandbox.journal_bytes
        for key, kept in list(takewhile(lambda item: now - item[1].used_at > IDLE_SECONDS, _kept.items())):
            if kept.stored_bytes < SMALL_BYTES:
                del _kept[key]
        _kept[sandbox.id] = _Kept(sim, sandbox.revision, size, now)
        while len(_kept) > MOST_ENGINES or (
            len(_kept) > 1 and sum(map(attrgetter("stored_bytes"), _kept.values())) > MOST_STORED_BYTES
        ):
            del _kept[next(iter(_kept))]


def forget(sandbox_id: str) -> None:
    with _guard:
        _kept.pop(sandbox_id, None)


def forget_all() -> None:
    with _guard:
        _kept.clear()
