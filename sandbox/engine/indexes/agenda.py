"""The earliest row of a table of numbers."""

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
        elif not self._rows:
            self._heap.clear()  # an engine that only follows another may never peek

    def peek(self) -> tuple[int, str] | None:
        heap = self._heap
        while heap:
            if self._rows.get(heap[0][1]) == heap[0][0]:
                return heap[0]
            heappop(heap)
        return None
