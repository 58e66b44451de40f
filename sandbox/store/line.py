"""The surviving line of history: the revisions that led to a given one, less those that were undone."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.db.models import Q, QuerySet

from sandbox.models import JournalEntry, Sandbox
from sandbox.store.prepared import prepared

REVISIONS_PER_QUERY = 500
_FIRST_PAGE, _LARGEST_PAGE = 4, 256


@dataclass(frozen=True)
class Line:
    sandbox_id: str
    spans: list[range]  # unbroken stretches of revisions, latest first; a rewind starts each but the oldest

    def __contains__(self, revision: int) -> bool:
        return any(revision in span for span in self.spans)

    def walk(self, wanted: Q, columns: tuple[str, ...] = ()) -> Iterator[tuple[Any, ...]]:
        """The revision and `columns` of the wanted entries, latest first.

        They are fetched in growing pages, since most readers want only the last few.
        """
        size = _FIRST_PAGE
        for span in self.spans:
            last = span.stop - 1
            while page := _pages(wanted, columns, size)(self.sandbox_id, span.start, last):
                yield from page
                if len(page) < size:
                    break
                last, size = page[-1][0] - 1, min(size * 4, _LARGEST_PAGE)


def up_to(sandbox_id: str, through: int, after: int = 0) -> Line:
    spans = []
    for revision, restored in _jumps(sandbox_id, after, through):
        if restored and revision <= through:
            spans.append(range(revision, through + 1))
            through = restored
    return Line(sandbox_id, [*spans, range(after + 1, through + 1)] if through > after else spans)


def of(sandbox: Sandbox) -> Line:
    return up_to(sandbox.id, sandbox.revision)


def rewinds(sandbox_id: str) -> QuerySet[JournalEntry]:
    return JournalEntry.objects.filter(sandbox=sandbox_id, restores__isnull=False).order_by("-revision")


def merges(sandbox_id: str, after: int, through: int) -> QuerySet[JournalEntry]:
    """The entries that stand for a stretch of thinned history."""
    return JournalEntry.objects.filter(
        sandbox=sandbox_id, follows__isnull=False, revision__gt=after, revision__lte=through
    )


@prepared
def _jumps(sandbox_id: str, after: int, through: int) -> QuerySet[Any, Any]:
    between = rewinds(sandbox_id).filter(revision__gt=after, revision__lte=through)
    return between.values_list("revision", "restores")


@lru_cache(maxsize=64)
def _pages(wanted: Q, columns: tuple[str, ...], size: int) -> Callable[[str, int, int], list[Any]]:
    @prepared
    def page(sandbox_id: str, first: int, last: int) -> QuerySet[Any, Any]:
        entries = JournalEntry.objects.filter(
            wanted, sandbox=sandbox_id, revision__gte=first, revision__lte=last
        )
        return entries.order_by("-revision").values_list("revision", *columns)[:size]

    return page
