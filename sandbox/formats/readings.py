"""The times and amounts in a table of usage, as people and their dashboards write them."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache

from sandbox.engine.objects.curves import LARGEST
from sandbox.engine.objects.durations import parse_duration
from sandbox.engine.objects.quantity import Quantity, whole_units
from sandbox.engine.records import SECOND
from sandbox.formats.errors import InputError

_SUFFIXES = {
    "memory": {"b": "", "bytes": "", "k": "k", "kb": "k"}
    | {spelled.lower(): f"{p}i" for p in "KMGT" for spelled in (f"{p}i", f"{p}iB")}
    | {spelled.lower(): p for p in "MGT" for spelled in (p, f"{p}B")},
    "cpu": {"core": "", "cores": "", "n": "n", "u": "u"}
    | dict.fromkeys(("m", "milli", "millicores", "mcores", "mcpu"), "m"),
}
_AMOUNT = re.compile(r"\+?([0-9.,]+)([eE][-+]?[0-9]{1,2})?([a-zA-Z]*)")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:(?:,[0-9]{3}){2,}|(?:\.[0-9]{3}){2,})")
_AMBIGUOUS = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}")
_SPACES = re.compile(r"[\s']")
_NUMBER = re.compile(r"[0-9]{1,16}(?:[.,][0-9]{1,9})?")
_CLOCK = re.compile(r"([0-9]{1,4}):([0-5][0-9])(?::([0-5][0-9]))?")
_FEWEST_BARE_BYTES, _MOST_BARE_MILLICORES = 100_000, 256_000
_EPOCH_IN_MILLISECONDS = 10**11


def unit_in(heading: str) -> str:
    """`mib` in `memory (mib)` or `memory_mib`."""
    last = "".join(re.findall("[a-z]+", heading)[1:][-1:])
    return last if any(last in units for units in _SUFFIXES.values()) else ""


@lru_cache(maxsize=65536)
def read_amount(resource: str, cell: str, heading_unit: str, decimal_comma: bool) -> int:
    """In bytes or millicores. `decimal_comma` is whether the file may come from where that is the custom."""
    form = _AMOUNT.fullmatch(_SPACES.sub("", cell))
    if form and decimal_comma and _AMBIGUOUS.fullmatch(form[1].replace(".", ",")):
        raise InputError(f"{form[1]} could have decimals or thousands; write it another way", field=resource)
    unit = (form[3].lower() or heading_unit) if form else ""
    example, heading = ("512Mi", "memory_mib") if resource == "memory" else ("250m", "cpu_millicores")
    with suppress(ValueError):
        if form and (not unit or unit in _SUFFIXES[resource]):
            number = _plain_number(form[1], resource)
            if form[2]:
                number = f"{float(number + form[2]):.9f}"
            amount = whole_units(resource, Quantity.parse(number + _SUFFIXES[resource].get(unit, "")))
            absurd = (
                0 < amount < _FEWEST_BARE_BYTES if resource == "memory" else amount > _MOST_BARE_MILLICORES
            )
            if absurd and not unit:
                how = f"as in {example}, or in the header, as in {heading}"
                raise InputError(f"{cell} has no unit; write one, {how}", field=resource)
            if amount <= LARGEST:
                return amount
    raise InputError(f'"{cell[:40]}" is not an amount such as {example}', field=resource)


def _plain_number(digits: str, field: str) -> str:
    if _GROUPED.fullmatch(digits):
        return re.sub("[.,]", "", digits)
    if _AMBIGUOUS.fullmatch(digits):
        raise InputError(
            f"the comma in {digits} could mark decimals or thousands; write it without", field=field
        )
    if "," in digits and "." in digits:
        digits = digits.replace(min(",.", key=digits.rindex), "")
    return digits.replace(",", ".")


@lru_cache(maxsize=65536)
def read_time(cell: str) -> int:
    """In milliseconds from any start, since only the differences count."""
    if _NUMBER.fullmatch(cell):
        number = float(_plain_number(cell, "time"))
        return round(number if number > _EPOCH_IN_MILLISECONDS else number * SECOND)
    if clock := _CLOCK.fullmatch(cell):
        hours, minutes, seconds = map(int, clock.groups("0"))
        return ((hours * 60 + minutes) * 60 + seconds) * SECOND
    with suppress(ValueError):
        return parse_duration(cell)
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(cell.upper().removesuffix(" UTC").replace("/", "-"))
        return round(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * SECOND)
    forms = "2025-09-01T12:00:00Z, seconds, or a duration such as 10m"
    raise InputError(
        f'"{cell[:40]}" is not a time that can be read only one way; write {forms}', field="time"
    )
