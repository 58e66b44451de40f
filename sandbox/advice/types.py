"""What advice and what-ifs answer with. The page, REST and the command line all show these same records."""

from collections.abc import Callable

import msgspec

from sandbox.engine.records import Json

Report = Callable[[int, int, str], None]
"""Told how much of a long search is done, of how much, and what it is trying. May raise to end it."""


def unheard(done: int, total: int, doing: str) -> None:
    """The Report of a search that nobody follows."""


class Told(msgspec.Struct, frozen=True, rename="camel"):
    pass


class Subject(Told, frozen=True):
    kind: str
    namespace: str
    name: str


class Table(Told, frozen=True):
    """Evidence, ready to print."""

    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    note: str = ""  # such as how many rows were left out


class Fix(Told, frozen=True):
    """It was tried on a fork, where it got the workload running and left nothing else newly stuck."""

    type: str
    title: str
    disrupted: int  # running pods that it stops
    actions: tuple[Json, ...]  # run until settled after each
    side_effects: tuple[str, ...] = ()
    diff: str = ""  # unified, of the YAML that it changes
    commands: tuple[str, ...] = ()  # for the real cluster
    proof: str = ""  # for a plan: whether it is proven to be the smallest


class Problem(Told, frozen=True):
    object: Subject
    summary: str  # the cause in one sentence, with its arithmetic
    message: str = ""  # Kubernetes' own words, if it has any
    evidence: tuple[Table, ...] = ()
    fixes: tuple[Fix, ...] = ()  # the least disruptive one that addresses the cause comes first
    no_fix: str = ""  # why there is none


class Advice(Told, frozen=True):
    problems: tuple[Problem, ...]
    forecasts: tuple[Problem, ...] = ()  # what has not gone wrong yet, and will
    left_out: int = 0  # problems beyond the number that one answer holds


class Answer(Told, frozen=True):
    """To a what-if, or to a comparison of two branches."""

    question: str
    verdict: str  # one sentence, with the limiting reason
    holds: bool | None = None  # for a question of yes or no
    count: int | None = None  # for a question of how many
    evidence: tuple[Table, ...] = ()
    yaml: str = ""  # objects that it proposes
    fix: Fix | None = None  # a plan that carries it out
