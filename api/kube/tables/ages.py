"""Ages, as kubectl prints them: two or three figures, in one or two units."""

from datetime import datetime

_MINUTE, _HOUR, _DAY, _YEAR = 60, 3600, 86_400, 365 * 86_400
_LETTERS = {1: "s", _MINUTE: "m", _HOUR: "h", _DAY: "d", _YEAR: "y"}
# Below so many seconds: the unit, and the one in which a remainder is shown.
_SCALES = (
    (2 * _MINUTE, 1, None),
    (10 * _MINUTE, _MINUTE, 1),
    (3 * _HOUR, _MINUTE, None),
    (8 * _HOUR, _HOUR, _MINUTE),
    (2 * _DAY, _HOUR, None),
    (8 * _DAY, _DAY, _HOUR),
    (2 * _YEAR, _DAY, None),
    (8 * _YEAR, _YEAR, _DAY),
)


def human_duration(elapsed: float) -> str:
    if elapsed <= -2:  # anything less is put down to clocks that disagree
        return "<invalid>"
    seconds = max(int(elapsed), 0)
    unit, finer = next(((unit, finer) for below, unit, finer in _SCALES if seconds < below), (_YEAR, None))
    whole, rest = divmod(seconds, unit)
    remainder = f"{rest // finer}{_LETTERS[finer]}" if finer and rest >= finer else ""
    return f"{whole}{_LETTERS[unit]}{remainder}"


def between(start: str, end: str) -> str:
    return human_duration((datetime.fromisoformat(end) - datetime.fromisoformat(start)).total_seconds())


class Clock:
    """One moment. It remembers the ages that it has worked out, since replicas share their timestamps."""

    def __init__(self, now: datetime) -> None:
        self.now = now
        self._ages: dict[str, str] = {}

    def since(self, stamp: str | None) -> str:
        if not stamp:
            return "<unknown>"
        if stamp not in self._ages:
            self._ages[stamp] = human_duration((self.now - datetime.fromisoformat(stamp)).total_seconds())
        return self._ages[stamp]
