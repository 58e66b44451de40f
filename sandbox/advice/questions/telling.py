"""Tables and phrases that all the answers share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from sandbox.advice import tables
from sandbox.advice.types import Table
from sandbox.engine.events.wording import size


def table(title: str, columns: Sequence[str], rows: Iterable[Sequence[str]], note: str = "") -> list[Table]:
    """Empty if there are no rows. A long table is cut short, so put the rows that matter first."""
    cells = list(rows)
    return [tables.table(title, columns, cells, note)] if cells else []


def title_of(key: str) -> str:
    """`Deployment shop/web`, from an object's key."""
    kind, _, path = key.partition("/")
    return f"{kind} {path.removeprefix('default/')}"


def figure(resource: str, units: int) -> str:
    """An amount for a cell whose row or column already names the resource."""
    if resource == "cpu":
        return f"{units / 1000:,.3f}".rstrip("0").removesuffix(".")
    if resource in ("memory", "ephemeral-storage") or resource.startswith("hugepages-"):
        return size(units) if units else "0"
    return f"{units:,}"


def share(part: int, whole: int) -> str:
    return f"{part / whole:.0%}" if whole else "-"


def agreeing(count: int, one: str, many: str) -> str:
    return one if count == 1 else many
