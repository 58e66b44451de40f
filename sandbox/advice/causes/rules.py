"""The rule that keeps a pod off some nodes, with the taint, label or pod that it turns on."""

from collections import Counter
from collections.abc import Callable

from sandbox.advice import obstacles as kinds
from sandbox.advice.obstacles import Obstacles
from sandbox.engine.controllers import volumes
from sandbox.engine.events.wording import listed, plural
from sandbox.engine.objects.placement import HOSTNAME, PodTerm, Spread, untolerated
from sandbox.engine.objects.selectors import Requirement, Selector
from sandbox.engine.scheduler.plugins.node_ports import ports_clash

_SIGNS = {"In": "=", "NotIn": "!=", "Gt": ">", "Lt": "<"}


def _requirement(requirement: Requirement) -> str:
    key, operator, values = requirement
    if operator in ("Exists", "DoesNotExist"):
        return key if operator == "Exists" else f"!{key}"
    if len(values) == 1:
        return f"{key}{_SIGNS[operator]}{values[0]}"
    return f"{key} {operator.lower()} ({','.join(values)})"


def _selector(selector: Selector) -> str:
    """As kubectl's -l would take it."""
    return ",".join(_requirement(each) for each in selector.requirements if each.key)


def _near(term: PodTerm) -> str:
    pod = f"a pod with {labels}" if (labels := _selector(term.selector)) else "any pod"
    return pod if term.topology == HOSTNAME else f"{pod} in the same {term.topology}"


class KeptOff:
    def __init__(self, obstacles: Obstacles, names: list[str]) -> None:
        self._cluster, self._shape = obstacles.cluster, obstacles.shape
        self._nodes = [self._cluster.nodes.by_name[name] for name in names]
        self._who = listed(names) if len(names) <= 2 else plural(len(names), "node")
        if len(names) == len(obstacles.by_node) > 2:
            self._who = f"all {self._who}"
        self._is, self._has = ("is", "has") if len(names) == 1 else ("are", "have")

    def by(self, rule: str) -> str:
        clauses: dict[str, Callable[[], str]] = {
            kinds.CORDONED: lambda: f"{self._who} {self._is} cordoned",
            kinds.TAINTED: self._tainted,
            kinds.UNSELECTED: self._unselected,
            kinds.PORTS: self._ports,
            kinds.VOLUMES: self._volumes,
            kinds.SPREAD: self._spread,
            kinds.JOINING: self._joining,
            kinds.AVOIDING: self._avoiding,
            kinds.AVOIDED: lambda: (
                f"the anti-affinity of pods that are already running keeps it off {self._who}"
            ),
        }
        return clauses[rule]()

    def _tainted(self) -> str:
        found = (
            untolerated(n.taints, self._shape.tolerations, "NoSchedule", "NoExecute") for n in self._nodes
        )
        taints = list(dict.fromkeys(str(taint) for each in found for taint in each))
        return f"it does not tolerate the taint{'s' if taints[1:] else ''} {listed(taints, 3)} on {self._who}"

    def _unselected(self) -> str:
        rule = self._shape.node_rule
        if not rule or all(rule.matches(node.name, node.labels) for node in self._nodes):
            return f"its scheduler's own node affinity keeps it off {self._who}"
        if (named := rule.named_nodes()) and not named & {node.name for node in self._nodes}:
            return f"it may run only on {listed(sorted(named))}"
        asks = [_selector(rule.selector)] if rule.selector.requirements else []
        if rule.terms is not None:
            terms = [_selector(term.labels & term.fields) or "an empty term" for term in rule.terms]
            asks.append(" or ".join(terms))
        return f"it asks for {' and '.join(asks)}, which rules out {self._who}"

    def _ports(self) -> str:
        cluster = self._cluster
        pods = (pod for node in self._nodes for pod in cluster.pods_on(node.name))
        holders = [pod.name for pod in pods if ports_clash(self._shape, cluster.shape(pod))]
        ports = listed([str(each.port) for each in self._shape.host_ports])
        return f"its host port {ports} is taken on {self._who}, by {listed(holders, 3)}"

    def _volumes(self) -> str:
        names = volumes.claim_names(self._shape)
        claims = [self._cluster.get(volumes.CLAIM, self._shape.namespace, name) for name in names]
        if unbound := [claim.name for claim in claims if claim and not volumes.is_bound(claim)]:
            return f"there is no free volume for its claim {listed(unbound)} on {self._who}"
        return f"the volume of its claim {listed(names)} cannot be reached from {self._who}"

    def _joining(self) -> str:
        terms = self._shape.affinity.required if self._shape.affinity else ()
        return f"it must join {listed([_near(term) for term in terms])}, which rules out {self._who}"

    def _avoiding(self) -> str:
        terms = self._shape.affinity.forbidden if self._shape.affinity else ()
        return (
            f"it must keep away from {listed([_near(term) for term in terms])}, which rules out {self._who}"
        )

    def _spread(self) -> str:
        labels = self._nodes[0].labels
        for spread in (each for each in self._shape.spreads if each.hard):
            if spread.topology not in labels:
                lacking = f"{self._nodes[0].name} lacks{self._and_others()}"
                return f"it spreads over {spread.topology}, a label that {lacking}"
            counts = self._by_domain(spread)
            few = len(counts) < spread.min_domains
            least = 0 if few else min(counts.values())
            skew = counts[labels[spread.topology]] + spread.selector.matches(self._shape.labels) - least
            if skew > spread.max_skew:
                ranked = sorted(counts.items(), key=lambda entry: (entry[1], entry[0]))
                standing = listed([f"{count} in {domain}" for domain, count in ranked])
                why = (
                    f", and with fewer than minDomains {spread.min_domains} the least counts as 0"
                    if few
                    else ""
                )
                figure = f"{skew} or more" if self._nodes[1:] else skew
                return (
                    f"on {self._who} it would make a skew of {figure} over {spread.topology}, "
                    f"where maxSkew is {spread.max_skew} (pods: {standing}{why})"
                )
        return f"it would break its scheduler's default topology spread on {self._who}"

    def _and_others(self) -> str:
        return (
            f", and its spread rules out {plural(len(self._nodes) - 1, 'more node')}"
            if self._nodes[1:]
            else ""
        )

    def _by_domain(self, spread: Spread) -> Counter[str]:
        shape, domain_of = self._shape, {}
        for name, node in self._cluster.nodes.by_name.items():
            unselected = shape.node_rule and not shape.node_rule.matches(name, node.labels)
            tainted = untolerated(node.taints, shape.tolerations, "NoSchedule", "NoExecute")
            labelled = all(each.topology in node.labels for each in shape.spreads if each.hard)
            if (
                labelled
                and not (spread.honours_affinity and unselected)
                and not (spread.honours_taints and tainted)
            ):
                domain_of[name] = node.labels[spread.topology]
        counts = Counter(dict.fromkeys(domain_of.values(), 0))
        pods = self._cluster.pods_matching(shape.namespace, spread.selector)
        counts.update(domain_of[pod.node] for pod in pods if pod.active and pod.node in domain_of)
        return counts
