"""Can every node be drained in turn, as an upgrade would?"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sandbox.advice.questions.bench import Bench
from sandbox.advice.questions.harm import Inquest, belongs_to_node
from sandbox.advice.questions.telling import agreeing, some_of, table
from sandbox.advice.types import Answer
from sandbox.engine.actions import Drain, Patch, Target
from sandbox.engine.cluster import Cluster
from sandbox.engine.events.wording import listed, plural
from sandbox.engine.kubelet.heartbeat import live_node
from sandbox.engine.objects.conditions import condition
from sandbox.engine.records import Pod

_QUESTION = "Can every node be drained in turn?"
_METHOD = (
    "Each node is drained, left until its pods run elsewhere, and uncordoned before the next, so a pod may "
    "move more than once. Where kubectl asks for --force or --delete-emptydir-data, the trial gives it."
)


class _Turn(NamedTuple):
    node: str
    evicted: int
    obstacles: list[str]  # a sentence each


def drain_each(bench: Bench) -> Answer:
    cluster = bench.cluster
    names = [node.name for node in cluster.of_kind("Node")]
    up = [name for name in names if live_node(cluster, name)]
    if not up:
        return Answer(_QUESTION, "There is no node to drain: no node is up.")
    turns = []
    for done, name in enumerate(up):
        bench.tell(done, len(up), f"Draining {name}")
        turns.append(_drain(bench, name))
    blocked = [turn for turn in turns if turn.obstacles]
    down = [name for name in names if not live_node(cluster, name)]
    note = f"{_METHOD} Skipped for being down: {listed(down)}." if down else _METHOD
    evidence = (
        *table("In the way", ("Node", "Why"), [(t.node, why) for t in blocked for why in t.obstacles]),
        *table("Each node, in turn", ("Node", "Pods evicted", "Outcome"), map(_row, turns), note),
    )
    return Answer(_QUESTION, _verdict(turns, blocked), holds=not blocked, evidence=evidence)


def _drain(bench: Bench, node: str) -> _Turn:
    cluster, target = bench.cluster, Target("Node", name=node)
    cordoned = cluster.nodes.by_name[node].cordoned
    pods = _to_evict(cluster, node)
    obstacles = list(_flags_needed(cluster, pods))
    bare_pods = {f"Pod/{pod.key}" for pod in pods if not cluster.shape(pod).owner}
    bench.act(Drain(target, force=True, delete_emptydir_data=True))
    bench.settle()
    left = {pod.entropy for pod in _to_evict(cluster, node)}
    held = [pod for pod in pods if pod.entropy in left]
    inquest = Inquest(bench)
    obstacles += _budgets_holding(cluster, held)
    if inquest.has_suspects:
        drained = bench.take_back()
        obstacles += [harm.sentence for harm in inquest.harms() if harm.key not in bare_pods]
        bench.redo(drained)
    if not cordoned:
        bench.act(Patch(target, {"spec": {"unschedulable": None}}))
        bench.settle()
    bench.keep()
    return _Turn(node, len(pods) - len(held), obstacles)


def _to_evict(cluster: Cluster, node: str) -> list[Pod]:
    return [pod for pod in cluster.pods_on(node) if not belongs_to_node(cluster.shape(pod))]


def _flags_needed(cluster: Cluster, pods: Sequence[Pod]) -> Iterator[str]:
    if names := [pod.name for pod in pods if not cluster.shape(pod).owner]:
        have = agreeing(len(names), "has no controller to replace it", "have no controller to replace them")
        yield f"{listed(names)} {have}, so kubectl refuses without --force."
    if names := [pod.name for pod in pods if cluster.shape(pod).empty_dirs]:
        would = f"would lose {agreeing(len(names), 'its', 'their')} emptyDir data"
        yield f"{listed(names)} {would}, so kubectl refuses without --delete-emptydir-data."


def _budgets_holding(cluster: Cluster, pods: Sequence[Pod]) -> list[str]:
    held: dict[str, list[str]] = {}
    for pod in pods:
        held.setdefault(_why_held(cluster, pod), []).append(pod.name)
    return [f"{listed(names)} cannot be evicted: {why}." for why, names in held.items()]


def _why_held(cluster: Cluster, pod: Pod) -> str:
    shape = cluster.shape(pod)
    budgets = cluster.index.selecting("PodDisruptionBudget", shape.namespace, shape.labels)
    if pod.deleted is not None or not budgets:
        return "it takes more than an hour to stop"
    if len(budgets) > 1:
        return (
            f"the budgets {listed([each.name for each in budgets])} overlap, which the Eviction API refuses"
        )
    name, status = budgets[0].name, budgets[0].status
    allowed = condition(status, "DisruptionAllowed")
    if allowed.get("reason") == "SyncFailed":
        return f"the budget {name} allows nothing, since {allowed['message']}"
    needed = plural(status["desiredHealthy"], "healthy pod")
    return f"the budget {name} needs {needed} and has {status['currentHealthy']:,}"


def _row(turn: _Turn) -> tuple[str, ...]:
    outcome = "Drained" if turn.evicted else "Nothing to move"
    return turn.node, f"{turn.evicted:,}", "Not cleanly" if turn.obstacles else outcome


def _verdict(turns: Sequence[_Turn], blocked: Sequence[_Turn]) -> str:
    if not blocked:
        evictions = plural(sum(turn.evicted for turn in turns), "eviction")
        return f"Yes: draining {plural(len(turns), 'node')} takes {evictions}, and every pod finds a place."
    first = f"on draining {blocked[0].node}, {blocked[0].obstacles[0]}"
    if len(blocked) == 1:
        return f"No: {first}"
    return f"No, there is trouble on {some_of(len(blocked), len(turns), 'node')}: {first}"
