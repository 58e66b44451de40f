"""Why these victims on this node. The victims are gone, but their preemptor's decision remembers them."""

from collections.abc import Iterator
from typing import NamedTuple

from sandbox.advice.tables import table
from sandbox.advice.types import Subject, Table
from sandbox.engine.cluster import Cluster
from sandbox.engine.events.wording import bare, listed
from sandbox.engine.records import Option, Pod

_ORDER = (
    "Only pods of lower priority can be victims, and each that can stay is spared. Nodes are compared by "
    "budgets broken, the highest victim's priority, the sum of priorities, the number of victims, and age."
)


class Preemption(NamedTuple):
    victim: str
    priority: int
    owner: Subject  # the victim's workload, or the victim itself
    preemptor: Pod
    options: tuple[Option, ...]  # the chosen one first


def preemptions(cluster: Cluster) -> list[Preemption]:
    """Oldest first."""
    found = []
    preemptors = [pod for pod in cluster.pods.values() if pod.decision and pod.decision.options]
    for pod in sorted(preemptors, key=lambda each: each.serial):
        assert pod.decision
        chosen = pod.decision.options[0]
        for key, priority, workload in zip(chosen.victims, chosen.priorities, chosen.workloads, strict=True):
            namespace, _, name = key.partition("/")
            kind, _, owner = (workload or f"Pod/{name}").partition("/")
            found.append(
                Preemption(name, priority, Subject(kind, namespace, owner), pod, pod.decision.options)
            )
    return found


def what_befell(cluster: Cluster, preemption: Preemption) -> str:
    """As a predicate."""
    _, priority, _, preemptor, options = preemption
    return (
        f"(priority {priority:,}) was preempted for {preemptor.name} "
        f"(priority {cluster.shape(preemptor).priority:,}) on {options[0].node}, {why_there(options)}"
    )


def why_there(options: tuple[Option, ...]) -> str:
    """The first of the scheduler's keys that sets the chosen node apart from the runner-up."""
    if not options[1:]:
        return "the only node where removing pods of lower priority made room"
    chosen, rival = options[:2]
    instead = f"because the next best node, {rival.node}, would have"
    if chosen.over_budget < rival.over_budget:
        return f"{instead} cost a disruption budget more"
    if chosen.priorities[0] < rival.priorities[0]:
        return f"{instead} lost a pod of priority {rival.priorities[0]:,}"
    if len(chosen.victims) < len(rival.victims):
        return f"{instead} lost {len(rival.victims)} pods, not {len(chosen.victims)}"
    if sum(chosen.priorities) != sum(rival.priorities):
        return f"because its victims' priorities add up to less than those on {rival.node}"
    if chosen.started > rival.started:
        return f"because its victim was younger than the equal one on {rival.node}"
    return f"which tied with {rival.node} on every count"


def evidence(preemption: Preemption) -> Iterator[Table]:
    rows = [
        (
            each.node,
            listed([bare(key) for key in each.victims]),
            str(each.over_budget),
            f"{each.priorities[0]:,}",
            f"{sum(each.priorities):,}",
        )
        for each in preemption.options
    ]
    columns = ("Node", "Victims", "Over budget", "Highest priority", "Sum of priorities")
    yield table(f"Where {preemption.preemptor.name} could have made room, best first", columns, rows, _ORDER)
