"""The eviction manager, and its race with the kernel.

A real kubelet measures every 10 s. Here the moment at which usage crosses a line is solved for, and
passes are played only from then on, at the times when the real ones would fall.
"""

from __future__ import annotations

from typing import NamedTuple

from msgspec.structs import replace

from sandbox.engine.cluster import Cluster, Controller
from sandbox.engine.events.kubelet import Evicted, MemoryPressure, MemoryRelieved, Reclaiming
from sandbox.engine.kubelet import lifecycle, oom
from sandbox.engine.kubelet.containers import Containers
from sandbox.engine.kubelet.heartbeat import live_node
from sandbox.engine.kubelet.usage import SystemUsage, pod_memory, pods_memory, system_memory
from sandbox.engine.objects.conditions import with_condition
from sandbox.engine.objects.curves import first_above, total, value_at
from sandbox.engine.objects.durations import parse_duration
from sandbox.engine.objects.nodes import HEALTHY, with_mirrored_taints
from sandbox.engine.objects.quantity import Quantity
from sandbox.engine.objects.resources import stated
from sandbox.engine.objects.shapes import NodeShape, PodShape
from sandbox.engine.records import SECOND, Curve, Ending, Memo, Pod, Rank, Resource

_PASS = 10 * SECOND
_RANKS_KEPT = 12
_SHORT = ("True", "KubeletHasInsufficientMemory", "kubelet has insufficient memory available")


class Vigil(Memo, frozen=True):
    """Kept for a node on which usage could reach a threshold. Elsewhere requests already rule that out."""

    origin: int  # passes fall every 10 s from here
    met: tuple[str, ...] = ()
    met_at: int | None = None  # the last pass that met a threshold, until the pressure clears
    soft_since: int | None = None
    victim: str = ""  # the next pass waits for it to be gone


class Threshold(NamedTuple):
    name: str
    used: Curve
    room: int
    margin: int  # met when less than this is left


def thresholds(cluster: Cluster, node: NodeShape) -> list[Threshold]:
    lines, pods = node.lines, pods_memory(cluster, node.name)
    everything = total([pods, system_memory(cluster, node)], cluster.now)
    return [
        Threshold("allocatable", pods, lines.capacity - lines.reserved, lines.hard),
        Threshold("hard", everything, lines.capacity, lines.hard),
        Threshold("soft", everything, lines.capacity, lines.soft),
    ]


def ranking(cluster: Cluster, node: str) -> list[Rank]:
    """Over its request first, then lower priority, then the larger excess. The QoS class is no key."""
    ranks = []
    for pod in cluster.pods_on(node):
        if pod.started is not None:
            shape = cluster.shape(pod)
            usage = value_at(pod_memory(pod, shape, cluster.now), cluster.now)
            ranks.append(Rank(pod.key, usage, _request(shape), shape.priority, shape.critical))
    return sorted(
        ranks, key=lambda r: (r.critical, r.usage <= r.request, r.priority, r.request - r.usage, r.pod)
    )


def _request(shape: PodShape) -> int:
    request = shape.requests.get("memory", 0)
    overhead = Quantity.parse(shape.spec.get("overhead", {}).get("memory", "0")).value
    return 0 if request == overhead else request  # overhead counts only on top of a request


def sync(cluster: Cluster, name: str) -> None:
    cluster.cancel_timer(EVICTION.name, name)
    node = live_node(cluster, name)
    if not node:
        return
    now, limits = cluster.now, thresholds(cluster, node)
    for limit in limits[:2]:
        full = value_at(limit.used, now) > limit.room
        if full and oom.kill_on_node(cluster, node, limit.room, machine_wide=limit.name == "hard"):
            cluster.wake(EVICTION.name, name)
            return
    vigil = cluster.recall(Vigil, node.node.key) or Vigil(node.node.created)
    if vigil.victim and vigil.victim not in cluster.pod_index.on_node.get(name, ()):
        vigil = _pass(cluster, node, replace(vigil, victim="", origin=now), limits)
    elif not vigil.victim and (now - vigil.origin) % _PASS == 0 and now != vigil.met_at:
        vigil = _pass(cluster, node, vigil, limits)

    moments = [
        at for each in limits[:2] if (at := first_above(each.used, each.room, now)) is not None and at > now
    ]
    if not vigil.victim and (wanted := _next_pass_wanted(node, vigil, limits, now)) is not None:
        wanted = max(wanted, now + 1)
        moments.append(wanted + (vigil.origin - wanted) % _PASS)
    if moments:
        cluster.wake_at(EVICTION.name, name, min(moments))
    if moments or vigil.victim or _could_run_short(cluster, node):
        cluster.remember(node.node.key, vigil)
    else:
        cluster.forget(Vigil, node.node.key)


