"""Tables and phrases that all the answers share."""

from collections.abc import Iterable, Sequence

from sandbox.advice import tables
from sandbox.advice.types import Table
from sandbox.engine.events.wording import amount, size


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


def phrase(resource: str, units: int) -> str:
    """An amount for a sentence. Whole clusters have too many CPUs to count in thousandths."""
    if resource == "cpu" and units > 1000:
        return f"{figure(resource, units)} CPUs"
    return amount(resource, units)


def share(part: int, whole: int) -> str:
    return f"{part / whole:.0%}" if whole else "-"


def agreeing(count: int, one: str, many: str) -> str:
    return one if count == 1 else many


def some_of(count: int, total: int, noun: str) -> str:
    """`2 of the 5 nodes`, or `every node`."""
    return f"every {noun}" if count == total else f"{count:,} of the {total:,} {noun}s"
