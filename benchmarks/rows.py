"""A row of the table."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass, field
from statistics import median, quantiles

SLOW_REPEATS, QUICK_REPEATS = 3, 21
HEADER = "| Work | Result | Worst | Runs | Target |\n|---|---:|---:|---:|---|"
_MORE_IS_BETTER = ("x", "frames/s")


def p95(values: Sequence[float]) -> float:
    return quantiles(values, n=20, method="inclusive")[-1]


@dataclass
class Row:
    work: str
    values: list[float] = field(default_factory=list)
    _: KW_ONLY
    target: float | None = None
    unit: str = "s"
    pick: Callable[[Sequence[float]], float] = median

    @contextmanager
    def timing(self) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self.values.append(time.perf_counter() - began)

    def __str__(self) -> str:
        result, worse = self.pick(self.values), min if self.unit in _MORE_IS_BETTER else max
        figures = " | ".join(f"{self._spelled(each):>10}" for each in (result, worse(self.values)))
        verdict = ""
        if self.target is not None:
            verdict = self._spelled(self.target) + (
                "" if worse(result, self.target) == self.target else ", missed"
            )
        return f"| {self.work:90} | {figures} | {len(self.values):4} | {verdict} |"

    def _spelled(self, value: float) -> str:
        if self.unit == "s" and value < 1:
            return f"{value * 1000:.0f} ms"
        figure = f"{value:,.0f}" if value >= 20 else f"{value:.1f}".removesuffix(".0")
        return f"{figure}x" if self.unit == "x" else f"{figure} {self.unit}"


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise SystemExit(f"The work was not done: {otherwise}")
