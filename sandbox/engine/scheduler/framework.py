"""What a plugin is.

A plugin is made for one pod template, from the cluster as it stands, and then follows the placements
of that template's own pods. So the replicas of a workload share one preparation.
"""

from collections.abc import Hashable, Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from sandbox.engine.cluster import Cluster
from sandbox.engine.indexes.nodes import Ints, Mask
from sandbox.engine.objects.profiles import Profile
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Pod

MAX_SCORE = 100
Rows = Ints | slice
ALL_ROWS = slice(None)

# The kinds of change after which a pod that was turned down is worth another try.
NODE_CHANGED = 1  # it joined, or its labels, taints or size changed
POD_LEFT = 2
BALANCE_MOVED = 4  # a pod arrived or began to stop, or a node went: news to spread and affinity
OTHER_CHANGE = 8
ANY_CHANGE = 15


def profile_of(cluster: Cluster, shape: PodShape) -> Profile:
    return cluster.pod_index.profiles[shape.scheduler]


class Failure(NamedTuple):
    reason: str
    where: Mask
    final: Mask | bool = True  # whether removing pods could not cure it


class Filter:
    name: ClassVar[str]
    cured_by: ClassVar[int] = NODE_CHANGED
    reports_all: ClassVar[bool] = False  # rather than only a node's first failure

    def check(self, rows: Rows, extra: Ints | None) -> list[Failure]:
        """`extra` holds, for each row, the summed `weigh` of pods imagined onto that node alone.

        Preemption imagines pods away and nominated pods are imagined in, so all three share this code.
        """
        raise NotImplementedError

    def weigh(self, pod: Pod, shape: PodShape) -> Sequence[int]:
        """What another pod adds to each of the things that this filter counts on its node."""
        return ()

    def scale(self) -> Hashable:
        """Equal for filters that weigh every pod alike, so that their weights can be shared."""
        return self

    def placed(self, row: int) -> bool:
        """Take in one more pod of the template. True if `check` might now answer otherwise."""
        return False


class Fixed(Filter):
    """A filter that looks at Node objects alone."""

    def __init__(self, reason: str, refused: Mask) -> None:
        self._reason, self._refused = reason, refused

    def check(self, rows: Rows, extra: Ints | None) -> list[Failure]:
        return [Failure(self._reason, self._refused[rows])]


class Blocked(Fixed):
    """Something about the pod itself rules out every node."""

    name = "PreFilter"

    def __init__(self, reason: str, node_count: int) -> None:
        super().__init__(reason, np.ones(node_count, dtype=np.bool_))


class Scorer:
    def __init__(self, weight: int) -> None:
        self.weight = weight

    def score(self, rows: Rows) -> Ints:
        """Weighted, and scaled among these rows."""
        raise NotImplementedError

    def placed(self, row: int) -> None:
        """Take in one more pod of the template."""


class Relative(Scorer):
    """A fixed number for each node, scaled so that the highest among the candidates is 100."""

    def __init__(self, weight: int, raw: Ints, *, reverse: bool = False) -> None:
        super().__init__(weight)
        self._raw, self._reverse = raw, reverse

    def score(self, rows: Rows) -> Ints:
        raw = self._raw[rows]
        scaled = MAX_SCORE * raw // max(highest(raw), 1)
        return self.weight * (MAX_SCORE - scaled if self._reverse else scaled)


def highest(values: Ints) -> int:
    return values.item(values.argmax())  # several times faster than max() on a few hundred items


def lowest(values: Ints) -> int:
    return values.item(values.argmin())


def zeros(count: int) -> Ints:
    return np.zeros(count, dtype=np.int64)
