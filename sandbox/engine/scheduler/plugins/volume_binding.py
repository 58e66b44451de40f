"""A pod needs its claims to exist, and its node to be within reach of their volumes."""

import numpy as np

from sandbox.engine.cluster import Cluster
from sandbox.engine.controllers import volumes
from sandbox.engine.indexes.nodes import Ints, Mask, NodeTable
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Resource
from sandbox.engine.scheduler.framework import Blocked, Failure, Filter, Rows
from sandbox.engine.scheduler.plugins.node_rules import matching_nodes


class VolumeBinding(Filter):
    name = "VolumeBinding"
    reports_all = True

    def __init__(self, out_of_reach: Mask, none_free: Mask) -> None:
        self._out_of_reach, self._none_free = out_of_reach, none_free

    def check(self, rows: Rows, extra: Ints | None) -> list[Failure]:
        return [
            Failure("node(s) didn't match PersistentVolume's node affinity", self._out_of_reach[rows]),
            Failure("node(s) didn't find available persistent volumes to bind", self._none_free[rows]),
        ]


def missing_claim(cluster: Cluster, shape: PodShape) -> Filter | None:
    for name in volumes.claim_names(shape):
        if not cluster.get(volumes.CLAIM, shape.namespace, name):
            return Blocked(f'persistentvolumeclaim "{name}" not found', len(cluster.nodes.names))
    return None


def _within_reach(nodes: NodeTable, volume: Resource) -> Mask:
    rule = volumes.reach(volume)
    return matching_nodes(nodes, rule) if rule else np.ones(len(nodes.names), dtype=np.bool_)


def volume_filter(cluster: Cluster, shape: PodShape) -> Filter | None:
    claims = [
        claim
        for name in volumes.claim_names(shape)
        if (claim := cluster.get(volumes.CLAIM, shape.namespace, name))
    ]
    if not claims:
        return None
    nodes = cluster.nodes
    out_of_reach, none_free = np.zeros((2, len(nodes.names)), dtype=np.bool_)
    spoken_for: dict[str, Mask] = {}  # by an earlier claim of this pod, on each node
    for claim in claims:
        if volumes.is_bound(claim):
            if volume := cluster.get(volumes.VOLUME, "", claim.spec.get("volumeName", "")):
                out_of_reach |= ~_within_reach(nodes, volume)
        elif not volumes.can_provision(cluster, claim):
            lacking = np.ones(len(nodes.names), dtype=np.bool_)
            for volume in volumes.suitable_volumes(cluster, claim):
                taken = lacking & _within_reach(nodes, volume) & ~spoken_for.get(volume.name, ~lacking)
                spoken_for[volume.name] = spoken_for.get(volume.name, taken) | taken
                lacking &= ~taken
            none_free |= lacking
    return VolumeBinding(out_of_reach, none_free)
