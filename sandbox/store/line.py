"""The surviving line of history: the revisions that led to a given one, less those that were undone."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import Q, QuerySet

from sandbox.models import JournalEntry

REVISIONS_PER_QUERY = 500
_FIRST_PAGE, _LARGEST_PAGE = 4, 256


def rewinds(sandbox_id: str, after: int, through: int) -> QuerySet[JournalEntry]:
    return JournalEntry.objects.filter(
        sandbox=sandbox_id, restores__isnull=False, revision__gt=after, revision__lte=through
    )


def merges(sandbox_id: str, after: int, through: int) -> QuerySet[JournalEntry]:
    """The entries that stand for a stretch of thinned history."""
    return JournalEntry.objects.filter(
        sandbox=sandbox_id, follows__isnull=False, revision__gt=after, revision__lte=through
    )


def spans(sandbox_id: str, through: int, after: int = 0) -> list[range]:
    """Unbroken stretches of revisions, latest first. Each but the oldest starts with a rewind."""
    found = []
    jumps = rewinds(sandbox_id, after, through).order_by("-revision").values_list("revision", "restores")
    for revision, restored in jumps:
        if restored and revision <= through:
            found.append(range(revision, through + 1))
            through = restored
    return [*found, range(after + 1, through + 1)] if through > after else found


def walk(
    sandbox_id: str, through: int, wanted: Q, columns: Sequence[str] = (), after: int = 0
) -> Iterator[tuple[Any, ...]]:
    """The revision and `columns` of the wanted entries on the line, latest first.

    They are fetched in growing pages, since most readers want only the last few.
    """
    entries = JournalEntry.objects.filter(wanted, sandbox=sandbox_id).order_by("-revision")
    rows, size = entries.values_list("revision", *columns), _FIRST_PAGE
    for span in spans(sandbox_id, through, after):
        last = span[-1]
        while page := list(rows.filter(revision__range=(span.start, last))[:size]):
            yield from page
            if len(page) < size:
                break
            last, size = page[-1][0] - 1, min(size * 4, _LARGEST_PAGE)
