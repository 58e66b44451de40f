"""Two pods cannot hold the same host port on one node."""

from collections.abc import Sequence

from sandbox.engine.cluster import Cluster
from sandbox.engine.indexes.nodes import Ints
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Pod
from sandbox.engine.scheduler.counting import rows_of
from sandbox.engine.scheduler.framework import NODE_CHANGED, POD_LEFT, Failure, Filter, Rows, zeros

NO_FREE_PORTS = "node(s) didn't have free ports for the requested pod ports"


def ports_clash(one: PodShape, other: PodShape) -> bool:
    return any(mine.clashes(theirs) for mine in one.host_ports for theirs in other.host_ports)


class NodePorts(Filter):
    name = "NodePorts"
    cured_by = NODE_CHANGED | POD_LEFT

    def __init__(self, cluster: Cluster, shape: PodShape) -> None:
        self._shape = shape
        self._clashes = zeros(len(cluster.nodes.names))
        by_port = cluster.pod_index.with_host_ports
        rivals = {group for each in shape.host_ports for group in by_port.get(each.port, {}).values()}
        for row in rows_of(cluster.nodes, (group for group in rivals if ports_clash(shape, group.shape))):
            self._clashes[row] += 1

    def weigh(self, pod: Pod, shape: PodShape) -> Sequence[int]:
        return (ports_clash(self._shape, shape),)

    def check(self, rows: Rows, extra: Ints | None) -> list[Failure]:
        clashes = self._clashes[rows] if extra is None else self._clashes[rows] + extra[0]
        return [Failure(NO_FREE_PORTS, clashes > 0, final=False)]

    def placed(self, row: int) -> bool:
        self._clashes[row] += 1
        return True


def ports_filter(cluster: Cluster, shape: PodShape) -> Filter | None:
    return NodePorts(cluster, shape) if shape.host_ports else None
