"""Sets of a Job's completion indexes, written as `0-2,5`."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple


class Intervals(NamedTuple):
    spans: tuple[tuple[int, int], ...] = ()  # first and last, in order and apart

    @staticmethod
    def parse(text: str) -> Intervals:
        """Of text that has passed validation."""
        parts = [part.split("-") for part in text.split(",") if part]
        return Intervals(tuple((int(ends[0]), int(ends[-1])) for ends in parts))

    @staticmethod
    def of(indexes: Iterable[int]) -> Intervals:
        return Intervals() | Intervals(tuple((index, index) for index in indexes))

    def __or__(self, other: Intervals) -> Intervals:
        merged: list[tuple[int, int]] = []
        for first, last in sorted(self.spans + other.spans):
            if merged and first <= merged[-1][1] + 1:
                merged[-1] = (merged[-1][0], max(merged[-1][1], last))
            else:
                merged.append((first, last))
        return Intervals(tuple(merged))

    @property
    def size(self) -> int:
        return sum(last - first + 1 for first, last in self.spans)

    def below(self, end: int) -> Intervals:
        return Intervals(tuple((first, min(last, end - 1)) for first, last in self.spans if first < end))

    def gaps(self, end: int) -> Iterator[int]:
        """The indexes below `end` that it lacks."""
        start = 0
        for first, last in (*self.below(end).spans, (end, end)):
            yield from range(start, first)
            start = last + 1

    def __str__(self) -> str:
        return ",".join(
            str(first) if first == last else f"{first}{',' if last == first + 1 else '-'}{last}"
            for first, last in self.spans
        )
