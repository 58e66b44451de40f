"""PodTopologySpread: keep the pods that a selector matches even across the values of a node label."""

from collections.abc import Sequence
from math import log

import numpy as np
from numpy.typing import NDArray

from sandbox.engine.cluster import Cluster
from sandbox.engine.events.scheduler import SKEWED
from sandbox.engine.indexes.nodes import Ints, Mask, NodeTable
from sandbox.engine.objects.placement import HOSTNAME, ZONE, Spread
from sandbox.engine.objects.selectors import EVERYTHING
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Pod
from sandbox.engine.scheduler.counting import DomainTally, rows_of
from sandbox.engine.scheduler.framework import (
    ANY_CHANGE,
    MAX_SCORE,
    Failure,
    Filter,
    Rows,
    Scorer,
    highest,
    lowest,
    profile_of,
    zeros,
)
from sandbox.engine.scheduler.plugins.node_rules import matching_nodes, untolerated_counts

_FEW_DOMAINS = 16


def _with_every_label(cluster: Cluster, spreads: list[Spread]) -> Mask:
    mask: Mask = np.logical_and.reduce([cluster.nodes.domains(spread.topology)[0] > 0 for spread in spreads])
    return mask


class _Counted:
    """One constraint's matching pods, by domain, on the nodes that it takes into account."""

    def __init__(self, cluster: Cluster, shape: PodShape, spread: Spread, eligible: Mask | None) -> None:
        nodes = cluster.nodes
        if spread.honours_affinity and shape.node_rule:
            allowed = matching_nodes(nodes, shape.node_rule)
            eligible = allowed if eligible is None else eligible & allowed
        if (
            spread.honours_taints
            and (taints := untolerated_counts(nodes, shape, "NoSchedule", "NoExecute")) is not None
        ):
            eligible = taints == 0 if eligible is None else eligible & (taints == 0)
        self.spread, self.eligible = spread, eligible
        self.tally = DomainTally(nodes, spread.topology)
        self.matches_self = spread.selector.matches(shape.labels)
        # Upstream counts no pods at all for an empty selector.
        self.counts_self = self.matches_self and bool(spread.selector.requirements)
        if spread.selector.requirements:
            groups = cluster.pod_index.matching(shape.namespace, spread.selector)
            rows = np.array(rows_of(nodes, groups, terminating=False), dtype=np.int64)
            self.tally.add_each(rows if eligible is None else rows[eligible.take(rows)])

    def add(self, row: int) -> int:
        """Returns the domain that it counts in, or 0."""
        return self.tally.add(row, 1) if self.eligible is None or self.eligible.item(row) else 0


class SpreadFilter(Filter):
    name = "PodTopologySpread"
    cured_by = ANY_CHANGE

    def __init__(self, cluster: Cluster, shape: PodShape, spreads: list[Spread]) -> None:
        labelled = _with_every_label(cluster, spreads)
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
            if counted.counts_self:
                counted.add(row)
        return True


class _Costs:
    """What one soft constraint holds against each node."""

    def __init__(self, nodes: NodeTable, counted: _Counted) -> None:
        self._counted, self._tally, topology = counted, counted.tally, counted.spread.topology
        self._by_host, self._base = topology == HOSTNAME, counted.spread.max_skew - 1
        self._domains_in_all = nodes.derived(
            ("distinct", topology), lambda: _distinct(counted.tally.domain_of)
        )
        self._size, self._per_pod = -1, 0.0
        self._by_domain: NDArray[np.float64]

    def at(self, rows: Ints) -> NDArray[np.float64]:
        domains = self._tally.domain_of.take(rows)
        size = len(rows) if self._by_host else self._size_of(domains)
        if size != self._size:
            self._size, self._per_pod = size, log(size + 2)
            self._by_domain = self._tally.sums * self._per_pod + self._base
            self._by_domain[0] = 0
        return self._by_domain.take(domains)

    def _size_of(self, domains: Ints) -> int:
        # Nodes are listed with the zones in turn, so the first few usually show them all.
        most = self._domains_in_all
        if most <= _FEW_DOMAINS and len(set(domains[: 2 * most].tolist())) == most:
            return most
        return _distinct(domains)

    def placed(self, row: int) -> None:
        if self._counted.counts_self and (domain := self._counted.add(row)) and self._per_pod:
            self._by_domain[domain] = self._tally.sums.item(domain) * self._per_pod + self._base


def _distinct(domains: Ints) -> int:
    return int(np.count_nonzero(np.bincount(domains)))


class SpreadScorer(Scorer):
    def __init__(self, cluster: Cluster, shape: PodShape, weight: int, spreads: list[Spread]) -> None:
        super().__init__(weight)
        # Only the built-in constraints score nodes that lack one of their labels.
        built_in = not shape.spreads and profile_of(cluster, shape).spread.defaulting_type == "System"
        labelled = None if built_in else _with_every_label(cluster, spreads)
        self._labelled = None if labelled is None or labelled.all() else labelled
        self._costs = [
            _Costs(cluster.nodes, _Counted(cluster, shape, spread, self._labelled)) for spread in spreads
        ]

    def score(self, rows: Ints) -> Ints:
        if self._labelled is None:
            return self._score(rows)
        scores, labelled = zeros(len(rows)), self._labelled.take(rows)
        if labelled.any():
            scores[labelled] = self._score(rows[labelled])
        return scores

    def _score(self, rows: Ints) -> Ints:
        cost = self._costs[0].at(rows)
        for each in self._costs[1:]:
            cost += each.at(rows)
        rounded: Ints = np.rint(cost, cost).astype(np.int64)
        most = highest(rounded)
        if not most:
            return rounded + self.weight * MAX_SCORE
        scores: Ints = (most + lowest(rounded) - rounded) * MAX_SCORE // most * self.weight
        return scores

    def placed(self, row: int) -> None:
        for each in self._costs:
            each.placed(row)


def spread_filter(cluster: Cluster, shape: PodShape) -> Filter | None:
    if not shape.spreads and not profile_of(cluster, shape).spread.default_constraints:
        return None
    spreads = [each for each in shape.spreads or _default_spreads(cluster, shape) if each.hard]
    return SpreadFilter(cluster, shape, spreads) if spreads else None


def spread_scorer(cluster: Cluster, shape: PodShape, weight: int) -> Scorer | None:
    spreads = [each for each in shape.spreads or _default_spreads(cluster, shape) if not each.hard]
    return SpreadScorer(cluster, shape, weight, spreads) if spreads else None


def _default_spreads(cluster: Cluster, shape: PodShape) -> list[Spread]:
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
