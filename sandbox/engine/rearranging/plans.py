"""What the planner is asked, and what it answers."""

from collections.abc import Callable
from typing import NamedTuple

from sandbox.engine.records import Record


class Step(Record, frozen=True):
    """Done in this order, letting the cluster settle after each."""

    cordon: tuple[str, ...] = ()
    uncordon: tuple[str, ...] = ()
    evict: str = ""


class Move(NamedTuple):
    pod: str
    source: str
    destination: str  # empty when any node that is open will do
    waits: bool  # its replacement is Pending until a later step


class Plan(NamedTuple):
    steps: tuple[Step, ...]
    moves: tuple[Move, ...]
    hosts: tuple[str, ...]  # the nodes that the waiting pods get
    by_seniority: tuple[str, ...]  # nodes where it counts on the pod that has waited longest going first


class Goal(NamedTuple):
    placed: tuple[str, ...] = ()  # waiting pods that have to get a node
    emptied: tuple[int, ...] = ()  # rows of the nodes that their pods have to leave


class Effort:
    """Limits a search by the work done and never by the clock, so that it always gives the same answer.

    A unit is about one question to the scheduler's filters.
    """

    def __init__(self, units: int, pulse: Callable[[int, int], None] | None = None) -> None:
        self.left = self._total = units
        self._pulse = pulse

    def spend(self, units: int) -> None:
        self.left -= units
        if self._pulse:
            self._pulse(self._total - max(self.left, 0), self._total)

    @property
    def spent(self) -> bool:
        return self.left <= 0
