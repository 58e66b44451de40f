"""Measured usage, as PodMetrics and NodeMetrics. An amount may be a curve over the time from now on."""

from collections.abc import Iterable, Sequence

import msgspec
from msgspec.structs import replace

from sandbox.engine.admission.habits import Habits, habits_key
from sandbox.engine.cluster import Cluster
from sandbox.engine.controllers.ownership import find_owner
from sandbox.engine.errors import ApiError
from sandbox.engine.events import Occurrence
from sandbox.engine.events.importing import LeftOut
from sandbox.engine.kubelet.components import NODE_WATCH
from sandbox.engine.kubelet.usage import SystemUsage, pods_usage, runs_of
from sandbox.engine.objects.annotations import PREFIX
from sandbox.engine.objects.containers import Container
from sandbox.engine.objects.curves import highest, parse_curve, shifted, spell_curve, value_at
from sandbox.engine.records import Curve, Json, Memo, Pod

WHOLE = ""  # in place of a container's name
Readings = dict[str, dict[str, Curve]]
"""By container, then by resource."""
_RESOURCES: tuple[str, ...] = ("memory", "cpu")
_PREFIX = "Held "


class Held(Memo, frozen=True):
    """Until the next run, since its pod may come in a later import. Under `kind/namespace/name`."""

    readings: Readings


class _Used(msgspec.Struct):
    name: str = WHOLE
    usage: dict[str, str | int | float] = {}


class _Metrics(_Used):
    containers: list[_Used] = []


def hold(cluster: Cluster, item: Json, namespace: str, name: str) -> None:
    """Raises ApiError."""
    kind = str(item.get("kind"))
    if kind not in ("PodMetrics", "NodeMetrics") or not name:
        raise ApiError(
            400, "of the metrics API, only a PodMetrics or NodeMetrics with a name can be imported"
        )
    try:
        metrics = msgspec.convert(item | {"name": WHOLE}, _Metrics)
        readings: Readings = {
            each.name: curves
            for each in (metrics, *metrics.containers)
            if (curves := {r: parse_curve(r, str(each.usage[r])) for r in _RESOURCES if r in each.usage})
        }
    except ValueError as error:
        raise ApiError(422, f'{kind} "{name}" is invalid: {error}') from None
    cluster.remember(f"{kind}/{namespace}/{name}", Held(readings))


def held_for(cluster: Cluster, pods: Iterable[Pod]) -> int:
    """The most memory that these pods are about to be said to use."""
    found = filter(None, (cluster.recall(Held, f"PodMetrics/{pod.key}") for pod in pods))
    return sum(
        highest(each["memory"]) for held in found for each in held.readings.values() if "memory" in each
    )


def apply_held(cluster: Cluster) -> None:
    """Pods first, since a node's own usage is what they leave unexplained."""
    held = {
        key.removeprefix(_PREFIX): memo
        for key, memo in cluster.state.memos.rows.items()
        if isinstance(memo, Held)
    }
    by_name = _running_by_name(cluster) if held else {}
    measured: dict[str, list[Readings]] = {}
    for key in sorted(held, key=lambda key: (key.startswith("Node"), key)):
        cluster.forget(Held, key)
        kind, namespace, name = key.split("/", 2)
        if kind == "NodeMetrics":
            problem = _on_node(cluster, name, held[key].readings.get(WHOLE, {}))
        else:
            pods = [pod for pod in by_name.get(name, ()) if namespace in ("", pod.namespace)]
            problem = _ambiguity(pods)
            for pod in () if problem else pods:
                readings, shape = (
                    _on_pod(cluster, cluster.pods[pod.key], held[key].readings),
                    cluster.shape(pod),
                )
                problem = "" if readings else "its pod has no running container of that name"
                if readings and (owner := find_owner(cluster, shape.owner, shape.namespace)):
                    measured.setdefault(habits_key(owner), []).append(readings)
        if problem:
            cluster.events.append(Occurrence(cluster.now, kind, f"{namespace}/{name}", LeftOut(problem)))
    for key, of_pods in measured.items():
        _pass_on(cluster, key, of_pods)


