"""Timestamps shifted so that simulated now is wall now, since clients work out ages for themselves."""

import math
import time
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any

from sandbox.engine.objects.durations import EPOCH
from sandbox.engine.objects.kinds import SIMULATED
from sandbox.engine.records import Json
from sandbox.models import Sandbox
from sandbox.store import anchor

_STAMPS = {
    "completionTime", "creationTimestamp", "deletionTimestamp", "eventTime", "finishedAt", "firstTimestamp",
    "lastHeartbeatTime", "lastObservedTime", "lastPhaseTransitionTime", "lastProbeTime", "lastScaleTime",
    "lastScheduleTime", "lastSuccessfulTime", "lastTimestamp", "lastTransitionTime", "lastUpdateTime",
    "startTime", "startedAt", "timeAdded", "timestamp",
}  # fmt: skip
_LONGEST_STAMP = 64
_FREE_KEYS = ("labels", "annotations")  # where users may use those names for text of their own
_STAMPED_THROUGHOUT = ("Event", "Node", "NodeMetrics", "PodMetrics")


def simulated_now(sandbox: Sandbox) -> datetime:
    return EPOCH + timedelta(milliseconds=anchor.present(sandbox, time.time()))


def offset_of(sandbox: Sandbox, session: str = "") -> int:
    """The seconds by which the wall clock is ahead.

    It holds still where it can, or an object read twice would seem to have changed: through rounding,
    and for the whole of a kubectl command, which names its `session`.
    """
    exact = time.time() - simulated_now(sandbox).timestamp()
    latest = _remembered(sandbox.id, "")
    if not latest or not -0.5 < exact - latest[0] < 1.5:
        latest[:] = [math.floor(exact)]
    pinned = _remembered(sandbox.id, session)
    if not pinned:
        pinned[:] = latest
    return pinned[0]


@lru_cache(maxsize=1024)
def _remembered(sandbox_id: str, session: str) -> list[int]:
    """A slot for one offset."""
    return []


def shifted(kind: str, item: Json, seconds: int) -> Json:
    """A copy of an object or a patch. What only clients write and read, such as a Lease, is left alone."""
    if kind in _STAMPED_THROUGHOUT:
        return dict(_within(item, seconds))
    fields = ("metadata", "status") if kind in SIMULATED else ("metadata",)
    return item | {field: _within(item[field], seconds) for field in fields if field in item}


def _within(value: Any, seconds: int) -> Any:
    if type(value) is list:
        return [_within(each, seconds) for each in value]
    if type(value) is not dict:
        return value
    copy = dict(value)
    for field, inner in value.items():
        if type(inner) is str:
            if field in _STAMPS and len(inner) <= _LONGEST_STAMP:
                copy[field] = _later(inner, seconds)
        elif inner and field not in _FREE_KEYS:
            copy[field] = _within(inner, seconds)
    return copy


@lru_cache(maxsize=4096)
def _later(stamp: str, seconds: int) -> str:
    try:
        moment = datetime.fromisoformat(stamp).astimezone(UTC) + timedelta(seconds=seconds)
    except ValueError, OverflowError:
        return stamp
    return moment.isoformat(timespec="microseconds" if "." in stamp else "seconds").replace("+00:00", "Z")
