"""DefaultPreemption: find the node where removing lower-priority pods does the least harm."""

from collections import Counter
from collections.abc import Hashable, Iterator
from heapq import nsmallest
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from sandbox.engine.cluster import Cluster
from sandbox.engine.events.scheduler import tally
from sandbox.engine.indexes.nodes import Ints, Mask
from sandbox.engine.records import Option, Pod
from sandbox.engine.scheduler.cycle import Cycle
from sandbox.engine.scheduler.filtering import Sieve

BY_SCHEDULER = "PreemptionByScheduler"
_NO_VICTIMS = "No preemption victims found for incoming pod"
_NOT_HELPFUL = "Preemption is not helpful for scheduling"
_OPTIONS_KEPT = 6


class Plan(NamedTuple):
    node: str
    victims: list[Pod]  # most important first
    over_budget: set[str]
    harm: tuple[int, ...]
    options: tuple[Option, ...] = ()  # this one, and the next best


class _Lineup(NamedTuple):
    """A node's possible victims. Preemptions come in bursts, and each changes only one node."""

    terms: Hashable  # that it holds for
    pods: list[Pod]  # those of lower priority, most important first
    weights: Ints


def _lineups(cycle: Cycle, rows: list[int]) -> Iterator[_Lineup]:
    cluster, sieve, priority = cycle.cluster, cycle.sieve, cycle.shape.priority
    terms, index = (cluster.now, priority, sieve.scale()), cluster.pod_index
    for row in rows:
        name = cycle.names[row]
        notes = index.node_notes.setdefault(name, {})
        if "lineup" not in notes or notes["lineup"].terms != terms:
            pods = [
                pod for pod in index.on_node.get(name, {}).values() if cluster.shape(pod).priority < priority
            ]
            pods.sort(key=lambda pod: _importance(cluster, pod))
            notes["lineup"] = _Lineup(
                terms, pods, np.array([sieve.weigh(pod, cluster.shape(pod)) for pod in pods], dtype=np.int64)
            )
        yield notes["lineup"]


def ineligible(cycle: Cycle) -> str:
    cluster, shape = cycle.cluster, cycle.shape
    if shape.spec["preemptionPolicy"] == "Never":
        return "not eligible due to preemptionPolicy=Never."
    row = cluster.nodes.row_of.get(cycle.nominated)
    if row is not None and cycle.verdict.curable()[row]:
        for pod in cluster.pods_on(cycle.nominated):
            if (
                pod.ending
                and pod.ending.disruption == BY_SCHEDULER
                and cluster.shape(pod).priority < shape.priority
            ):
                return "not eligible due to a terminating pod on the nominated node."
    return ""


def plan(cycle: Cycle, known: dict[str, Plan] | None = None) -> Plan | str:
    """The best plan, or why there is none. It adds to `known`, the nodes' plans that still stand."""
    known = {} if known is None or cycle.sieve.spans_nodes else known
    cluster, count = cycle.cluster, len(cycle.names)
    rows = np.flatnonzero(cycle.verdict.curable()).tolist()
    reasons = Counter({_NOT_HELPFUL: count - len(rows)})
    plans: list[Plan] = []
    if min(cluster.pod_index.by_priority) >= cycle.shape.priority:
        reasons[_NO_VICTIMS] = len(rows)
    elif rows:
        # Like upstream, start anywhere, and stop at enough candidates once one of them breaks no budget.
        # The generator is only read, so that reusing a failed answer is the same as working it out again.
        args, start = cycle.profile.preemption, cluster.counters.random % len(rows)
        enough = max(
            args.min_candidate_nodes_absolute, len(rows) * args.min_candidate_nodes_percentage // 100, 2
        )
        rows = rows[start:] + rows[:start]
        while rows and (len(plans) < enough or all(each.over_budget for each in plans)):
            share = enough - len(plans) if len(plans) < enough // 2 else enough // 2
            names = {row: cycle.names[row] for row in rows[:share]}
            untried = [row for row, name in names.items() if name not in known]
            known |= {each.node: each for each in _try_nodes(cycle, untried, reasons)}
            plans += [known[name] for name in names.values() if name in known]
            rows = rows[share:]
    if not plans:
        return tally(count, reasons.items())
    best = nsmallest(_OPTIONS_KEPT, plans, key=attrgetter("harm"))
    return best[0]._replace(options=tuple(_option(cluster, each) for each in best))


def _option(cluster: Cluster, plan: Plan) -> Option:
    shapes = [cluster.shape(pod) for pod in plan.victims]
    _, started, _ = _importance(cluster, plan.victims[0])
    return Option(
        plan.node,
        tuple(pod.key for pod in plan.victims),
        tuple(shape.priority for shape in shapes),
        tuple(shape.workload for shape in shapes),
        len(plan.over_budget),
        started,
    )


