"""The pods that wait for their victims to go, and what they weigh on the nodes that keep room for them."""

from collections.abc import Callable, Hashable, Sequence

import numpy as np

from sandbox.engine.indexes.labels import file_under
from sandbox.engine.indexes.nodes import Ints
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Pod


class Nominations:
    def __init__(self) -> None:
        self.pods: dict[str, tuple[Pod, PodShape, str]] = {}  # with its shape and node
        self.on_node: dict[str, dict[str, Pod]] = {}
        # The latest sums, and the changes since. A burst of preemptions asks for them after each change.
        self._terms: Hashable = None
        self._row_of: dict[str, int] = {}
        self._sums: Ints = np.zeros(0, dtype=np.int64)
        self._changes: list[tuple[Pod, PodShape, str, int]] = []

    def add(self, pod: Pod, shape: PodShape, node: str) -> None:
        self.pods[pod.key] = pod, shape, node
        file_under(self.on_node, node, pod.key, pod)
        self._note(pod, shape, node, 1)

    def discard(self, key: str) -> None:
        if entry := self.pods.pop(key, None):
            file_under(self.on_node, entry[2], key, None)
            self._note(*entry, -1)

    def _note(self, pod: Pod, shape: PodShape, node: str, sign: int) -> None:
        if len(self._changes) < len(self.pods):
            self._changes.append((pod, shape, node, sign))
        else:  # starting afresh is now less work
            self._terms, self._changes = None, []

    def sums(
        self,
        row_of: dict[str, int],
        least_priority: int,
        weigh: Callable[[Pod, PodShape], Sequence[int]],
        width: int,
        scale: Hashable,
    ) -> Ints:
        """By what is counted, then node; not to be changed. `scale` is equal where `weigh` is alike."""
        if self._terms != (terms := (least_priority, scale)) or row_of is not self._row_of:
            self._terms, self._row_of = terms, row_of
            self._sums = np.zeros((width, len(row_of)), dtype=np.int64)
            self._changes = [(*entry, 1) for entry in self.pods.values()]
        changes = [each for each in self._changes if each[1].priority >= least_priority and each[2] in row_of]
        self._changes = []
        if changes:
            rows = np.array([row_of[node] for _, _, node, _ in changes])
            weights = np.array([weigh(pod, shape) for pod, shape, _, _ in changes], dtype=np.int64)
            self._sums = self._sums.copy()  # a sieve may still hold the old ones
            np.add.at(self._sums.T, rows, weights * np.array([[sign] for *_, sign in changes]))
        return self._sums
