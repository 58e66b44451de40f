"""Which pods have a say in where another may go, other than by the room that they take."""

from sandbox.engine.cluster import Cluster
from sandbox.engine.indexes.nodes import Ints
from sandbox.engine.indexes.pods import Group
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.scheduler.framework import profile_of
from sandbox.engine.scheduler.plugins.node_ports import ports_clash
from sandbox.engine.scheduler.plugins.pod_affinity import kept_apart

NODE = ""
"""In place of a topology label: each node is a domain of its own."""


def domains(cluster: Cluster, label: str) -> Ints:
    """Each node's domain as a number from 1, or 0 if it has none."""
    nodes = cluster.nodes
    if label == NODE:
        return nodes.derived("own domains", lambda: nodes.column(lambda node: nodes.row_of[node.name] + 1))
    return nodes.domains(label)[0]


def rivals(cluster: Cluster, shape: PodShape) -> list[tuple[Group, str]]:
    """The pods that it may not share a domain with, for a host port or anti-affinity, and the label."""
    enabled, found = profile_of(cluster, shape).filters, []
    if "InterPodAffinity" in enabled:
        found += kept_apart(cluster, shape)
    for port in shape.host_ports if "NodePorts" in enabled else ():
        users = cluster.pod_index.with_host_ports.get(port.port, {}).values()
        found += [(group, NODE) for group in users if ports_clash(shape, group.shape)]
    return sorted(set(found), key=lambda pair: (pair[0].shape.template.id, pair[1]))


def swayed(cluster: Cluster, judged: PodShape, by: PodShape) -> set[str]:
    """The labels over whose domains one pod's spread or required affinity may count the other."""
    counting = [(each.selector, each.topology) for each in judged.spreads if each.hard]
    if judged.affinity:
        counting += [(term.selector, term.topology) for term in judged.affinity.required]
    labels = {topology for selector, topology in counting if selector.matches(by.labels)}
    return labels | _default_labels(cluster, judged)


def seeks_company(cluster: Cluster, shape: PodShape) -> bool:
    """Whether any pod at all can sway it."""
    required = shape.affinity and shape.affinity.required
    return bool(required or any(each.hard for each in shape.spreads) or _default_labels(cluster, shape))


def _default_labels(cluster: Cluster, shape: PodShape) -> set[str]:
    defaults = () if shape.spreads else profile_of(cluster, shape).spread.default_constraints
    return {each["topologyKey"] for each in defaults if each["whenUnsatisfiable"] == "DoNotSchedule"}
