"""Whether a node's kubelet is there to act."""

from sandbox.engine.cluster import Cluster
from sandbox.engine.objects.shapes import NodeShape
from sandbox.engine.records import Memo


class Silence(Memo, frozen=True):
    since: int


def live_node(cluster: Cluster, name: str) -> NodeShape | None:
    node = cluster.nodes.by_name.get(name)
    return node if node and not cluster.recall(Silence, node.node.key) else None
