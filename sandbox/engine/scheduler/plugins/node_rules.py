"""Plugins that compare a pod with Node objects alone: cordons, taints, node affinity and images."""

import numpy as np

from sandbox.engine.cluster import Cluster
from sandbox.engine.indexes.nodes import Ints, Mask, NodeTable
from sandbox.engine.objects.placement import (
    CORDON,
    PREFERRED,
    REQUIRED,
    NodeRule,
    NodeTerm,
    Taint,
    untolerated,
)
from sandbox.engine.objects.shapes import NodeShape, PodShape
from sandbox.engine.scheduler.framework import (
    MAX_SCORE,
    Blocked,
    Failure,
    Filter,
    Fixed,
    Relative,
    Rows,
    Scorer,
    profile_of,
    zeros,
)


class NodeUnschedulable(Fixed):
    name = "NodeUnschedulable"


class TaintToleration(Fixed):
    name = "TaintToleration"


class Named(Fixed):
    name = "NodeAffinity"


class NodeAffinity(Filter):
    name = "NodeAffinity"

    def __init__(self, refused: list[tuple[str, Mask]]) -> None:
        self._refused = refused

    def check(self, rows: Rows, extra: Ints | None) -> list[Failure]:
        return [Failure(reason, where[rows]) for reason, where in self._refused]


def cordon_filter(cluster: Cluster, shape: PodShape) -> Filter | None:
    nodes = cluster.nodes
    cordoned = nodes.derived(
        "cordoned", lambda: _unless_none(nodes.kept("cordoned", lambda node: node.cordoned) > 0)
    )
    if cordoned is None or not untolerated([CORDON], shape.tolerations, "NoSchedule"):
        return None
    return NodeUnschedulable("node(s) were unschedulable", cordoned)


def _unless_none(mask: Mask) -> Mask | None:
    return mask if mask.any() else None


def untolerated_counts(nodes: NodeTable, shape: PodShape, *effects: str) -> Ints | None:
    """By node, or None if there are none anywhere. Nodes with the same taints are judged once."""

    def numbered() -> tuple[Ints, list[tuple[Taint, ...]]]:
        numbers: dict[tuple[Taint, ...], int] = {}  # only the first is used, as `kept` holds on to it
        column = nodes.kept("taints", lambda node: numbers.setdefault(node.taints, len(numbers)))
        _, examples, number_of = np.unique(column, return_index=True, return_inverse=True)
        return number_of, [nodes.by_name[nodes.names[row]].taints for row in examples.tolist()]

    number_of, distinct = nodes.derived("taints", numbered)
    counts = [len(untolerated(taints, shape.tolerations, *effects)) if taints else 0 for taints in distinct]
    return np.array(counts, dtype=np.int64).take(number_of) if any(counts) else None


def taint_filter(cluster: Cluster, shape: PodShape) -> Filter | None:
    counts = untolerated_counts(cluster.nodes, shape, "NoSchedule", "NoExecute")
    return None if counts is None else TaintToleration("node(s) had untolerated taint(s)", counts > 0)


def taint_scorer(cluster: Cluster, shape: PodShape, weight: int) -> Scorer | int:
    counts = untolerated_counts(cluster.nodes, shape, "PreferNoSchedule")
    return weight * MAX_SCORE if counts is None else Relative(weight, counts, reverse=True)


def matching_nodes(nodes: NodeTable, rule: NodeRule) -> Mask:
    named = rule.named_nodes()
    if named is None:
        return nodes.derived(
            rule, lambda: nodes.column(lambda node: rule.matches(node.name, node.labels)) > 0
        )
    return _among(
        nodes,
        {name for name in named & nodes.row_of.keys() if rule.matches(name, nodes.by_name[name].labels)},
    )


def _among(nodes: NodeTable, names: set[str]) -> Mask:
    mask = np.zeros(len(nodes.names), dtype=np.bool_)
    mask[[nodes.row_of[name] for name in names if name in nodes.row_of]] = True
    return mask


def named_nodes_filter(cluster: Cluster, shape: PodShape) -> Filter | None:
    """Affinity to nodes by name rules the others out before any filter sees them."""
    named = shape.node_rule.named_nodes() if shape.node_rule else None
    if named is None:
        return None
    if not named:
        return Blocked("pod affinity terms conflict", len(cluster.nodes.names))
    return Named("node(s) didn't satisfy plugin(s) [NodeAffinity]", ~_among(cluster.nodes, named))


def affinity_filter(cluster: Cluster, shape: PodShape) -> Filter | None:
    added = profile_of(cluster, shape).node_affinity.added_affinity
    if not shape.node_rule and not added:
        return None
    rules = (
        ("node(s) didn't match scheduler-enforced node affinity", NodeRule.of(None, added.get(REQUIRED))),
        ("node(s) didn't match Pod's node affinity/selector", shape.node_rule),
    )
    return NodeAffinity([(reason, ~matching_nodes(cluster.nodes, rule)) for reason, rule in rules if rule])


def affinity_scorer(cluster: Cluster, shape: PodShape, weight: int) -> Scorer | None:
    nodes, preferences = cluster.nodes, shape.node_preferences
    for entry in profile_of(cluster, shape).node_affinity.added_affinity.get(PREFERRED, ()):
        preferences += ((NodeTerm.of(entry.get("preference", {})), entry["weight"]),)
    if not preferences:
        return None

    def total_weight(node: NodeShape) -> int:
        return sum(each for term, each in preferences if term.matches(node.name, node.labels))

    return Relative(weight, nodes.derived(preferences, lambda: nodes.column(total_weight)))


_MIB = 2**20
_SMALLEST_IMAGE, _LARGEST_IMAGE = 23 * _MIB, 1000 * _MIB


class ImageLocality(Scorer):
    def __init__(self, weight: int, scores: Ints) -> None:
        super().__init__(weight)
        self._scores = weight * scores

    def score(self, rows: Rows) -> Ints:
        return self._scores[rows]


def image_scorer(cluster: Cluster, shape: PodShape, weight: int) -> Scorer | int:
    nodes = cluster.nodes
    held = nodes.lasting(("images",), lambda: _held_images(nodes))
    if not held:
        return 0
    sums = zeros(len(nodes.names))
    for _, image in shape.images:
        size, rows = held.get(image if image.rfind(":") > image.rfind("/") else f"{image}:latest", (0, []))
        # An image that few nodes hold counts for less, or every pod would crowd onto them.
        sums[rows] += int(size * (len(rows) / len(nodes.names)))
    largest = _LARGEST_IMAGE * len(shape.images)
    return ImageLocality(
        weight,
        MAX_SCORE * (sums.clip(_SMALLEST_IMAGE, largest) - _SMALLEST_IMAGE) // (largest - _SMALLEST_IMAGE),
    )


def _held_images(nodes: NodeTable) -> dict[str, tuple[int, list[int]]]:
    held: dict[str, tuple[int, list[int]]] = {}
    for row, name in enumerate(nodes.names):
        for image in nodes.by_name[name].images:
            for alias in image.get("names", ()):
                held.setdefault(alias, (min(max(image.get("sizeBytes", 0), 0), 2**50), []))[1].append(row)
    return held
