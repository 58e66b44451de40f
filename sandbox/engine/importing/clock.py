"""An export's timestamps on the sandbox's clock, where the latest of them is now."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from sandbox.engine.objects.durations import LONGEST, time_of, timestamp
from sandbox.engine.records import Json

_TIME_FIELD = re.compile(".*(Time|Timestamp)")


class ExportClock:
    def __init__(self, objects: Iterable[Json], now: int) -> None:
        self.now = now
        stamps = {stamp for item in objects for stamp in _past_moments(item) if isinstance(stamp, str)}
        self._shift = now - max(_readable(stamps), default=now)

    def at(self, stamp: str | None, otherwise: int | None = None) -> int:
        """For a timestamp that has been decoded."""
        if not stamp or stamp < "1971":  # Go's zero time, or the Unix epoch for what never started
            return self.now if otherwise is None else otherwise
        return min(max(time_of(stamp) + self._shift, self.now - LONGEST), self.now)

    def shifted(self, value: Any) -> Any:
        """A decoded status or event."""
        if isinstance(value, list):
            return [self.shifted(each) for each in value]
        if not isinstance(value, dict):
            return value
        return {field: self._shifted_field(field, inner) for field, inner in value.items()}

    def _shifted_field(self, field: str, value: Any) -> Any:
        if isinstance(value, str) and _TIME_FIELD.fullmatch(field) and list(_readable([value])):
            return timestamp(self.at(value))
        return self.shifted(value)


def _past_moments(item: Json) -> Iterator[Any]:
    yield item.get("lastTimestamp")
    if isinstance(metadata := item.get("metadata"), dict):
        yield metadata.get("creationTimestamp")
    status = item.get("status")
    if isinstance(status, dict) and isinstance(conditions := status.get("conditions"), list):
        for each in conditions:
            if isinstance(each, dict):
                yield each.get("lastHeartbeatTime") or each.get("lastTransitionTime")


def _readable(stamps: Iterable[str]) -> Iterator[int]:
    for stamp in stamps:
        with suppress(ValueError, TypeError):  # decoding refuses the object that holds it
            yield time_of(stamp)
