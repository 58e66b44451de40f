"""For a pod that other pods leave no room for."""

from collections.abc import Iterator

from sandbox.advice import health
from sandbox.advice import obstacles as kinds
from sandbox.advice.case import Case
from sandbox.advice.fixes.change import Change, Tier, apply, rewriting, with_spec
from sandbox.advice.fixes.quota import unused_name
from sandbox.advice.fixes.sizer import Sizer
from sandbox.advice.manifests import envelope
from sandbox.advice.obstacles import Obstacles
from sandbox.advice.types import Report, Subject
from sandbox.engine.events.wording import listed
from sandbox.engine.kubelet.usage import is_restless
from sandbox.engine.objects.resources import COMPUTE, all_containers
from sandbox.engine.objects.shapes import NodeShape
from sandbox.engine.records import Json, Pod
lazy from sandbox.advice.rearrange import make_room  # OR-Tools is slow to load

_CAUSED_BY_PODS = {kinds.ROOM, kinds.PORTS, kinds.SPREAD, kinds.JOINING, kinds.AVOIDING, kinds.AVOIDED}
_HIGHEST_FOR_USERS = 1_000_000_000
_NODES_LOOKED_AT = 8


def others_are_in_the_way(obstacles: Obstacles) -> list[str]:
    """The nodes where nothing else is."""
    return [name for name, found in obstacles.by_node.items() if found and found <= _CAUSED_BY_PODS]


def rearranging(case: Case, report: Report) -> Change | str:
    plan = make_room(case.sim, [pod.key for pod in reversed(case.pending)], report)
    if isinstance(plan, str):
        return plan
    return Change(
        plan.type,
        plan.title,
        effects=plan.side_effects,
        last=plan.actions,
        proof=plan.proof,
        commands=plan.commands,
    )


def _nearest(obstacles: Obstacles) -> list[NodeShape]:
    """Of the nodes that lack only room, those that lack the least."""
    requests = obstacles.shape.requests | {"pods": 1}
    nodes = obstacles.only_short_of_room()
    nodes.sort(
        key=lambda node: sum(gap / requests[name] for name, gap in obstacles.lacking(node.name).items())
    )
    return nodes[:_NODES_LOOKED_AT]


def ask_for_less(case: Case, obstacles: Obstacles) -> Iterator[Change]:
    for node in _nearest(obstacles)[:2]:
        lacking = obstacles.lacking(node.name)
        for sharing in sorted({1, case.missing}):
            sizer = Sizer(case)
            shares = {name: obstacles.free(node.name, name) // sharing for name in lacking}
            if all(sizer.squeeze("requests", name, most) for name, most in shares.items()) and sizer.edited:
                yield sizer.as_change()


def trim_neighbours(case: Case, obstacles: Obstacles) -> Iterator[Change]:
    """Those that are known to use less than they request."""
    for node in _nearest(obstacles):
        lacking = obstacles.lacking(node.name)
        if lacking.keys() <= set(COMPUTE) and (trims := _trims_on(case, node.name, lacking)):
            yield from _trimmed(trims, node.name)
            return


def _trims_on(case: Case, node: str, lacking: dict[str, int]) -> list[tuple[Case, Sizer]]:
    cluster = case.cluster
    neighbours: dict[Subject, list[Pod]] = {}
    for pod in cluster.pods_on(node):
        shape = cluster.shape(pod)
        if pod.ready and (pod.runs or shape.notes or is_restless(pod, shape)):
            neighbours.setdefault(health.subject_of(cluster, pod), []).append(pod)
    found = []
    for subject, pods in neighbours.items():
        other = Case.of(case.sim, subject)
        if other and subject != case.subject:
            sizer = Sizer(other)
            before = {name: sizer.total("requests", name) for name in lacking}
            for name in lacking:
                sizer.trim(name)
            freed = {name: (before[name] - sizer.total("requests", name)) * len(pods) for name in lacking}
            found.append((sum(freed[name] / lacking[name] for name in lacking), freed, other, sizer))
    chosen, left = [], dict(lacking)
    for share, freed, other, sizer in sorted(found, key=lambda each: -each[0]):
        if share and max(left.values()) > 0:
            chosen.append((other, sizer))
            left = {name: gap - freed[name] for name, gap in left.items()}
    return chosen if max(left.values()) <= 0 else []


def _trimmed(trims: list[tuple[Case, Sizer]], node: str) -> Iterator[Change]:
    title = (
        f"Lower the requests of {listed([other.subject.name for other, _ in trims])} to what is really used"
    )
    effects = tuple(f"In {other.subject.name}, it sets {sizer.words()}." for other, sizer in trims)
    lasting: list[Json] = []
    for other, sizer in trims:
        remade = other.subject.kind in ("Pod", "Job", "CronJob")
        lasting += _resized(other, sizer, node) if remade else rewriting(other, sizer.manifest())
    yield Change("right-size-others", title, effects=effects, first=tuple(lasting))
    in_place = [action for other, sizer in trims for action in _resized(other, sizer, node)]
    if in_place != lasting:
        caveat = f"Only the pods on {node} are resized, so their replacements will ask for the old amounts."
        yield Change(
            "right-size-others", f"{title}, in place", effects=(*effects, caveat), first=tuple(in_place)
        )


def _resized(case: Case, sizer: Sizer, node: str) -> list[Json]:
    spec: Json = {}
    for container in all_containers(case.spec):
        if "resources" in (sized := sizer.sized({"name": container["name"]})):
            field = "containers" if container in case.spec["containers"] else "initContainers"
            spec.setdefault(field, []).append(sized)
    pods = [pod for pod in case.pods if pod.node == node and pod.ready]
    return [{"resize": {"namespace": p.namespace, "name": p.name, "patch": {"spec": spec}}} for p in pods]


def outrank(case: Case, obstacles: Obstacles) -> Iterator[Change]:
    """Of use only if the victims' replacements find room elsewhere, which the trial shows."""
    cluster, shape = case.cluster, obstacles.shape
    rivals = [
        cluster.shape(pod) for name in others_are_in_the_way(obstacles) for pod in cluster.pods_on(name)
    ]
    levels = sorted({each.priority for each in rivals if each.owner and each.workload != shape.workload})
    never = shape.spec["preemptionPolicy"] == "Never"
    levels = [level for level in levels if level < _HIGHEST_FOR_USERS and (never or level >= shape.priority)]
    classes = sorted(cluster.of_kind("PriorityClass"), key=lambda each: each.body["value"])
    effect = "It may then preempt any pod of lower priority, whenever it lacks room."
    for level in levels[:2]:
        above = (each for each in classes if level < each.body["value"] <= _HIGHEST_FOR_USERS)
        existing = next((each for each in above if each.body["preemptionPolicy"] != "Never"), None)
        name = existing.name if existing else unused_name(case, "PriorityClass", f"{case.subject.name}-first")
        value = existing.body["value"] if existing else level + 1
        yield Change(
            "priority",
            f"Give it {'the' if existing else 'a new'} PriorityClass {name}, of value {value:,}",
            Tier.COMPROMISE,
            (effect,),
            first=() if existing else (apply(envelope("PriorityClass", name, value=value)),),
            manifest=with_spec(case, case.spec | {"priorityClassName": name}),
        )
