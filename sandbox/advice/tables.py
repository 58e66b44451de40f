"""Evidence, cut to a length that can be read."""

from collections.abc import Sequence

from sandbox.advice.types import Table

MOST_ROWS = 24


def table(
    title: str, columns: Sequence[str], rows: Sequence[Sequence[str]], note: str = "", total: int = 0
) -> Table:
    """`total` is how many rows there are, if not all were made."""
    if (left_out := max(total, len(rows)) - MOST_ROWS) > 0:
        note = f"{note} Not shown: {left_out:,} more.".strip()
    return Table(title, tuple(columns), tuple(tuple(row) for row in rows[:MOST_ROWS]), note)
