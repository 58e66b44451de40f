"""Which nodes a DaemonSet wants a pod on, and how a pod is tied to its node."""

from typing import NamedTuple

from sandbox.engine.indexes.nodes import NodeTable
from sandbox.engine.objects.placement import REQUIRED, NodeRule, untolerated
from sandbox.engine.records import Json

_ALWAYS_TOLERATED = (
    ("not-ready", "NoExecute"),
    ("unreachable", "NoExecute"),
    ("disk-pressure", "NoSchedule"),
    ("memory-pressure", "NoSchedule"),
    ("pid-pressure", "NoSchedule"),
    ("unschedulable", "NoSchedule"),
)


class Reach(NamedTuple):
    wanted: frozenset[str]
    allowed: frozenset[str]  # also those where a pod may stay, though a NoSchedule taint keeps new ones off


def tolerations(spec: Json) -> list[Json]:
    own_network = [("network-unavailable", "NoSchedule")] if spec.get("hostNetwork") else []
    found = list(spec.get("tolerations", ()))
    for trouble, effect in (*_ALWAYS_TOLERATED, *own_network):
        added = {"key": f"node.kubernetes.io/{trouble}", "operator": "Exists", "effect": effect}
        found = [added if added.items() <= each.items() else each for each in found]
        if added not in found:
            found.append(added)
    return found


def reach(nodes: NodeTable, spec: Json) -> Reach:
    rule = NodeRule.of(
        spec.get("nodeSelector"), spec.get("affinity", {}).get("nodeAffinity", {}).get(REQUIRED)
    )
    tolerated = tolerations(spec)
    allowed = [
        node
        for name, node in nodes.by_name.items()
        if spec.get("nodeName", name) == name
        and (not rule or rule.matches(name, node.labels))
        and not (node.evicting and untolerated(node.taints, tolerated, "NoExecute"))
    ]
    wanted = [node for node in allowed if not untolerated(node.taints, tolerated, "NoSchedule")]
    return Reach(frozenset(node.name for node in wanted), frozenset(node.name for node in allowed))


def pinned(spec: Json, node: str) -> Json:
    """The affinity of its pod for a node. The scheduler still places it, and may find no room."""
    affinity = spec.get("affinity", {})
    term = {"matchFields": [{"key": "metadata.name", "operator": "In", "values": [node]}]}
    pinning = affinity.get("nodeAffinity", {}) | {REQUIRED: {"nodeSelectorTerms": [term]}}
    return {**affinity, "nodeAffinity": pinning}
