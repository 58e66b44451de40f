"""Nodes' rows and the pods on them."""

from collections.abc import Iterable
from typing import NamedTuple

from sandbox.advice.pods import restart_due, standing
from sandbox.engine.cluster import Cluster
from sandbox.engine.kubelet import eviction, victims
from sandbox.engine.kubelet.cpu import cpu_in_use
from sandbox.engine.kubelet.usage import pod_usage, runs_of, system_usage
from sandbox.engine.objects.conditions import holds
from sandbox.engine.objects.containers import units
from sandbox.engine.objects.curves import flat, total, value_at
from sandbox.engine.objects.kubelet_config import MEMORY_SIGNAL
from sandbox.engine.objects.nodes import PRESSURE_OF
from sandbox.engine.objects.placement import ZONE
from sandbox.engine.objects.resources import STORAGE
from sandbox.engine.objects.shapes import NodeShape, PodShape, total_requests
from sandbox.engine.objects.thresholds import soft_name
from sandbox.engine.records import Curve, Pod, Run
from sandbox.picture.types import NodeRow, PodMark


class Frame(NamedTuple):
    """What a node's pods are drawn against."""

    capacity: int
    system: Curve
    hard_line: int


def summed(curves: Iterable[Curve], now: int) -> Curve:
    """A level sum carries no time, so that it is not sent again merely because the clock moved."""
    curve = total(curves, now)
    return curve if len(curve) > 1 else flat(curve[0][1])


def frame_of(cluster: Cluster, node: NodeShape, resource: str) -> Frame:
    now = cluster.now
    if resource == "memory":
        lines, system = node.lines, summed([system_usage(cluster, node, resource)], now)
        # Pods may not take the part of the reserve that the system leaves unused.
        unused = max(lines.reserved - value_at(system, now), 0)
        return Frame(lines.capacity, system, lines.capacity - lines.hard - unused)
    allocatable = node.allocatable.get(resource, 0)
    capacity = max(node.capacity.get(resource, 0), allocatable)
    # Only for disk can the system's usage be stated. Of the rest it is taken to use what is reserved.
    outside = system_usage(cluster, node, STORAGE) if resource == STORAGE else flat(capacity - allocatable)
    return Frame(capacity, summed([outside], now), capacity)


def request_of(shape: PodShape, resource: str) -> int:
    return 1 if resource == "pods" else shape.requests.get(resource, 0)


def _limit(shape: PodShape, resource: str) -> int | None:
    if resource == "memory":
        limits, own = [container.limit for container in shape.containers], shape.memory_limit
    elif resource == "cpu":
        limits, own = [container.cpu_limit for container in shape.containers], shape.pod_cpu_limit
    elif resource == STORAGE:
        return units(shape.stated_limits).get(resource)
    else:  # these cannot be overcommitted
        return request_of(shape, resource)
    return own or (sum(limits) if all(limits) else None)


def usage_of(cluster: Cluster, pod: Pod, resource: str) -> Curve:
    shape, now = cluster.shape(pod), cluster.now
    if resource in ("memory", STORAGE):
        return summed([pod_usage(resource, pod, shape, now)], now)
    if pod.started is None or pod.finished:
        return flat(0)
    return flat(sum(cpu_in_use(cluster, pod)) if resource == "cpu" else request_of(shape, resource))


def _is_assumed(pod: Pod, shape: PodShape, runs: tuple[Run, ...], resource: str) -> bool:
    if resource == "cpu":
        return not any(run.cpu for run in runs) and not any(note.startswith("cpu") for note in shape.notes)
    stated = any(
        run.memory or not each.assumed for each, run in zip(shape.every_container, runs, strict=True)
    )
    return (
        resource == "memory"
        and not stated
        and not any(shape.empty_dirs[name].in_memory for name in pod.volumes or ())
    )


def mark(cluster: Cluster, pod: Pod, resource: str = "memory", eviction_rank: int | None = None) -> PodMark:
    shape = cluster.shape(pod)
    state, because, _ = standing(cluster, pod)
    runs = runs_of(pod, shape)
    bypassed = (
        pod.node and not pod.decision and not pod.real_uid and shape.scheduler in cluster.pod_index.profiles
    )
    return PodMark(
        namespace=shape.namespace,
        name=pod.name,
        workload=shape.workload,
        node=pod.node,
        state=state,
        qos=shape.qos,
        priority=shape.priority,
        scheduler="" if bypassed else shape.scheduler,
        request=request_of(shape, resource),
        limit=_limit(shape, resource),
        cpu_request=shape.requests.get("cpu", 0),
        requests=shape.requests,
        usage=usage_of(cluster, pod, resource),
        assumed=_is_assumed(pod, shape, runs, resource),
        restarts=sum(run.restarts for run in runs),
        restart_at=restart_due(pod),
        eviction_rank=eviction_rank,
        note=_as_sentence(because, cluster) if because else "",
    )


def marks_on(cluster: Cluster, node: NodeShape, resource: str) -> tuple[PodMark, ...]:
    short = next((each for each, condition in PRESSURE_OF.items() if condition in node.pressures), None)
    ranking = victims.ranking(cluster, node.name, short) if short else []
    ranks = {rank.pod: place for place, rank in enumerate(ranking, 1) if not rank.critical}
    return tuple(mark(cluster, pod, resource, ranks.get(pod.key)) for pod in cluster.pods_on(node.name))


def row(cluster: Cluster, node: NodeShape, resource: str = "memory", *, opened: bool) -> NodeRow:
    now, lines, pods = cluster.now, node.lines, cluster.pods_on(node.name)
    marks = marks_on(cluster, node, resource) if opened else None
    usages = [each.usage for each in marks] if marks else [usage_of(cluster, pod, resource) for pod in pods]
    shapes = list(map(cluster.shape, pods))
    limits = [_limit(shape, resource) for shape in shapes]
    requested = total_requests(shapes) | {"pods": len(pods)}
    frame, is_memory = frame_of(cluster, node, resource), resource == "memory"
    vigil = cluster.recall(eviction.Vigil, node.node.key)
    soft_since = vigil.met_since.get(soft_name(MEMORY_SIGNAL)) if vigil and is_memory else None
    return NodeRow(
        name=node.name,
        zone=node.labels.get(ZONE, ""),
        ready=holds(node.node.status, "Ready"),
        cordoned=node.cordoned,
        pressures=node.pressures,
        taints=tuple(map(str, node.taints)),
        capacity=frame.capacity,
        allocatable=node.allocatable.get(resource, 0),
        system=frame.system,
        used=summed(usages, now),
        requested=requested.get(resource, 0),
        limits=sum(limit or 0 for limit in limits),
        unlimited=limits.count(None),
        hard_line=frame.hard_line,
        soft_line=lines.capacity - lines.soft if lines.soft and is_memory else None,
        soft_deadline=None if soft_since is None else soft_since + lines.soft_grace,
        cpu_allocatable=node.allocatable.get("cpu", 0),
        cpu_requested=requested.get("cpu", 0),
        free={name: amount - requested.get(name, 0) for name, amount in node.allocatable.items()},
        pod_count=len(pods),
        pods=marks,
    )


def _as_sentence(clause: str, cluster: Cluster) -> str:
    starts_with_name = clause.partition(" ")[0] in cluster.nodes.by_name
    return f"{clause}." if starts_with_name else f"{clause[0].upper()}{clause[1:]}."
