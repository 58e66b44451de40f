"""The surviving line of history: the revisions that led to a given one, less those that were undone."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from django.db.models import Q, QuerySet

from sandbox.models import JournalEntry
from sandbox.store.prepared import prepared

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


@prepared
def _jumps(sandbox_id: str, after: int, through: int) -> QuerySet[Any, Any]:
    return rewinds(sandbox_id, after, through).order_by("-revision").values_list("revision", "restores")


@lru_cache(maxsize=64)
def _pages(wanted: Q, columns: tuple[str, ...], size: int) -> Callable[[str, int, int], list[Any]]:
    @prepared
    def page(sandbox_id: str, first: int, last: int) -> QuerySet[Any, Any]:
        entries = JournalEntry.objects.filter(
            wanted, sandbox=sandbox_id, revision__gte=first, revision__lte=last
        )
        return entries.order_by("-revision").values_list("revision", *columns)[:size]

    return page


def spans(sandbox_id: str, through: int, after: int = 0) -> list[range]:
    """Unbroken stretches of revisions, latest first. Each but the oldest starts with a rewind."""
    found = []
    for revision, restored in _jumps(sandbox_id, after, through):
        if restored and revision <= through:
            found.append(range(revision, through + 1))
            through = restored
    return [*found, range(after + 1, through + 1)] if through > after else found


def walk(
    sandbox_id: str, through: int, wanted: Q, columns: tuple[str, ...] = (), after: int = 0
) -> Iterator[tuple[Any, ...]]:
    """The revision and `columns` of the wanted entries on the line, latest first.

    They are fetched in growing pages, since most readers want only the last few.
    """
    size = _FIRST_PAGE
    for span in spans(sandbox_id, through, after):
        last = span[-1]
        while page := _pages(wanted, columns, size)(sandbox_id, span.start, last):
            yield from page
            if len(page) < size:
                break
            last, size = page[-1][0] - 1, min(size * 4, _LARGEST_PAGE)
