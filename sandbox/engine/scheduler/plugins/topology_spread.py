"""PodTopologySpread: keep the pods that a selector matches even across the values of a node label."""

from collections.abc import Sequence

import numpy as np

from sandbox.engine.cluster import Cluster
from sandbox.engine.events.scheduler import SKEWED
from sandbox.engine.indexes.nodes import Ints, Mask, NodeTable
from sandbox.engine.objects.placement import HOSTNAME, ZONE, Spread
from sandbox.engine.objects.selectors import EVERYTHING, Selector
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Pod
from sandbox.engine.scheduler.counting import DomainTally, rows_of
from sandbox.engine.scheduler.framework import (
    ANY_CHANGE,
    Failure,
    Filter,
    Rows,
    lowest,
    profile_of,
)
from sandbox.engine.scheduler.plugins.node_rules import matching_nodes, untolerated_counts


def with_every_label(nodes: NodeTable, spreads: list[Spread]) -> Mask:
    mask: Mask = np.logical_and.reduce([nodes.domains(spread.topology)[0] > 0 for spread in spreads])
    return mask


def eligible_nodes(nodes: NodeTable, shape: PodShape, spread: Spread) -> Mask | None:
    """Those whose pods the constraint's node policies count, or None for all."""
    eligible = None
    if spread.honours_affinity and shape.node_rule:
        eligible = matching_nodes(nodes, shape.node_rule)
    if (
        spread.honours_taints
        and (taints := untolerated_counts(nodes, shape, "NoSchedule", "NoExecute")) is not None
    ):
        eligible = taints == 0 if eligible is None else eligible & (taints == 0)
    return eligible


def selected_rows(cluster: Cluster, shape: PodShape, selector: Selector) -> list[int]:
    """The row of each pod that counts. Upstream counts none at all for an empty selector."""
    groups = cluster.pod_index.matching(shape.namespace, selector) if selector.requirements else ()
    return rows_of(cluster.nodes, groups, terminating=False)


def counts_itself(shape: PodShape, selector: Selector) -> bool:
    return bool(selector.requirements) and selector.matches(shape.labels)


class _Counted:
    """One constraint's matching pods, by domain, on the nodes that it takes into account."""

    def __init__(self, cluster: Cluster, shape: PodShape, spread: Spread, labelled: Mask) -> None:
        eligible = eligible_nodes(cluster.nodes, shape, spread)
        self.spread, self.eligible = spread, labelled if eligible is None else labelled & eligible
        self.tally = DomainTally(cluster.nodes, spread.topology)
        self.matches_self = spread.selector.matches(shape.labels)
        self.counts_self = counts_itself(shape, spread.selector)
        rows = np.array(selected_rows(cluster, shape, spread.selector), dtype=np.int64)
        self.tally.add_each(rows[self.eligible.take(rows)])


class SpreadFilter(Filter):
    name = "PodTopologySpread"
    cured_by = ANY_CHANGE

    def __init__(self, cluster: Cluster, shape: PodShape, spreads: list[Spread]) -> None:
        labelled = with_every_label(cluster.nodes, spreads)
        self._namespace = shape.namespace
        self._unlabelled = not labelled.all()
        self._counts = [_Counted(cluster, shape, spread, labelled) for spread in spreads]
        self._domains = [
            np.flatnonzero(np.bincount(each.tally.domain_of[each.eligible])) for each in self._counts
        ]

    def weigh(self, pod: Pod, shape: PodShape) -> Sequence[int]:
        # Unlike the first count, upstream's adjustments do not leave Terminating pods out.
        return [
            shape.namespace == self._namespace and c.spread.selector.matches(shape.labels)
            for c in self._counts
        ]

    def check(self, rows: Rows, extra: Ints | None) -> list[Failure]:
        failures = []
        for position, (counted, domains) in enumerate(zip(self._counts, self._domains, strict=True)):
            spread, tally = counted.spread, counted.tally
            if self._unlabelled:
                failures.append(Failure(f"{SKEWED} (missing required label)", tally.domain_of[rows] == 0))
            here = tally.at(rows, None if extra is None else extra[position])
            least: int | Ints = 0
            if len(domains) >= spread.min_domains:
                sums = tally.sums.take(domains)
                least = lowest(sums)
                if (
                    extra is not None
                ):  # the node's own domain has changed, and may have been or become the emptiest
                    next_least = np.partition(sums, 1)[1] if len(sums) > 1 else 2**31
                    emptiest = tally.domain_of[rows] == domains[sums.argmin()]
                    least = np.minimum(here, np.where(emptiest, next_least, least))
            failures.append(
                Failure(SKEWED, here > least + spread.max_skew - counted.matches_self, final=False)
            )
        return failures

    def placed(self, row: int) -> bool:
        for counted in self._counts:
            if counted.counts_self and counted.eligible.item(row):
                counted.tally.add(row, 1)
        return True


def spread_filter(cluster: Cluster, shape: PodShape) -> Filter | None:
    if not shape.spreads and not profile_of(cluster, shape).spread.default_constraints:
        return None
    spreads = [each for each in shape.spreads or default_spreads(cluster, shape) if each.hard]
    return SpreadFilter(cluster, shape, spreads) if spreads else None


def default_spreads(cluster: Cluster, shape: PodShape) -> list[Spread]:
    """For the pods of a Service, ReplicaSet or StatefulSet that have no constraints of their own."""
    selecting, owner = cluster.index.selecting("Service", shape.namespace, shape.labels), shape.owner
    if owner and owner.kind in ("ReplicaSet", "StatefulSet"):
        selecting += filter(None, [cluster.get(owner.kind, shape.namespace, owner.name)])
    selector = EVERYTHING
    for each in selecting:
        selector &= cluster.index.selector_of[each.key]
    args = profile_of(cluster, shape).spread
    if not selector.requirements:
        return []
    if args.defaulting_type == "System":
        return [Spread(selector, HOSTNAME, 3), Spread(selector, ZONE, 5)]
    return [Spread.of(each, {})._replace(selector=selector) for each in args.default_constraints]
