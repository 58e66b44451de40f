"""Why no node takes a pod: a verdict first, and then each node's reason."""

from collections import Counter
from collections.abc import Iterator

from sandbox.advice import obstacles as kinds
from sandbox.advice.causes.rules import KeptOff
from sandbox.advice.obstacles import Obstacles
from sandbox.advice.tables import MOST_ROWS, table
from sandbox.advice.types import Table
from sandbox.engine.events.wording import amount, listed, plural, size
from sandbox.engine.objects.shapes import NodeShape
from sandbox.engine.records import Decision

_MOST_REASONS = 3


def because(obstacles: Obstacles, decision: Decision) -> str:
    if not obstacles.by_node:
        return "the cluster has no nodes"
    if decision.blocker == "pod affinity terms conflict":
        return "its node affinity asks for a node that has two different names at once"
    if decision.blocker:
        return f"it needs a volume, and {decision.blocker.replace('not found', 'does not exist')}"
    usable, others = obstacles.only_short_of_room(), _ruled_out(obstacles)
    if not usable:
        return others or "a node has room for it, but that is kept for a pod that preempted there"
    return f"{_short_of_room(obstacles, usable)}; {others}" if others else _short_of_room(obstacles, usable)


def _ruled_out(obstacles: Obstacles) -> str:
    """The nodes that more room would not help, under the first rule that keeps it off each."""
    groups: dict[str, list[str]] = {}
    for name, found in obstacles.by_node.items():
        if rule := next((each for each in kinds.RULES if each in found), None):
            groups.setdefault(rule, []).append(name)
    ranked = sorted(groups.items(), key=lambda group: -len(group[1]))
    clauses = [KeptOff(obstacles, nodes).by(rule) for rule, nodes in ranked[:_MOST_REASONS]]
    if rest := sum(len(nodes) for _, nodes in ranked[_MOST_REASONS:]):
        clauses.append(f"other rules keep it off {plural(rest, 'more node')}")
    return "; ".join(clauses)


def _bare_amount(resource: str, units: int) -> str:
    return amount(resource, units).removesuffix(f" of {resource}")


def _short_of_room(obstacles: Obstacles, nodes: list[NodeShape]) -> str:
    wanted = obstacles.shape.requests | {"pods": 1}
    gaps = [obstacles.lacking(node.name) for node in nodes]
    everywhere = [resource for resource in wanted if all(resource in gap for gap in gaps)]
    some = len(nodes) < len(obstacles.by_node)
    where = f"the {len(nodes):,} nodes that it may use" if some else f"the {len(nodes):,} nodes"
    if everywhere == ["pods"]:
        slots = sum(node.allocatable.get("pods", 0) for node in nodes)
        return f"all {plural(slots, 'pod slot')} on {nodes[0].name if len(nodes) == 1 else where} are taken"
    if not everywhere:
        counts = Counter(resource for gap in gaps for resource in gap)
        short = listed([f"{count:,} too little {resource}" for resource, count in counts.items()])
        needs = listed([amount(resource, wanted[resource]) for resource in counts])
        return f"it needs {needs}, and none of {where} has all of that free ({short})"
    resource = everywhere[0]
    needs = f"it requests {amount(resource, wanted[resource])}"
    verdict = _spread_thin(obstacles, nodes, resource, where)
    also = f" (and there is too little {listed(everywhere[1:])} as well)" if everywhere[1:] else ""
    return f"{needs}{verdict}{also}".replace("too little pods", "no pod slot")


def _spread_thin(obstacles: Obstacles, nodes: list[NodeShape], resource: str, where: str) -> str:
    wanted = obstacles.shape.requests[resource]
    frees = [obstacles.free(node.name, resource) for node in nodes]
    largest = max(node.allocatable.get(resource, 0) for node in nodes)

    def told(units: int) -> str:
        text = _bare_amount(resource, units)
        return (
            f"{size(wanted - units)} less than that"
            if units != wanted and text == _bare_amount(resource, wanted)
            else text
        )

    if len(nodes) == 1:
        name = nodes[0].name
        if not largest:
            return f", and {name} has none"
        if largest < wanted:
            return f", and {name} has only {told(largest)} in all"
        left = f"only {told(frees[0])}" if frees[0] else "none"
        return f", and {name} has {left} free, of {_bare_amount(resource, largest)}"
    if not largest:
        return f", and none of {where} has any"
    if largest < wanted:
        return f", and the largest of {where} has only {told(largest)} in all"
    if not sum(frees):
        return f", and other pods have requested all that there is on {where}"
    free = _bare_amount(resource, sum(frees))
    among = f" on {where}" if len(nodes) < len(obstacles.by_node) else ""
    verb = "are" if free.endswith("s") else "is"
    if sum(frees) < wanted:
        return f", and only {free} {verb} free on {where} together"
    return f"; {free} {verb} free{among}, but at most {told(max(frees))} on any one node"


def evidence(obstacles: Obstacles, decision: Decision) -> Iterator[Table]:
    recorded: dict[str, list[str]] = {}
    for refusal in decision.refusals:
        for name in refusal.nodes:
            recorded.setdefault(name, []).append(refusal.reason)
    resources = list(obstacles.shape.requests)
    rows = []
    names = _closest_first(obstacles, resources)
    for name in names[:MOST_ROWS]:
        rules = [kinds.RULES[rule] for rule in kinds.RULES if rule in obstacles.by_node[name]]
        if kinds.ROOM in obstacles.by_node[name]:
            rules += [f"{amount(resource, gap)} short" for resource, gap in obstacles.lacking(name).items()]
        frees = [_bare_amount(resource, obstacles.free(name, resource)) for resource in resources]
        rows.append(
            (name, *frees, ", ".join(rules), *([", ".join(recorded.get(name, ()))] if recorded else []))
        )
    columns = (
        "Node",
        *(f"Free {each}" for each in resources),
        "In the way",
        *(["The scheduler said"] if recorded else []),
    )
    note = "Free means not requested by any pod. The scheduler ignores real usage." if resources else ""
    if rows:
        yield table("Node by node", columns, rows, note, total=len(names))


def _closest_first(obstacles: Obstacles, resources: list[str]) -> list[str]:
    def distance(name: str) -> tuple[int, list[int]]:
        return len(obstacles.by_node[name]), [-obstacles.free(name, resource) for resource in resources[::-1]]

    return sorted(obstacles.by_node, key=distance)
