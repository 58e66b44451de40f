"""The node that "nodes of this size" are copies of."""

from collections import Counter

from sandbox.advice.manifests import envelope
from sandbox.advice.questions.types import FewestNodes, Unanswerable
from sandbox.engine.cluster import Cluster
from sandbox.engine.objects.placement import HOSTNAME, ZONE
from sandbox.engine.objects.quantity import ZERO, Amounts, Quantity, amounts, spelled
from sandbox.engine.objects.shapes import NodeShape
from sandbox.engine.records import Json, Resource

_PASSING_TAINTS = "node.kubernetes.io/"  # these mirror a node's condition, and say nothing of its kind


def model_node(cluster: Cluster, question: FewestNodes) -> Resource | None:
    """The one that was named, or else an untainted one of the commonest size."""
    if question.like is not None:
        if not (node := cluster.get("Node", "", question.like)):
            raise Unanswerable(f"like: there is no node {question.like!r}")
        return node
    nodes = [cluster.nodes.by_name[node.name] for node in cluster.of_kind("Node")]
    if not nodes and (question.cpu is None or question.memory is None):
        raise Unanswerable("the cluster has no node to take a size from, so give both cpu and memory")
    nodes = [node for node in nodes if not _lasting_taints(node.node)] or nodes
    sizes = Counter(map(_size, nodes))
    commonest = max(nodes, key=lambda node: (sizes[_size(node)], _size(node)), default=None)
    return commonest.node if commonest else None


def _size(node: NodeShape) -> tuple[int, int]:
    return node.allocatable.get("memory", 0), node.allocatable.get("cpu", 0)


def _lasting_taints(node: Resource) -> list[Json]:
    return [each for each in node.spec.get("taints", ()) if not each["key"].startswith(_PASSING_TAINTS)]


def node_like(model: Resource | None, question: FewestNodes) -> Json:
    """A manifest that lacks only a name and a zone."""
    given = {"cpu": question.cpu, "memory": question.memory}
    sizes = {name: _positive(name, text) for name, text in given.items() if text is not None}
    if not model:
        return envelope("Node", "", status={"capacity": spelled(sizes)}) | {"metadata": {"labels": {}}}
    status = {
        "capacity": model.status["capacity"] | spelled(sizes),
        "allocatable": model.status["allocatable"] | spelled(_allocatable(model, sizes)),
    }
    labels = {key: text for key, text in model.labels.items() if key not in (HOSTNAME, ZONE)}
    item = envelope("Node", "", spec={"taints": _lasting_taints(model)}, status=status)
    return item | {"metadata": {"labels": labels}}


def _allocatable(model: Resource, sizes: Amounts) -> Amounts:
    """A resized node keeps as much from pods as its model does."""
    capacity, allocatable = amounts(model.status["capacity"]), amounts(model.status["allocatable"])
    found = {}
    for name, size in sizes.items():
        withheld = capacity.get(name, ZERO).plus(allocatable.get(name, ZERO), -1)
        if size.milli <= withheld.milli:
            raise Unanswerable(f"{name}: must be more than the {withheld} that {model.name} keeps from pods")
        found[name] = size.plus(withheld, -1)
    return found


def _positive(field: str, text: str) -> Quantity:
    try:
        quantity = Quantity.parse(text)
    except ValueError:
        raise Unanswerable(f"{field}: {text[:40]!r} is not a quantity, such as 8 or 32Gi") from None
    if quantity.milli <= 0:
        raise Unanswerable(f"{field}: must be more than 0")
    return quantity
