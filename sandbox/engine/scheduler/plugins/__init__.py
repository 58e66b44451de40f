"""The default profile: upstream's plugins, in its order and with its weights."""

from __future__ import annotations

from collections.abc import Callable

from sandbox.engine.cluster import Cluster
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.scheduler.framework import Filter, Scorer
from sandbox.engine.scheduler.plugins import (
    node_ports,
    node_resources,
    node_rules,
    pod_affinity,
    topology_spread,
)

FILTERS: tuple[Callable[[Cluster, PodShape], Filter | None], ...] = (
    node_rules.named_nodes_filter,
    node_rules.cordon_filter,
    node_rules.taint_filter,
    node_rules.affinity_filter,
    node_ports.ports_filter,
    node_resources.NodeResourcesFit,
    topology_spread.spread_filter,
    pod_affinity.pod_affinity_filter,
)
"""Each gives None where it has nothing to check."""

SCORERS: tuple[tuple[str, int, Callable[[Cluster, PodShape, int], Scorer | int | None]], ...] = (
    ("TaintToleration", 3, node_rules.taint_scorer),
    ("NodeAffinity", 2, node_rules.affinity_scorer),
    ("NodeResourcesFit", 1, node_resources.LeastAllocated),
    ("PodTopologySpread", 2, topology_spread.spread_scorer),
    ("InterPodAffinity", 2, pod_affinity.pod_affinity_scorer),
    ("NodeResourcesBalancedAllocation", 1, node_resources.balance_scorer),
    ("ImageLocality", 1, node_rules.image_scorer),
)
"""Each gives None where it is skipped, and a number where every node scores the same."""