def _next_pass_wanted(node: NodeShape, vigil: Vigil, limits: list[Threshold], now: int) -> int | None:
    if vigil.met:
        return now
    moments = [first_above(each.used, each.room - each.margin, now) for each in limits if each.margin]
    if vigil.met_at is not None:
        moments.append(vigil.met_at + _transition(node))
    return min((at for at in moments if at is not None), default=None)


def _transition(node: NodeShape) -> int:
    return parse_duration(node.config.eviction_pressure_transition_period)


def _could_run_short(cluster: Cluster, node: NodeShape) -> bool:
    return (
        not node.stock
        or cluster.recall(SystemUsage, node.node.key) is not None
        or any(
            pod.runs or not cluster.shape(pod).uneventful
            for pod in cluster.pod_index.on_node.get(node.name, {}).values()
        )
    )


def _pass(cluster: Cluster, node: NodeShape, vigil: Vigil, limits: list[Threshold]) -> Vigil:
    now, lines = cluster.now, node.lines
    left = {each.name: max(each.room - value_at(each.used, now), 0) for each in limits}
    met = [
        e
        for e in limits
        if e.margin and left[e.name] < e.margin + (lines.reclaim if e.name in vigil.met else 0)
    ]
    met.sort(key=lambda each: (each.name == "soft", left[each.name]))
    if not met:
        if vigil.met_at is None or now - vigil.met_at < _transition(node):
            return replace(vigil, met=(), soft_since=None)
        _set_pressure(cluster, node, HEALTHY["MemoryPressure"])
        cluster.emit(node.node, MemoryRelieved(_transition(node)))
        return Vigil(vigil.origin)

    worst, names = met[0], tuple(each.name for each in met)
    soft_since = (now if vigil.soft_since is None else vigil.soft_since) if "soft" in names else None
    if "MemoryPressure" not in node.pressures:
        _set_pressure(cluster, node, _SHORT)
        cluster.emit(node.node, MemoryPressure(left[worst.name], worst.margin))
    vigil = Vigil(vigil.origin, names, now, soft_since)
    if worst.name == "soft" and now - (soft_since or 0) < lines.soft_grace:
        return vigil
    cluster.emit(node.node, Reclaiming())
    ranks = ranking(cluster, node.name)
    if not ranks or ranks[0].critical:
        return vigil
    _evict(cluster, node, ranks, worst, left[worst.name])
    return replace(vigil, victim=ranks[0].pod)


def _set_pressure(cluster: Cluster, node: NodeShape, verdict: tuple[str, str, str]) -> None:
    status = with_condition(node.node.status, cluster.now, "MemoryPressure", *verdict)
    cluster.set_spec(node.node, with_mirrored_taints(node.node.spec, status), status=status)


def _evict(cluster: Cluster, node: NodeShape, ranks: list[Rank], met: Threshold, available: int) -> None:
    pod = cluster.pods[ranks[0].pod]
    containers = Containers(cluster, pod)
    shape, spell = containers.shape, Quantity.of_bytes
    users = (
        [("Pod", pod.name, ranks[0].usage, request)]
        if (request := stated(shape.spec, "requests").get("memory"))
        else []
    )
    written = {
        each["name"]: stated(each, "requests")
        for each in (*shape.spec.get("initContainers", ()), *shape.spec["containers"])
    }
    for position, container in enumerate(shape.containers):
        if (usage := containers.usage(position)) > container.request:
            users.append(
                ("Container", container.name, usage, written[container.name].get("memory", spell(0)))
            )
    message = f"The node was low on resource: memory. Threshold quantity: {spell(met.margin)}, available: {spell(available)}. "
    for noun, name, usage, asked in users:
        message += (
            f"{noun} {name} was using {spell(usage)}, request is {asked}, has larger consumption of memory. "
        )
    ending = Ending(
        cluster.now, "Evicted", message, lifecycle.BY_KUBELET, message, tuple(ranks[:_RANKS_KEPT])
    )
    cluster.emit(pod, Evicted(node.name, ending, shape.container_names))
    grace = min(shape.spec["terminationGracePeriodSeconds"], node.config.eviction_max_pod_grace_period)
    lifecycle.stop(cluster, pod, ending, grace if met.name == "soft" else 0)


def _on_pod(cluster: Cluster, old: Pod | None, new: Pod | None, shape: PodShape) -> None:
    pod = new or old
    if (
        pod
        and pod.started is not None
        and (pod.runs or not shape.uneventful or cluster.recall(Vigil, f"Node//{pod.node}"))
    ):
        cluster.wake(EVICTION.name, pod.node)


def _on_node(cluster: Cluster, old: Resource | None, new: Resource | None) -> None:
    if new and (old or not cluster.nodes.by_name[new.name].stock):
        cluster.wake(EVICTION.name, new.name)


EVICTION = Controller("EvictionManager", sync, _on_pod, (("Node", _on_node),))
