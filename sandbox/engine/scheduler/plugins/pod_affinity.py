"""InterPodAffinity: the pod's terms about others, and others' terms about it."""

from collections.abc import Sequence

import numpy as np

from sandbox.engine.cluster import Cluster
from sandbox.engine.indexes.nodes import Ints
from sandbox.engine.indexes.pods import Group
from sandbox.engine.objects.placement import PodAffinity, PodTerm
from sandbox.engine.objects.selectors import NOTHING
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

_NONE = PodAffinity()


def _selects(cluster: Cluster, term: PodTerm, shape: PodShape) -> bool:
    namespace = cluster.get("Namespace", "", shape.namespace)
    return term.selector.matches(shape.labels) and term.covers(
        shape.namespace, namespace.labels if namespace else {}
    )


def _selected_by(cluster: Cluster, term: PodTerm) -> list[Group]:
    namespaces = set(term.namespaces)
    if term.namespace_selector is not NOTHING:
        namespaces.update(
            each.name for each in cluster.of_kind("Namespace") if term.namespace_selector.matches(each.labels)
        )
    return [
        group for namespace in namespaces for group in cluster.pod_index.matching(namespace, term.selector)
    ]


def _terms_about(cluster: Cluster, shape: PodShape, *roles: str) -> list[tuple[Group, PodTerm]]:
    found = cluster.pod_index.affinity_terms.matching("", shape.labels)
    return [
        (cluster.groups[key], term)
        for (key, role, _, term), _ in found
        if role in roles and _selects(cluster, term, shape)
    ]


def kept_apart(cluster: Cluster, shape: PodShape) -> list[tuple[Group, str]]:
    """The pods that may not share a domain with this one, whichever side says so, and the domain's label."""
    own = (shape.affinity or _NONE).forbidden
    shunned = [(group, term.topology) for term in own for group in _selected_by(cluster, term)]
    return shunned + [(group, term.topology) for group, term in _terms_about(cluster, shape, "forbidden")]


class _Sums:
    """Sums by domain for several topology labels, and what one more of the template's own pods adds."""

    def __init__(self, cluster: Cluster, own: PodShape) -> None:
        self._nodes, self._own = cluster.nodes, own
        self.tallies: dict[str, DomainTally] = {}
        self._own_amounts: list[tuple[DomainTally, int]] = []

    def add(self, topology: str, groups: list[Group], amount: int = 1) -> None:
        if topology not in self.tallies:
            self.tallies[topology] = DomainTally(self._nodes, topology)
        self.tallies[topology].add_each(rows_of(self._nodes, groups), amount)
        if any(group.shape is self._own for group in groups):
            self._own_amounts.append((self.tallies[topology], amount))

    def placed(self, row: int) -> bool:
        for tally, amount in self._own_amounts:
            tally.add(row, amount)
        return bool(self._own_amounts)


class AffinityFilter(Filter):
    name = "InterPodAffinity"
    cured_by = ANY_CHANGE

    def __init__(self, cluster: Cluster, shape: PodShape, shunning: list[tuple[Group, PodTerm]]) -> None:
        self._cluster, self._shape, self._rules = cluster, shape, shape.affinity or _NONE
        self._friends, self._shunned, self._shunning = (_Sums(cluster, shape) for _ in range(3))
        if required := self._rules.required:
            friends = [group for group in _selected_by(cluster, required[0]) if self._is_friend(group.shape)]
            for topology in {term.topology for term in required}:
                self._friends.add(topology, friends)
        for term in self._rules.forbidden:
            self._shunned.add(term.topology, _selected_by(cluster, term))
        for group, term in shunning:
            self._shunning.add(term.topology, [group])
        self._own_friend = self._is_friend(shape)

    def _is_friend(self, other: PodShape) -> bool:
        """One pod has to match all the required terms."""
        return all(_selects(self._cluster, term, other) for term in self._rules.required)

    def weigh(self, pod: Pod, shape: PodShape) -> Sequence[int]:
        def hits(terms: tuple[PodTerm, ...], target: PodShape, sums: _Sums) -> list[int]:
            topologies = [term.topology for term in terms if _selects(self._cluster, term, target)]
            return [topologies.count(topology) for topology in sums.tallies]

        return [
            self._is_friend(shape),
            *hits(self._rules.forbidden, shape, self._shunned),
            *hits((shape.affinity or _NONE).forbidden, self._shape, self._shunning),
        ]

    def check(self, rows: Rows, extra: Ints | None) -> list[Failure]:
        extras = iter(() if extra is None else extra)
        more_friends = next(extras, None)
        failures = [self._check_friends(rows, more_friends)] if self._rules.required else []
        for sums, reason in (
            (self._shunned, "node(s) didn't match pod anti-affinity rules"),
            (self._shunning, "node(s) didn't satisfy existing pods anti-affinity rules"),
        ):
            for tally in sums.tallies.values():
                failures.append(Failure(reason, tally.at(rows, next(extras, None)) > 0, final=False))
        return failures

    def _check_friends(self, rows: Rows, extra: Ints | None) -> Failure:
        tallies = self._friends.tallies.values()
        met = np.logical_and.reduce([tally.at(rows, extra) > 0 for tally in tallies])
        if self._own_friend:  # the first pod of a group that wants its own company may go anywhere
            anywhere = sum(int(tally.sums.sum()) for tally in tallies) + (
                0 if extra is None else extra * len(tallies)
            )
            met |= np.logical_and.reduce([tally.domain_of[rows] > 0 for tally in tallies]) & (anywhere == 0)
        return Failure("node(s) didn't match pod affinity rules", ~met)

    def placed(self, row: int) -> bool:
        return self._friends.placed(row) | self._shunned.placed(row) | self._shunning.placed(row)


class AffinityScorer(Scorer):
    def __init__(
        self, cluster: Cluster, shape: PodShape, weight: int, about: list[tuple[Group, PodTerm]]
    ) -> None:
        super().__init__(weight)
        self._sums, self._nothing = _Sums(cluster, shape), zeros(len(cluster.nodes.names))
        for term in (shape.affinity or _NONE).preferred:
            self._sums.add(term.topology, _selected_by(cluster, term), term.weight)
        for_required = profile_of(cluster, shape).pod_affinity.hard_pod_affinity_weight
        for group, term in about:
            self._sums.add(term.topology, [group], term.weight or for_required)

    def score(self, rows: Rows) -> Ints:
        raw = sum((tally.at(rows) for tally in self._sums.tallies.values()), self._nothing[rows])
        least = lowest(raw)
        scaled: Ints = (MAX_SCORE * ((raw - least) / max(highest(raw) - least, 1))).astype(np.int64)
        return self.weight * scaled

    def placed(self, row: int) -> None:
        self._sums.placed(row)


def pod_affinity_filter(cluster: Cluster, shape: PodShape) -> Filter | None:
    rules, shunning = shape.affinity or _NONE, _terms_about(cluster, shape, "forbidden")
    return AffinityFilter(cluster, shape, shunning) if rules.required or rules.forbidden or shunning else None


def pod_affinity_scorer(cluster: Cluster, shape: PodShape, weight: int) -> Scorer | None:
    own = (shape.affinity or _NONE).preferred
    if not own and profile_of(cluster, shape).pod_affinity.ignore_preferred_terms_of_existing_pods:
        return None
    about = _terms_about(cluster, shape, "required", "preferred")
    return AffinityScorer(cluster, shape, weight, about) if own or about else None
