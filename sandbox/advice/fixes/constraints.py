"""For a pod that a taint, a cordon or one of its own rules keeps off the nodes."""

from collections import Counter
from collections.abc import Iterator

from sandbox.advice import obstacles as kinds
from sandbox.advice.case import Case
from sandbox.advice.fixes.change import Change, Tier, apply, patch, with_spec
from sandbox.advice.manifests import envelope, with_field, with_path, without
from sandbox.advice.obstacles import Obstacles
from sandbox.engine.controllers.volumes import CLAIM, claim_names
from sandbox.engine.events.wording import listed
from sandbox.engine.kubelet.heartbeat import live_node
from sandbox.engine.objects.placement import PREFERRED, REQUIRED, Taint, untolerated
from sandbox.engine.objects.selectors import Selector
from sandbox.engine.records import Json

_SET_BY_KUBERNETES = "node.kubernetes.io/"  # taints that say that a node is unwell
_MOST_VARIANTS = 3


def for_constraints(case: Case, obstacles: Obstacles) -> Iterator[Change]:
    yield from _missing_claims(case, obstacles)
    yield from _uncordon(obstacles)
    yield from _recover(obstacles)
    yield from _tolerate(case, obstacles)
    if obstacles.nodes_with(kinds.UNSELECTED) or obstacles.nodes_with(kinds.BLOCKED):
        yield from _widen_selector(case, obstacles)
        yield from _prefer(case, "nodeAffinity", "node affinity", "nodes that it ruled out")
    if obstacles.nodes_with(kinds.JOINING):
        yield from _prefer(case, "podAffinity", "pod affinity", "nodes away from the pods that it joins")
    if obstacles.nodes_with(kinds.AVOIDING):
        yield from _prefer(case, "podAntiAffinity", "anti-affinity", "nodes near the pods that it avoids")
    if obstacles.nodes_with(kinds.SPREAD):
        yield from _loosen_spread(case)
    if obstacles.nodes_with(kinds.PORTS) and not case.spec.get("hostNetwork"):
        yield _drop_host_ports(case, obstacles)


def _missing_claims(case: Case, obstacles: Obstacles) -> Iterator[Change]:
    namespace = case.subject.namespace
    names = [name for name in claim_names(obstacles.shape) if not case.cluster.get(CLAIM, namespace, name)]
    if names:
        spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
        yield Change(
            "create-missing",
            f"Create the {CLAIM} {listed(names)}",
            effects=("It starts empty, and 1Gi of the default class is only a guess at what it should be.",),
            first=(apply(*(envelope(CLAIM, name, namespace, spec=spec) for name in names)),),
        )


