"""A CronJob's schedule. Kubernetes' dialect of cron is read here, and cronsim walks the calendar."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, timedelta, tzinfo
from functools import cache, lru_cache
from itertools import count
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

lazy from cronsim import CronSim, CronSimError

from sandbox.engine.objects.durations import EPOCH, parse_duration
from sandbox.engine.records import SECOND

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
_FIELDS = ((0, 59, ()), (0, 23, ()), (1, 31, ()), (1, 12, _MONTHS), (0, 6, _WEEKDAYS))
_DESCRIPTORS = {
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
    "@monthly": "0 0 1 * *",
    "@weekly": "0 0 * * 0",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@hourly": "0 * * * *",
}
_LONGEST = 1000
_MILLISECOND = timedelta(milliseconds=1)
zone_names = cache(available_timezones)


def zone_named(name: str | None) -> tzinfo:
    """Without one, the controller manager's own, which here is UTC."""
    return ZoneInfo(name) if name else UTC


class Schedule(NamedTuple):
    fields: str = ""
    every: int = 0

    @staticmethod
    @lru_cache(maxsize=1024)
    def parse(text: str) -> Schedule:
        """Raises ValueError, in Kubernetes' words."""
        if len(text) > _LONGEST:
            raise ValueError(f"kubesandbox reads schedules of at most {_LONGEST:,} characters")
        if text.startswith("@every "):
            return Schedule(every=max(_duration(text) // SECOND, 1) * SECOND)
        if text.startswith("@") and text not in _DESCRIPTORS:
            raise ValueError(f"unrecognized descriptor: {text}")
        fields = _DESCRIPTORS.get(text, text).split()
        if len(fields) != len(_FIELDS):
            raise ValueError(f"expected exactly 5 fields, found {len(fields)}: [{' '.join(fields)}]")
        listed = [_field(field, *bounds) for field, bounds in zip(fields, _FIELDS, strict=True)]
        return Schedule(" ".join(listed) if all(listed) else "")

    def after(self, start: int, zone: tzinfo) -> Iterator[int]:
        return (
            count(start // SECOND * SECOND + self.every, self.every)
            if self.every
            else self._walk(start, zone)
        )

    def between(self, start: int, end: int, zone: tzinfo) -> Iterator[int]:
        """The times after `start` and up to `end`, latest first."""
        if self.every:
            yield from reversed(range(next(self.after(start, zone)), end + 1, self.every))
            return
        for at in self._walk(end + 1, zone, reverse=True):
            if at <= start:
                return
            yield at

    def _walk(self, start: int, zone: tzinfo, *, reverse: bool = False) -> Iterator[int]:
        # With a field for seconds, cronsim skips and repeats times at a clock change, as Kubernetes does.
        with suppress(CronSimError):  # a date such as 30 February is valid, and never comes
            local = (EPOCH + start * _MILLISECOND).astimezone(zone)
            for moment in CronSim(f"0 {self.fields}", local, reverse=reverse):
                yield (moment - EPOCH) // _MILLISECOND


def _duration(text: str) -> int:
    length = text.removeprefix("@every ")
    try:
        return parse_duration(length)
    except ValueError:
        fault = "missing unit in duration" if length.isdecimal() else "invalid duration"
        raise ValueError(f'failed to parse duration {text}: time: {fault} "{length}"') from None


def _field(text: str, low: int, high: int, names: tuple[str, ...]) -> str:
    """Its values one by one, or `*`. The two fields for days are alternatives unless one of them is `*`."""
    values: set[int] = set()
    anything = False
    for part in filter(None, text.split(",")):
        span, *steps = part.split("/")
        ends = span.split("-")
        if star := ends[0] in ("*", "?"):
            first, last = low, high
        else:
            first = _value(ends[0], low, names)
            if len(ends) > 2:
                raise ValueError(f"too many hyphens: {part}")
            last = _value(ends[1], low, names) if len(ends) == 2 else high if steps else first
        if len(steps) > 1:
            raise ValueError(f"too many slashes: {part}")
        step = _value(steps[0], 0, ()) if steps else 1
        if first < low:
            raise ValueError(f"beginning of range ({first}) below minimum ({low}): {part}")
        if last > high:
            raise ValueError(f"end of range ({last}) above maximum ({high}): {part}")
        if first > last:
            raise ValueError(f"beginning of range ({first}) beyond end of range ({last}): {part}")
        if not step:
            raise ValueError(f"step of range should be a positive number: {part}")
        anything |= star and step == 1
        values.update(range(first, last + 1, step))
    return "*" if anything else ",".join(map(str, sorted(values)))


def _value(text: str, low: int, names: tuple[str, ...]) -> int:
    if text.lower() in names:
        return low + names.index(text.lower())
    if not re.fullmatch("[+-]?[0-9]{1,18}", text):
        raise ValueError(f'failed to parse int from {text}: strconv.Atoi: parsing "{text}": invalid syntax')
    if int(text) < 0:
        raise ValueError(f"negative number ({int(text)}) not allowed: {text}")
    return int(text)