def _importance(cluster: Cluster, pod: Pod) -> tuple[int, int, int]:
    """Sorts the pod that it is worst to lose first."""
    return -cluster.shape(pod).priority, cluster.now if pod.started is None else pod.started, pod.serial


def _try_nodes(cycle: Cycle, rows: list[int], reasons: Counter[str]) -> list[Plan]:
    """Remove every lower pod, then put back each that can stay. All the nodes take each turn together."""
    cluster, sieve = cycle.cluster, cycle.sieve
    budgeted = "PodDisruptionBudget" in cluster.index.by_kind
    trials = []
    for row, (_, lower, weight) in zip(rows, _lineups(cycle, rows), strict=True):
        if protected := _over_budget(cluster, lower) if budgeted else set():
            order = np.argsort([pod.key not in protected for pod in lower], kind="stable")
            lower, weight = [lower[i] for i in order.tolist()], weight[order]  # those get the first chance
        if lower:
            trials.append((row, lower, weight, protected))
    reasons[_NO_VICTIMS] += len(rows) - len(trials)
    if not trials:
        return []
    tried = np.array([row for row, _, _, _ in trials], dtype=np.int64)
    sizes = np.array([len(lower) for _, lower, _, _ in trials])
    present = np.arange(-sizes.max(), 0) >= -sizes[:, None]  # by node and turn; all end on the last turn
    end_to_end = np.concatenate([weight for _, _, weight, _ in trials])
    weights = np.zeros((present.shape[1], end_to_end.shape[1], len(trials)), dtype=np.int64)
    columns, turns = present.nonzero()
    weights[turns, :, columns] = end_to_end
    emptied = sieve.trial(tried, -weights.sum(axis=0))
    for _, failure in emptied.failures:
        reasons[failure.reason] += int(np.count_nonzero(failure.where))
    victims_in: dict[int, list[Pod]] = {}
    leaving = present & ~_put_back(sieve, tried, weights, emptied.fits).T & emptied.fits[:, None]
    for column, turn in (np.argwhere(leaving) - (0, len(weights))).tolist():
        victims_in.setdefault(column, []).append(trials[column][1][turn])  # counted from the end
    plans = []
    for column, victims in victims_in.items():
        row, _, _, protected = trials[column]
        if protected:
            victims.sort(key=lambda pod: _importance(cluster, pod))
            protected &= {pod.key for pod in victims}
        plans.append(Plan(cycle.names[row], victims, protected, _harm(cluster, victims, protected)))
    return plans


def _put_back(sieve: Sieve, rows: Ints, weights: Ints, possible: Mask) -> Mask:
    """Which pods can stay, by turn and node."""
    turns, width, count = weights.shape
    # Most stay, so the turns before any has to go are taken in one trial.
    all_staying = weights.cumsum(axis=0) - weights.sum(axis=0)
    side_by_side = all_staying.transpose(1, 0, 2).reshape(width, turns * count)
    stays = sieve.trial(np.tile(rows, turns), side_by_side).fits.reshape(turns, count)
    first_loss = int((possible & ~stays).any(axis=1).argmax())
    extra = -weights[first_loss:].sum(axis=0)
    for turn in range(first_loss, turns):
        stays[turn] = sieve.trial(rows, extra + weights[turn]).fits
        extra += weights[turn] * stays[turn]
    return stays


def _over_budget(cluster: Cluster, pods: list[Pod]) -> set[str]:
    """The pods whose loss would break a budget, if they all went in this order."""
    allowed: dict[str, int] = {}
    found = set()
    for pod in pods:
        shape = cluster.shape(pod)
        for budget in cluster.index.selecting("PodDisruptionBudget", shape.namespace, shape.labels):
            if budget.spec["selector"] and shape.labels:  # here, an empty selector matches nothing
                allowed.setdefault(budget.key, budget.status["disruptionsAllowed"])
                allowed[budget.key] -= 1
                if allowed[budget.key] < 0:
                    found.add(pod.key)
    return found


def _harm(cluster: Cluster, victims: list[Pod], over_budget: set[str]) -> tuple[int, ...]:
    priorities = [cluster.shape(pod).priority for pod in victims]
    _, oldest_start, _ = _importance(cluster, victims[0])
    # Each priority is raised by 2^31 before summing, or many victims of negative priority would look cheap.
    return (
        len(over_budget),
        priorities[0],
        sum(priorities) + 2**31 * len(priorities),
        len(priorities),
        -oldest_start,
    )
