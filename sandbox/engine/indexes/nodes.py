"""Nodes as columns of arrays, so that each scheduler plugin can judge them all at once."""

from collections.abc import Callable, Hashable
from itertools import chain, zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sandbox.engine.objects.placement import ZONE
from sandbox.engine.objects.shapes import NodeShape, PodShape
from sandbox.engine.records import Resource

Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
_MOST_CACHED = 4096


class NodeTable:
    """Call `refresh` before reading the columns: they are rebuilt only when someone needs them."""

    def __init__(self, shapes_on: Callable[[str], list[PodShape]]) -> None:
        self.by_name: dict[str, NodeShape] = {}
        self.names: list[str] = []
        self.row_of: dict[str, int] = {}
        self._shapes_on = shapes_on
        self._booked: dict[str, Ints] = {}
        self._booked_cells: dict[str, memoryview] = {}  # the same memory, and quicker one at a time
        self._derived: dict[Hashable, Any] = {}
        self._lasting: dict[Hashable, Any] = {}
        self._kept: dict[Hashable, tuple[Ints, Callable[[NodeShape], int]]] = {}
        self._stale = False

    def update(self, name: str, node: Resource | None) -> None:
        old = self.by_name.pop(name, None)
        if node:
            self.by_name[name] = new = NodeShape(node)
            same_place = old and (old.labels, old.node.serial) == (new.labels, node.serial)
            self._stale |= not (
                old and same_place and (old.allocatable, old.images) == (new.allocatable, new.images)
            )
            for column, of_node in () if self._stale else self._kept.values():
                column[self.row_of[name]] = of_node(new)
        else:
            self._stale = True
        self._derived.clear()
        if self._stale:
            self._lasting.clear()

    def book(self, name: str, shape: PodShape, sign: int) -> None:
        row = self.row_of.get(name)
        if row is not None:
            cells = self._booked_cells
            for resource, amount in shape.bookings.items():
                if resource not in cells:
                    self.booked(resource)
                cells[resource][row] += sign * amount

    def overbooked(self, name: str, shape: PodShape) -> bool:
        """Whether the pods bound to a node request more than it has of something that this shape needs."""
        if self._stale:
            self.refresh()
        row, allocatable, cells = self.row_of[name], self.by_name[name].allocatable, self._booked_cells
        for resource in shape.requests:
            if cells[resource][row] > allocatable.get(resource, 0):
                return True
        return cells["pods"][row] > allocatable.get("pods", 0)

    def refresh(self) -> None:
        if not self._stale:
            return
        self._stale = False
        # Upstream takes the zones in turn, so that any run of nodes is a fair sample of them.
        self.names = [name for turn in zip_longest(*self.zones().values()) for name in turn if name]
        old_rows = np.array([self.row_of.get(name, -1) for name in self.names], dtype=np.int64)
        self.row_of = {name: row for row, name in enumerate(self.names)}
        self._booked = {resource: np.append(column, 0)[old_rows] for resource, column in self._booked.items()}
        self._booked_cells = {resource: column.data for resource, column in self._booked.items()}
        self._kept = {}
        self._book_all_on(np.flatnonzero(old_rows < 0))

    def _book_all_on(self, rows: Ints) -> None:
        """At once, since after a load or a fork that is every pod."""
        shapes = [self._shapes_on(self.names[row]) for row in rows.tolist()]
        numbers = {shape: number for number, shape in enumerate(dict.fromkeys(chain.from_iterable(shapes)))}
        shape_of_pod = np.fromiter(map(numbers.get, chain.from_iterable(shapes)), np.int64)
        row_of_pod = rows.repeat(list(map(len, shapes)))
        for resource in {resource for shape in numbers for resource in shape.bookings}:
            amounts = np.array([shape.bookings.get(resource, 0) for shape in numbers], dtype=np.int64)
            np.add.at(self.booked(resource), row_of_pod, amounts[shape_of_pod])

    def zones(self) -> dict[str, list[str]]:
        """The names of each zone's nodes, oldest first."""

        def grouped() -> dict[str, list[str]]:
            zones: dict[str, list[str]] = {}
            for shape in sorted(self.by_name.values(), key=lambda shape: shape.node.serial):
                zones.setdefault(shape.labels.get(ZONE, ""), []).append(shape.name)
            return zones

        return self.lasting(("zones",), grouped)

    def booked(self, resource: str) -> Ints:
        """The requests of the pods that hold room on each node."""
        if resource not in self._booked:
            self._booked[resource] = np.zeros(len(self.names), dtype=np.int64)
            self._booked_cells[resource] = self._booked[resource].data
        return self._booked[resource]

    def total_booked(self, resource: str) -> int:
        self.refresh()
        return int(self.booked(resource).sum())

    def allocatable(self, resource: str) -> Ints:
        return self.kept(("allocatable", resource), lambda node: node.allocatable.get(resource, 0))

    def column(self, of_node: Callable[[NodeShape], int]) -> Ints:
        return np.array([of_node(self.by_name[name]) for name in self.names], dtype=np.int64)

    def kept(self, key: Hashable, of_node: Callable[[NodeShape], int]) -> Ints:
        """A column that follows each change to a node, and so is never worked out for all again."""
        if key not in self._kept:
            self._kept[key] = self.column(of_node), of_node
        return self._kept[key][0]

    def derived[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """Something that depends on the Node objects alone, kept until one of them changes."""
        return _cached(self._derived, key, compute)

    def lasting[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """Something that depends on their labels, sizes and images alone, and so outlasts taints."""
        return _cached(self._lasting, key, compute)

    def domains(self, label: str) -> tuple[Ints, int]:
        """Each node's value of a label as a number from 1, or 0 if it has none; and how many there are."""

        def numbered() -> tuple[Ints, int]:
            numbers: dict[str | None, int] = {None: 0}
            column = self.column(lambda node: numbers.setdefault(node.labels.get(label), len(numbers)))
            return column, len(numbers) - 1

        return self.lasting(label, numbered)


def _cached[T](cache: dict[Hashable, Any], key: Hashable, compute: Callable[[], T]) -> T:
    try:
        value: T = cache[key]
    except KeyError:
        if len(cache) > _MOST_CACHED:
            cache.clear()
        cache[key] = value = compute()
    return value
