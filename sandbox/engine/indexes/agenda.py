"""The earliest row of a table of numbers."""

from collections import deque
from heapq import heappop, heappush

from sandbox.engine.state import Table


class Earliest:
    def __init__(self, table: Table[str, int]) -> None:
        self._rows = table.rows
        self._heap: list[tuple[int, str]] = []
        table.index = self._update

    def _update(self, key: str, old: int | None, new: int | None) -> None:
        if new is not None:
            heappush(self._heap, (new, key))

    def peek(self) -> tuple[int, str] | None:
        heap = self._heap
        while heap:
            if self._rows.get(heap[0][1]) == heap[0][0]:
                return heap[0]
            heappop(heap)
        return None


class Line:
    """The same for numbers that come in rising order, but for those that are loaded or rolled back to."""

    def __init__(self, table: Table[str, int]) -> None:
        self._rows = table.rows
        self._line: deque[tuple[int, str]] = deque()
        self._in_order = True
        table.index = self._update

    def _update(self, key: str, old: int | None, new: int | None) -> None:
        if new is not None:
            if self._line and new < self._line[-1][0]:
                self._in_order = False
            self._line.append((new, key))
        elif not self._rows:
            self._line.clear()  # an engine that only follows another never asks for the first

    def first(self) -> str | None:
        if not self._in_order:
            self._line, self._in_order = (
                deque(sorted([(place, key) for key, place in self._rows.items()])),
                True,
            )
        line = self._line
        while line:
            place, key = line[0]
            if self._rows.get(key) == place:
                return key
            line.popleft()
        return None
