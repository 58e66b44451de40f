"""Why a pod was evicted or OOM-killed: the ranking as it stood, and the key that decided it."""

from collections.abc import Iterator, Sequence

from sandbox.advice import health
from sandbox.advice.tables import table
from sandbox.advice.types import Table
from sandbox.engine.cluster import Cluster
from sandbox.engine.events.eviction import why_evicted
from sandbox.engine.events.wording import bare, size, span
from sandbox.engine.objects.containers import Container
from sandbox.engine.objects.curves import highest
from sandbox.engine.records import Ending, Exit, Pod, Rank

RANKING = "Pods over their request go first, then those of lower priority, then the larger excess."
_SCORING = "The score is usage plus the adjustment in thousandths of the node. Priority plays no part."


def what_befell(cluster: Cluster, pod: Pod) -> str:
    """As a predicate: `was evicted from node1, because...`"""
    if pod.ending and health.was_evicted(pod):
        return f"was evicted from {pod.node}{_eviction(pod.ending)}"
    position, end = health.oom_kill(pod) or (0, None)
    assert end
    container = cluster.shape(pod).every_container[position]
    why = _over_limit(container, end) if end.limit else _outscored(container, end)
    return f"was OOM-killed on {pod.node}{why}"


def _eviction(ending: Ending) -> str:
    if not ending.ranking:
        return f": {why_evicted(ending)}" + ("" if ending.resource else f" ({ending.message.rstrip('. ')})")
    victim = ending.ranking[0]
    figures = f" ({size(victim.usage)} against {size(victim.request)})" if victim.request else ""
    standing, comma, key = why_evicted(ending).partition(",")
    return f" when that ran short of {ending.resource}: {standing}{figures}{comma}{key}"


def _over_limit(container: Container, end: Exit) -> str:
    whose = "its" if end.limit == container.limit else "the pod's"
    when = f"after {span(end.at - end.started)}" if end.at > end.started else "as it started"
    peak = max(highest(container.memory), end.usage)
    heading = f", on its way to {size(peak)}" if size(peak) != size(end.limit) and peak > end.limit else ""
    return f": the container {container.name} passed {whose} limit of {size(end.limit)} {when}{heading}"


def _outscored(container: Container, end: Exit) -> str:
    if not end.ranking:  # it happened before the export
        return f" when that ran out of memory: the container {container.name} has no limit of its own"
    request = f"a request of {size(container.request)}" if container.request else "no request"
    key = "it was the only container there"
    if end.ranking[1:]:
        own, rival = end.ranking[:2]
        key = "it used the most"
        if own.adjustment > rival.adjustment:
            key = f"its oom_score_adj was {own.adjustment} against {rival.adjustment} for {bare(rival.pod)}"
        elif own.usage <= rival.usage:
            key = f"it tied with {bare(rival.pod)}"
    return (
        f" when that ran out of memory before its kubelet could evict: the container {container.name} "
        f"used {size(end.usage)} with {request}, and the kernel chose it because {key}"
    )


def evidence(pod: Pod) -> Iterator[Table]:
    if pod.ending and pod.ending.ranking:
        yield ranking_table(f"The kubelet's ranking on {pod.node}", pod.ending.ranking)
    elif (kill := health.oom_kill(pod)) and kill[1].ranking:
        rows = [
            (bare(each.pod), each.container, size(each.usage), str(each.adjustment), f"{each.score >> 20:,}")
            for each in kill[1].ranking
        ]
        columns = ("Pod", "Container", "Used", "oom_score_adj", "Score (MiB)")
        yield table(f"The kernel's ranking on {pod.node}", columns, rows, _SCORING)


def ranking_table(title: str, ranks: Sequence[Rank]) -> Table:
    rows = [(bare(each.pod), *rank_cells(each)) for each in ranks]
    return table(title, ("Pod", *RANK_COLUMNS), rows, RANKING)


RANK_COLUMNS = ("Used", "Requested", "Over by", "Priority")


def rank_cells(rank: Rank) -> tuple[str, ...]:
    excess = size(rank.usage - rank.request) if rank.usage > rank.request else ""
    priority = f"{rank.priority:,}{' (critical, never evicted)' if rank.critical else ''}"
    return size(rank.usage), size(rank.request) if rank.request else "nothing", excess, priority
