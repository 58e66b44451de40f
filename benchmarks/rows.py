"""A row of the table."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

SLOW_REPEATS, QUICK_REPEATS = 3, 21


@dataclass
class Row:
    work: str
    seconds: list[float] = field(default_factory=list)

    @contextmanager
    def timing(self) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self.seconds.append(time.perf_counter() - began)


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise SystemExit(f"The work was not done: {otherwise}")
