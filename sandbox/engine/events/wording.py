"""Amounts, times and lists for plain sentences."""

from collections.abc import Sequence

from sandbox.engine.records import SECOND


def _short(number: float) -> str:
    return f"{number:.{2 if number < 10 else 1 if number < 100 else 0}f}".removesuffix(".00").removesuffix(
        ".0"
    )


def size(count: int) -> str:
    for shift, unit in ((40, "TiB"), (30, "GiB"), (20, "MiB"), (10, "KiB")):
        if count >> shift > 0:
            text = _short(count / 2**shift)
            return f"{text.rstrip('0') if '.' in text else text} {unit}"
    return plural(count, "byte")


def amount(resource: str, units: int) -> str:
    """`6 GiB of memory`, `500m CPU`, `2 nvidia.com/gpu`."""
    if resource == "cpu":
        return f"{units}m CPU" if units % 1000 else plural(units // 1000, "CPU")
    if resource == "pods":
        return plural(units, "pod slot")
    if resource in ("memory", "ephemeral-storage") or resource.startswith("hugepages-"):
        return f"{size(units)} of {resource}"
    return f"{units} {resource}"


def span(milliseconds: int) -> str:
    minutes, seconds = divmod(round(milliseconds / SECOND), 60)
    hours, minutes = divmod(minutes, 60)
    parts = [f"{count} {unit}" for count, unit in ((hours, "h"), (minutes, "min"), (seconds, "s")) if count]
    return " ".join(parts[:2]) or "under a second"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], most: int = 4) -> str:
    shown = [*items[: most - 1], f"{len(items) - most + 1} more"] if len(items) > most else list(items)
    return f"{', '.join(shown[:-1])} and {shown[-1]}" if len(shown) > 1 else "".join(shown)


def bare(key: str) -> str:
    """The name in `namespace/name`."""
    return key.rpartition("/")[2]
