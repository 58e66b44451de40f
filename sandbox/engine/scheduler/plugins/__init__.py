"""Upstream's plugins, by their names. A profile says which of them run, and with what weight."""

from collections.abc import Callable

from sandbox.engine.cluster import Cluster
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.scheduler.framework import Filter, Scorer
from sandbox.engine.scheduler.plugins import (
    allocation,
    node_ports,
    node_resources,
    node_rules,
    pod_affinity,
    spread_scoring,
    topology_spread,
    volume_binding,
)

MakeFilter = Callable[[Cluster, PodShape], Filter | None]
"""Gives None where there is nothing to check."""

PRE_FILTERS: dict[str, MakeFilter] = {
    "VolumeBinding": volume_binding.missing_claim,
    "NodeAffinity": node_rules.named_nodes_filter,
}

FILTERS: dict[str, MakeFilter] = {
    "NodeUnschedulable": node_rules.cordon_filter,
    "TaintToleration": node_rules.taint_filter,
    "NodeAffinity": node_rules.affinity_filter,
    "NodePorts": node_ports.ports_filter,
    "NodeResourcesFit": node_resources.NodeResourcesFit,
    "VolumeBinding": volume_binding.volume_filter,
    "PodTopologySpread": topology_spread.spread_filter,
    "InterPodAffinity": pod_affinity.pod_affinity_filter,
}

SCORERS: dict[str, Callable[[Cluster, PodShape, int], Scorer | int | None]] = {
    "TaintToleration": node_rules.taint_scorer,
    "NodeAffinity": node_rules.affinity_scorer,
    "NodeResourcesFit": allocation.fullness_scorer,
    "PodTopologySpread": spread_scoring.spread_scorer,
    "InterPodAffinity": pod_affinity.pod_affinity_scorer,
    "NodeResourcesBalancedAllocation": allocation.balance_scorer,
    "ImageLocality": node_rules.image_scorer,
}
"""Each gives None where it is skipped, and a number where every node scores the same."""
