"""The last resort: more hardware."""

from collections import Counter
from collections.abc import Iterator

from sandbox.advice import obstacles as kinds
from sandbox.advice.admission import admitted
from sandbox.advice.case import Case
from sandbox.advice.fixes.change import Change, Tier, apply
from sandbox.advice.fixes.quota import unused_name
from sandbox.advice.fixes.sizer import spell
from sandbox.advice.manifests import envelope
from sandbox.advice.obstacles import Obstacles
from sandbox.engine.cluster import Cluster
from sandbox.engine.controllers import volumes
from sandbox.engine.events.wording import amount, listed, plural
from sandbox.engine.objects.curves import highest
from sandbox.engine.objects.placement import HOSTNAME, REQUIRED, NodeRule
from sandbox.engine.objects.resources import STORAGE
from sandbox.engine.objects.selectors import Requirement
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Json, Labels
from sandbox.engine.scheduler.framework import profile_of

_UNITS = {"cpu": 1000, "memory": 2**30, STORAGE: 2**30}  # machines come in whole ones
_SLOTS = 110
_MOST_NODES = 100
_MOST_LABEL_SETS = 3
_CURED_BY_BEING_NEW = {kinds.ROOM, kinds.PORTS, kinds.CORDONED, kinds.TAINTED}
Size = Counter[str]


def more_hardware(case: Case, obstacles: Obstacles) -> Iterator[Change]:
    if kinds.BLOCKED in obstacles.fewest:
        return
    if case.subject.kind != "DaemonSet":
        for labels in _label_sets(obstacles):
            yield from _add(case, obstacles, labels)
    yield from _enlarge(case, obstacles)


def _rules(obstacles: Obstacles) -> list[NodeRule]:
    cluster, shape = obstacles.cluster, obstacles.shape
    added = profile_of(cluster, shape).node_affinity.added_affinity
    rules = [shape.node_rule, NodeRule.of(None, added.get(REQUIRED))]
    for name in volumes.claim_names(shape):
        claim = cluster.get(volumes.CLAIM, shape.namespace, name)
        if claim and (volume := cluster.get(volumes.VOLUME, "", claim.spec.get("volumeName", ""))):
            rules.append(volumes.reach(volume))
    return [rule for rule in rules if rule]


def _label_sets(obstacles: Obstacles) -> list[Labels]:
    """In the domains of the nodes that come closest to taking the pod, or else in a domain of its own."""
    shape, nodes, rules = obstacles.shape, obstacles.cluster.nodes.by_name, _rules(obstacles)
    terms = [*shape.affinity.required, *shape.affinity.forbidden] if shape.affinity else []
    keys = {each.topology for each in terms} | {each.topology for each in shape.spreads if each.hard}
    keys.discard(HOSTNAME)
    closest = sorted(obstacles.by_node, key=lambda name: len(obstacles.by_node[name] - _CURED_BY_BEING_NEW))
    domains = [tuple((key, nodes[name].labels.get(key, "new")) for key in sorted(keys)) for name in closest]
    starts = [*list(dict.fromkeys(domains))[:_MOST_LABEL_SETS], tuple((key, "new") for key in sorted(keys))]
    found = []
    for start in starts:
        labels = _satisfying(rules, dict(start))
        if labels is not None and labels.get(HOSTNAME) not in nodes and labels not in found:
            found.append(labels)
    return found


def _satisfying(rules: list[NodeRule], labels: Labels) -> Labels | None:
    for rule in rules:
        for term in rule.terms or (None,):
            requirements = rule.selector.requirements + (term.labels.requirements if term else ())
            attempt = labels
            for requirement in requirements:
                attempt = _meeting(requirement, attempt)
            if rule.matches("", attempt):
                labels = attempt
                break
    return labels if all(rule.matches("", labels) for rule in rules) else None


def _meeting(requirement: Requirement, labels: Labels) -> Labels:
    key, operator, values = requirement
    if requirement.matches(labels) or not key:
        return labels
    if operator in ("NotIn", "DoesNotExist"):
        return {name: value for name, value in labels.items() if name != key}
    if operator in ("Gt", "Lt") and values[0].isdecimal():
        return labels | {key: str(int(values[0]) + (1 if operator == "Gt" else -1))}
    return labels | {key: values[0] if values else "true"}


def _one_pod(shape: PodShape) -> Size:
    size = Counter(shape.requests | {"pods": 1})
    size["memory"] = max(size["memory"], highest(shape.memory))
    return size


def _daemons(cluster: Cluster, labels: Labels) -> Size:
    size: Size = Counter()
    for each in cluster.of_kind("DaemonSet"):
        shape = admitted(cluster, each.namespace, each.name, each.spec["template"]).shape
        if shape and (
            not shape.node_rule or shape.node_rule.matches("", {"kubernetes.io/os": "linux"} | labels)
        ):
            size += _one_pod(shape)
    return size


