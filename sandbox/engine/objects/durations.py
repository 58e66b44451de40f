"""Durations as Go writes them, and the simulated clock as timestamps."""

import re
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from sandbox.engine.records import HOUR, MINUTE, SECOND

EPOCH = datetime(2025, 9, 1, tzinfo=UTC)
"""When every sandbox begins: a Monday at midnight."""

_UNITS = {"ns": 1e-6, "us": 1e-3, "µs": 1e-3, "ms": 1, "s": SECOND, "m": MINUTE, "h": HOUR}
_PART = re.compile(r"([0-9]{1,9}(?:\.[0-9]{0,9})?|\.[0-9]{1,9})(ns|us|µs|ms|s|m|h)")
_WHOLE = re.compile(f"(?:{_PART.pattern}){{1,7}}")
LONGEST = 100 * 365 * 24 * HOUR


def parse_duration(text: str) -> int:
    """Milliseconds."""
    if text != "0" and not _WHOLE.fullmatch(text):
        raise ValueError(f'"{text}" is not a duration such as 90s, 10m or 1h30m')
    total = round(sum(float(number) * _UNITS[unit] for number, unit in _PART.findall(text)))
    if total > LONGEST:
        raise ValueError(f'"{text}" is longer than 100 years')
    return total


def format_duration(milliseconds: int) -> str:
    """`10s`, `1m20s`, `5m0s`."""
    minutes, seconds = divmod(milliseconds // SECOND, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}h{minutes}m{seconds}s" if hours else f"{minutes}m{seconds}s" if minutes else f"{seconds}s"


def exact_duration(milliseconds: int) -> str:
    """`90s0ms`, which reads back the same."""
    return "{}s{}ms".format(*divmod(milliseconds, SECOND))


@lru_cache(maxsize=4096)
def timestamp(at: int) -> str:
    return (EPOCH + timedelta(milliseconds=at)).strftime("%Y-%m-%dT%H:%M:%SZ")


@lru_cache(maxsize=4096)
def time_of(stamp: str) -> int:
    return round((datetime.fromisoformat(stamp) - EPOCH).total_seconds() * SECOND)
