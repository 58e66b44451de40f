"""Everything that keeps a Pending pod off each node. A decision records only the first thing."""

from functools import cached_property

import numpy as np

from sandbox.engine.cluster import Cluster
from sandbox.engine.indexes.nodes import Mask
from sandbox.engine.objects.shapes import NodeShape
from sandbox.engine.records import Pod
from sandbox.engine.scheduler.filtering import Sieve
from sandbox.engine.scheduler.framework import ALL_ROWS

CORDONED, TAINTED, UNSELECTED = "NodeUnschedulable", "TaintToleration", "NodeAffinity"
PORTS, ROOM, VOLUMES, SPREAD = "NodePorts", "NodeResourcesFit", "VolumeBinding", "PodTopologySpread"
BLOCKED = "PreFilter"  # by something about the pod itself
JOINING, AVOIDING, AVOIDED = "affinity", "anti-affinity", "others' anti-affinity"
RULES = {
    CORDONED: "cordon",
    TAINTED: "taint",
    UNSELECTED: "node selector or affinity",
    VOLUMES: "volume",
    PORTS: "host port",
    JOINING: "pod affinity",
    AVOIDING: "anti-affinity",
    AVOIDED: "another pod's anti-affinity",
    SPREAD: "topology spread",
}
"""The obstacles that are not about room, with what to call them."""
_AMONG_PODS = {
    "node(s) didn't match pod affinity rules": JOINING,
    "node(s) didn't match pod anti-affinity rules": AVOIDING,
    "node(s) didn't satisfy existing pods anti-affinity rules": AVOIDED,
}


class Obstacles:
    """Found by the scheduler's own filters, on the cluster as it stands."""

    def __init__(self, cluster: Cluster, pod: Pod) -> None:
        cluster.nodes.refresh()
        self.cluster, self.shape = cluster, cluster.shape(pod)
        self._where: dict[str, Mask] = {}
        for each in Sieve(cluster, pod, self.shape).filters:
            for reason, where, _ in each.check(ALL_ROWS, None):
                name = _AMONG_PODS.get(reason, each.name)
                if where.any():
                    self._where[name] = self._where.get(name, where) | where

    @cached_property
    def by_node(self) -> dict[str, frozenset[str]]:
        """The nodes with the fewest come first."""
        names = self.cluster.nodes.names
        found: dict[str, set[str]] = {name: set() for name in names}
        for obstacle, where in self._where.items():
            for row in np.flatnonzero(where).tolist():
                found[names[row]].add(obstacle)
        for name, obstacles in found.items():
            if CORDONED in obstacles and len(self.cluster.nodes.by_name[name].taints) == 1:
                obstacles.discard(TAINTED)  # the taint only mirrors the cordon
        ranked = sorted(found, key=lambda name: (len(found[name]), name))
        return {name: frozenset(found[name]) for name in ranked}

    @cached_property
    def fewest(self) -> frozenset[str]:
        """What stands in the way on the nodes that come closest to taking it."""
        least = min(map(len, self.by_node.values()), default=0)
        return frozenset(each for found in self.by_node.values() if len(found) == least for each in found)

    def nodes_with(self, obstacle: str) -> list[NodeShape]:
        """Where removing it is worth a try: it is among a node's few obstacles."""
        most = min(map(len, self.by_node.values()), default=0)
        nodes = self.cluster.nodes.by_name
        return [
            nodes[n] for n, found in self.by_node.items() if obstacle in found and len(found) <= max(most, 1)
        ]

    def only_short_of_room(self) -> list[NodeShape]:
        return [self.cluster.nodes.by_name[name] for name, found in self.by_node.items() if found == {ROOM}]

    def free(self, node: str, resource: str) -> int:
        nodes = self.cluster.nodes
        row = nodes.row_of[node]
        return max(int(nodes.allocatable(resource)[row] - nodes.booked(resource)[row]), 0)

    def lacking(self, node: str) -> dict[str, int]:
        """How much more of each resource the node would need."""
        wanted = self.shape.requests | {"pods": 1}
        return {name: gap for name, n in wanted.items() if (gap := n - self.free(node, name)) > 0}
