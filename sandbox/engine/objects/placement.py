"""A pod's rules about where it may run, parsed."""

from collections.abc import Iterable
from typing import NamedTuple

from sandbox.engine.objects.selectors import NOTHING, Selector
from sandbox.engine.records import Json, Labels

HOSTNAME = "kubernetes.io/hostname"
ZONE = "topology.kubernetes.io/zone"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"


class Taint(NamedTuple):
    key: str
    effect: str
    value: str = ""

    def __str__(self) -> str:
        return f"{self.key}={self.value}:{self.effect}" if self.value else f"{self.key}:{self.effect}"


CORDON = Taint("node.kubernetes.io/unschedulable", "NoSchedule")


def tolerates(toleration: Json, taint: Taint) -> bool:
    return bool(
        toleration.get("effect", taint.effect) == taint.effect
        and toleration.get("key", taint.key) == taint.key
        and (toleration.get("operator") == "Exists" or toleration.get("value", "") == taint.value)
    )


def untolerated(taints: Iterable[Taint], tolerations: list[Json], *effects: str) -> list[Taint]:
    return [t for t in taints if t.effect in effects and not any(tolerates(each, t) for each in tolerations)]


class NodeTerm(NamedTuple):
    labels: Selector
    fields: Selector

    @staticmethod
    def of(term: Json) -> NodeTerm:
        expressions, fields = term.get("matchExpressions", []), term.get("matchFields", [])
        labels = Selector.of_expressions(expressions) if expressions or fields else NOTHING
        return NodeTerm(labels, Selector.of_expressions(fields))

    def matches(self, name: str, labels: Labels) -> bool:
        return self.labels.matches(labels) and self.fields.matches({"metadata.name": name})


class NodeRule(NamedTuple):
    """The nodeSelector, and required node affinity, of whose terms one must hold."""

    selector: Selector
    terms: tuple[NodeTerm, ...] | None

    @staticmethod
    def of(node_selector: Labels | None, required: Json | None) -> NodeRule | None:
        if not node_selector and required is None:
            return None
        terms = None if required is None else tuple(map(NodeTerm.of, required.get("nodeSelectorTerms", ())))
        return NodeRule(Selector.of_labels(node_selector or {}), terms)

    def matches(self, name: str, labels: Labels) -> bool:
        return self.selector.matches(labels) and (
            self.terms is None or any(term.matches(name, labels) for term in self.terms)
        )

    def named_nodes(self) -> set[str] | None:
        """The only nodes that can match, if every term names some."""
        if not self.terms:
            return None
        names: set[str] = set()
        for term in self.terms:
            lists = [set(field.values) for field in term.fields.requirements if field.operator == "In"]
            if not lists:
                return None
            names |= set.intersection(*lists)
        return names


class PodTerm(NamedTuple):
    """One term of pod affinity or anti-affinity."""

    selector: Selector
    topology: str
    namespaces: tuple[str, ...]
    namespace_selector: Selector
    weight: int = 0  # of a preferred term; negative for anti-affinity

    @staticmethod
    def of(term: Json, own_namespace: str, weight: int = 0) -> PodTerm:
        namespaces = tuple(term.get("namespaces", ()))
        if not namespaces and "namespaceSelector" not in term:
            namespaces = (own_namespace,)
        selectors = Selector.of(term.get("labelSelector")), Selector.of(term.get("namespaceSelector"))
        return PodTerm(selectors[0], term["topologyKey"], namespaces, selectors[1], weight)

    def covers(self, namespace: str, namespace_labels: Labels) -> bool:
        return namespace in self.namespaces or self.namespace_selector.matches(namespace_labels)


class Spread(NamedTuple):
    """One topology spread constraint."""

    selector: Selector
    topology: str
    max_skew: int
    hard: bool = False
    min_domains: int = 1
    honours_affinity: bool = True
    honours_taints: bool = False

    @staticmethod
    def of(constraint: Json, labels: Labels) -> Spread:
        own_values = {key: labels[key] for key in constraint.get("matchLabelKeys", ()) if key in labels}
        return Spread(
            Selector.of(constraint.get("labelSelector")) & Selector.of_labels(own_values),
            constraint["topologyKey"],
            constraint["maxSkew"],
            constraint["whenUnsatisfiable"] == "DoNotSchedule",
            constraint.get("minDomains", 1),
            constraint.get("nodeAffinityPolicy") != "Ignore",
            constraint.get("nodeTaintsPolicy") == "Honor",
        )


class HostPort(NamedTuple):
    port: int
    protocol: str
    address: str

    def clashes(self, other: HostPort) -> bool:
        overlap = self.address == other.address or "0.0.0.0" in (self.address, other.address)
        return self.port == other.port and self.protocol == other.protocol and overlap


class PodAffinity(NamedTuple):
    required: tuple[PodTerm, ...] = ()
    forbidden: tuple[PodTerm, ...] = ()
    preferred: tuple[PodTerm, ...] = ()

    @staticmethod
    def of(affinity: Json, namespace: str) -> PodAffinity | None:
        towards, away = affinity.get("podAffinity", {}), affinity.get("podAntiAffinity", {})
        parsed = PodAffinity(
            tuple(PodTerm.of(term, namespace) for term in towards.get(REQUIRED, ())),
            tuple(PodTerm.of(term, namespace) for term in away.get(REQUIRED, ())),
            tuple(
                PodTerm.of(entry["podAffinityTerm"], namespace, sign * entry["weight"])
                for sign, side in ((1, towards), (-1, away))
                for entry in side.get(PREFERRED, ())
            ),
        )
        return parsed if any(parsed) else None