def _rounded(size: Size) -> Size:
    size = size | Counter({"cpu": 1, "memory": 1})
    return Counter({name: -(-n // _UNITS.get(name, 1)) * _UNITS.get(name, 1) for name, n in size.items()})


def _times(size: Size, count: int) -> Size:
    return Counter({name: n * count for name, n in size.items()})


def _with_rivals(case: Case, size: Size, labels: Labels) -> Size:
    """Other Pending pods that fit would take the room first."""
    cluster, own = case.cluster, {pod.key for pod in case.pods}
    parked = [
        pod for pods in cluster.pod_index.parked.values() for pod in pods.values() if pod.key not in own
    ]
    shapes = [cluster.shape(pod) for pod in parked]
    rivals = [_one_pod(each) for each in shapes if not each.node_rule or each.node_rule.matches("", labels)]
    room = _rounded(size) | Counter(pods=1)
    return sum((rival for rival in rivals if rival <= room), size)


def _layouts(case: Case, shape: PodShape, labels: Labels) -> Iterator[tuple[int, Size]]:
    """How many nodes of which size, smallest first."""
    each, daemons = _one_pod(shape), _daemons(case.cluster, labels)
    largest: Size = Counter(pods=_SLOTS)
    for node in case.cluster.nodes.by_name.values():
        largest |= Counter(node.allocatable)
    fitting = [(largest[name] - daemons[name]) // n for name, n in each.items() if n and largest[name]]
    for pods in sorted({max(len(case.pending), 1), case.missing}):
        count = -(-pods // max(min(fitting), 1))  # no larger than the nodes that it has, unless one pod is
        size = _times(each, -(-pods // count)) + daemons
        yield count, size
        if shape.affinity or shape.spreads or shape.host_ports:
            yield pods, each + daemons
    yield count, _with_rivals(case, size, labels)


def _allocatable(size: Size) -> dict[str, str]:
    counted = {name: n for name, n in size.items() if name != "pods" or n > _SLOTS}
    return {
        name: spell(name, n) if name in _UNITS or name.startswith("hugepages-") else str(n)
        for name, n in counted.items()
    }


def _words(size: Size) -> str:
    return listed([amount(name, size[name]) for name in sorted(_allocatable(size))])


def _add(case: Case, obstacles: Obstacles, labels: Labels) -> Iterator[Change]:
    for count, needed in _layouts(case, obstacles.shape, labels):
        if count > (1 if HOSTNAME in labels else _MOST_NODES):
            continue
        size, stem = _rounded(needed), unused_name(case, "Node", "new-node")
        names = [stem] if count == 1 else [unused_name(case, "Node", f"{stem}-{n + 1}") for n in range(count)]
        labelled = (
            f", labelled {listed([f'{key}={value}' for key, value in labels.items()])}" if labels else ""
        )
        yield Change(
            "add-node",
            f"Add {'a node' if count == 1 else plural(count, 'node')} with {_words(size)}{labelled}",
            Tier.HARDWARE,
            ("That is what pods may request there. The machine needs more, for its system and kubelet.",),
            first=(apply(*(_node(name, labels, _allocatable(size)) for name in names)),),
        )


def _node(name: str, labels: Labels, allocatable: dict[str, str]) -> Json:
    node = envelope("Node", name, status={"allocatable": allocatable})
    node["metadata"] |= {"labels": labels} if labels else {}
    return node


def _enlarge(case: Case, obstacles: Obstacles) -> Iterator[Change]:
    """For pods that can run on no new node."""
    nodes, gaps = [], []
    daemons = case.pending[:_MOST_NODES] if case.subject.kind == "DaemonSet" else []
    for each in [Obstacles(case.cluster, pod) for pod in daemons] or [obstacles]:
        for node in each.only_short_of_room()[:1]:
            pods = 1 if daemons else case.missing
            needs = _times(Counter(each.shape.requests | {"pods": 1}), pods)
            gap = Counter({name: n - each.free(node.name, name) for name, n in needs.items()})
            gap = Counter({name: n for name, n in _rounded(+gap).items() if gap[name] > 0})
            grown = {name: node.allocatable.get(name, 0) + n for name, n in gap.items()}
            nodes.append(
                _node(
                    node.name,
                    {},
                    _allocatable(Counter(grown)) | ({"pods": str(grown["pods"])} if "pods" in grown else {}),
                )
            )
            gaps.append(f"{node.name} by {listed([amount(name, n) for name, n in sorted(gap.items())])}")
    if nodes:
        effect = "A real machine has to be drained and restarted to grow, which this count leaves out."
        yield Change("add-node", f"Enlarge {listed(gaps)}", Tier.HARDWARE, (effect,), first=(apply(*nodes),))