def _running_by_name(cluster: Cluster) -> dict[str, list[Pod]]:
    """A pod answers to its workload's name too, since its own is not known before it is made."""
    by_name: dict[str, list[Pod]] = {}
    for _, pod in sorted(cluster.pods.items()):
        if pod.started is not None and not pod.finished:
            for name in dict.fromkeys((pod.name, cluster.shape(pod).workload.partition("/")[2])):
                by_name.setdefault(name, []).append(pod)
    return by_name


def _ambiguity(pods: Sequence[Pod]) -> str:
    if len({pod.namespace for pod in pods}) > 1:
        return "that name is in several namespaces, and its usage names none"
    return "" if pods else "no running pod or workload has that name"


def _on_pod(cluster: Cluster, pod: Pod, readings: Readings) -> Readings:
    """Returns what each container was given."""
    shape, now = cluster.shape(pod), cluster.now
    runs = list(runs_of(pod, shape))
    running = {n: each for n, each in enumerate(shape.every_container) if runs[n].started is not None}
    given = {each.name: dict(readings[each.name]) for each in running.values() if each.name in readings}
    for resource, curve in readings.get(WHOLE, {}).items() if running else ():
        shares = [_shares(value, resource, list(running.values())) for _, value in curve]
        for each, values in zip(running.values(), zip(*shares, strict=True), strict=True):
            given.setdefault(each.name, {})[resource] = tuple(
                zip((at for at, _ in curve), values, strict=True)
            )
    for position, each in running.items():
        curves = {resource: shifted(curve, now) for resource, curve in given.get(each.name, {}).items()}
        runs[position] = replace(runs[position], **curves)
        for curve in curves.values():
            cluster.counters.busy_until = max(cluster.counters.busy_until, curve[-1][0])
    if given:
        cluster.put_pod(replace(pod, runs=tuple(runs), due=pod.due if pod.deleted is not None else now))
    return given


def _shares(used: int, resource: str, containers: list[Container]) -> list[int]:
    """A pod's usage in proportion to its containers' requests, and within their limits if it can be."""
    asked = [
        (c.request, c.limit) if resource == "memory" else (c.cpu_request, c.cpu_limit) for c in containers
    ]
    weights = [request for request, _ in asked] if all(request for request, _ in asked) else [1] * len(asked)
    limits = [limit or used for _, limit in asked]
    shares = [
        min(used * weight // sum(weights), limit) for weight, limit in zip(weights, limits, strict=True)
    ]
    for position, limit in enumerate(limits):
        shares[position] = min(shares[position] + used - sum(shares), limit)
    shares[next((n for n, each in enumerate(containers) if each.role == "app"), 0)] += used - sum(shares)
    return shares


def _on_node(cluster: Cluster, name: str, curves: dict[str, Curve]) -> str:
    node, now = cluster.nodes.by_name.get(name), cluster.now
    if not node or node.node.origin == "inferred":
        return "there is no such node in the export"
    if "memory" not in curves:
        return "of a node's usage, only memory is simulated"
    pods = pods_usage(cluster, name, "memory")
    rest = tuple((now + at, max(value - value_at(pods, now + at), 0)) for at, value in curves["memory"])
    before = cluster.recall(SystemUsage, node.node.key) or SystemUsage({})
    cluster.remember(node.node.key, SystemUsage(before.curves | {"memory": rest}))
    cluster.wake(NODE_WATCH.name, name)
    return ""


def _pass_on(cluster: Cluster, key: str, of_pods: list[Readings]) -> None:
    """New pods use what the middle one of the workload's replicas was measured at."""
    curves: dict[tuple[str, str], list[Curve]] = {}
    for readings in of_pods:
        for container, by_resource in readings.items():
            for resource, curve in by_resource.items():
                curves.setdefault((resource, container), []).append(curve)
    notes = {
        f"{PREFIX}{resource}.{container}": spell_curve(resource, sorted(found, key=highest)[len(found) // 2])
        for (resource, container), found in curves.items()
    }
    habits = cluster.recall(Habits, key) or Habits()
    # A container that keeps being OOM-killed is measured on its way up, which says less than its kills do.
    climbs = {key: text for key, text in habits.notes.items() if key in notes and _is_a_climb(text)}
    if key in cluster.resources:
        cluster.remember(key, replace(habits, notes=habits.notes | notes | climbs))


def _is_a_climb(text: str) -> bool:
    return text.startswith("0s=")
