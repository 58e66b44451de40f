"""How time and memory grow with the number of nodes, and with the number of pods."""

from collections.abc import Callable, Iterator
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.memory import peak_mebibytes
from benchmarks.rows import Row
from benchmarks.workloads import Size
from tests.live import Server

Sized = Callable[[Server, Random, Size], Iterator[Row]]


def _costs(work: Sized, size: Size, seed: int) -> dict[str, float]:
    """Each timed row's seconds, and the most memory that the server added to its idle size."""
    with TemporaryDirectory() as folder, Server(folder) as server:
        idle, costs = peak_mebibytes(server), {"memory": 0.0}
        for position, row in enumerate(work(server, Random(seed), size)):
            costs["memory"] = max(costs["memory"], peak_mebibytes(server) - idle)
            if row.unit == "s":
                costs[f"time {position}"] = row.pick(row.values)
    return costs


def growth(works: dict[str, tuple[Sized, Size]], random: Random) -> Iterator[Row]:
    """From a tenth of both to all the nodes, and from there to all the pods. A group's worst row counts."""
    for name, (work, full) in works.items():
        sizes = Size(full.nodes // 10, full.pods // 10), Size(full.nodes, full.pods // 10), full
        seed = random.getrandbits(32)
        small, wide, whole = (_costs(work, size, seed) for size in sizes)
        for what, before, after in (("nodes", small, wide), ("pods", wide, whole)):
            for cost in ("time", "memory"):
                ratios = [after[each] / before[each] for each in after if each.startswith(cost)]
                yield Row(
                    f"Ten times the {what}, {cost}: `{name}`", ratios, unit="times", target=12, pick=max
                )