def _uncordon(obstacles: Obstacles) -> Iterator[Change]:
    names = [node.name for node in obstacles.nodes_with(kinds.CORDONED)]
    count = 1
    while names[count // 2 :]:  # one, two, four... so as to open no more than it takes
        yield Change(
            "uncordon",
            f"Uncordon {listed(names[:count])}",
            effects=("Other pods may land there too, so finish any maintenance first.",),
            first=tuple(
                patch("Node", "", name, {"spec": {"unschedulable": False}}) for name in names[:count]
            ),
        )
        count *= 2


def _recover(obstacles: Obstacles) -> Iterator[Change]:
    tainted = obstacles.nodes_with(kinds.TAINTED)
    if down := [node.name for node in tainted if not live_node(obstacles.cluster, node.name)]:
        yield bring_back(down)


def bring_back(nodes: list[str]) -> Change:
    actions = tuple({"recover": {"name": name}} for name in nodes)
    return Change("recover-node", f"Bring {listed(nodes)} back up", first=actions)


def _tolerate(case: Case, obstacles: Obstacles) -> Iterator[Change]:
    """Ordinary nodes before the control plane's, and then the taints that open the most."""
    own = obstacles.shape.tolerations
    sets = Counter(
        tuple(untolerated(node.taints, own, "NoSchedule", "NoExecute"))
        for node in obstacles.nodes_with(kinds.TAINTED)
    )
    usable = [each for each in sets if not any(taint.key.startswith(_SET_BY_KUBERNETES) for taint in each)]
    usable.sort(key=lambda each: (any("node-role" in taint.key for taint in each), -sets[each]))
    for taints in usable[:_MOST_VARIANTS]:
        tolerations = [*case.spec.get("tolerations", ()), *map(_toleration, taints)]
        yield Change(
            "toleration",
            f"Tolerate the taint {listed([str(taint) for taint in taints])}",
            Tier.COMPROMISE,
            ("It will use nodes that someone set aside for other work.",),
            manifest=with_spec(case, case.spec | {"tolerations": tolerations}),
        )


def _toleration(taint: Taint) -> Json:
    match = {"operator": "Equal", "value": taint.value} if taint.value else {"operator": "Exists"}
    return {"key": taint.key, **match, "effect": taint.effect}


def _relaxed(case: Case, type_: str, title: str, effect: str, spec: Json) -> Change:
    return Change(type_, title, Tier.COMPROMISE, (effect,), manifest=with_spec(case, spec))


def _widen_selector(case: Case, obstacles: Obstacles) -> Iterator[Change]:
    selector = case.spec.get("nodeSelector", {})
    unmet = [
        tuple(key for key in selector if not Selector.of_labels({key: selector[key]}).matches(node.labels))
        for node in obstacles.nodes_with(kinds.UNSELECTED)
    ]
    for keys in sorted(dict.fromkeys(filter(None, unmet)), key=len)[:_MOST_VARIANTS]:
        title = f"Remove {listed([f'{key}={selector[key]}' for key in keys])} from its nodeSelector"
        spec = with_field(case.spec, "nodeSelector", without(selector, *keys))
        yield _relaxed(case, "relax-selector", title, "It may then run on nodes without that label.", spec)


def _prefer(case: Case, field: str, noun: str, where: str) -> Iterator[Change]:
    rules = case.spec.get("affinity", {}).get(field, {})
    if not (required := rules.get(REQUIRED)):
        return
    if field == "nodeAffinity":
        wishes = [{"weight": 100, "preference": term} for term in required["nodeSelectorTerms"] if term]
    else:
        wishes = [{"weight": 100, "podAffinityTerm": term} for term in required]
    rules = with_field(without(rules, REQUIRED), PREFERRED, [*rules.get(PREFERRED, ()), *wishes])
    spec = with_path(case.spec, ("affinity", field), rules)
    title = f"Make its {noun} preferred instead of required"
    yield _relaxed(case, f"relax-{noun.replace(' ', '-')}", title, f"It may then run on {where}.", spec)


def _loosen_spread(case: Case) -> Iterator[Change]:
    spreads = case.spec.get("topologySpreadConstraints", [])
    hard = [each for each in spreads if each["whenUnsatisfiable"] == "DoNotSchedule"]

    def replacing(new: dict[int, Json]) -> Json:
        return case.spec | {"topologySpreadConstraints": [new.get(id(each), each) for each in spreads]}

    blind = [each for each in hard if each.get("nodeTaintsPolicy") != "Honor"]
    if blind and any(node.taints for node in case.cluster.nodes.by_name.values()):
        spec = replacing({id(each): each | {"nodeTaintsPolicy": "Honor"} for each in blind})
        title = "Leave tainted nodes out of its spread, with nodeTaintsPolicy: Honor"
        yield Change("relax-spread", title, manifest=with_spec(case, spec))
    uneven = "Its pods may end up less evenly spread."
    for each in hard:
        key = each["topologyKey"]
        if "minDomains" in each:
            spec = replacing({id(each): without(each, "minDomains")})
            yield _relaxed(
                case, "relax-spread", f"Remove minDomains from its spread over {key}", uneven, spec
            )
    for chosen in [[each] for each in hard] + ([hard] if len(hard) > 1 else []):
        soft = {id(e): without(e, "minDomains") | {"whenUnsatisfiable": "ScheduleAnyway"} for e in chosen}
        title = f"Make its spread over {listed([each['topologyKey'] for each in chosen])} ScheduleAnyway"
        yield _relaxed(case, "relax-spread", title, uneven, replacing(soft))


def _drop_host_ports(case: Case, obstacles: Obstacles) -> Change:
    def inward(container: Json) -> Json:
        ports = [without(port, "hostPort", "hostIP") for port in container.get("ports", ())]
        return with_field(container, "ports", ports)

    fields = [field for field in ("initContainers", "containers") if field in case.spec]
    spec = case.spec | {field: [inward(each) for each in case.spec[field]] for field in fields}
    title = f"Remove hostPort {listed([str(each.port) for each in obstacles.shape.host_ports])}"
    effect = "It can no longer be reached at the node's address, so give it a Service."
    return _relaxed(case, "relax-host-port", title, effect, spec)
