"""Nodes' rows and the pods on them."""

from msgspec.structs import replace

from sandbox.advice.pods import restart_due, standing
from sandbox.engine.cluster import Cluster
from sandbox.engine.kubelet import eviction, victims
from sandbox.engine.kubelet.cpu import cpu_in_use
from sandbox.engine.kubelet.usage import pod_usage, pods_usage, runs_of, system_usage
from sandbox.engine.objects.conditions import holds
from sandbox.engine.objects.containers import units
from sandbox.engine.objects.curves import flat, total, value_at
from sandbox.engine.objects.kubelet_config import MEMORY_SIGNAL
from sandbox.engine.objects.nodes import PRESSURE_OF
from sandbox.engine.objects.placement import ZONE
from sandbox.engine.objects.resources import STORAGE
from sandbox.engine.objects.shapes import NodeShape, PodShape
from sandbox.engine.objects.thresholds import soft_name
from sandbox.engine.records import Curve, Pod
from sandbox.picture.types import NodeRow, PodMark


def _request(shape: PodShape, resource: str) -> int:
    return 1 if resource == "pods" else shape.requests.get(resource, 0)


def _limit(shape: PodShape, resource: str) -> int | None:
    if resource == "memory":
        limits, own = [container.limit for container in shape.containers], shape.memory_limit
    elif resource == "cpu":
        limits, own = [container.cpu_limit for container in shape.containers], shape.pod_cpu_limit
    elif resource == STORAGE:
        return units(shape.stated_limits).get(resource)
    else:  # these cannot be overcommitted
        return _request(shape, resource)
    return own or (sum(limits) if all(limits) else None)


def _usage(cluster: Cluster, pod: Pod, resource: str) -> Curve:
    shape, now = cluster.shape(pod), cluster.now
    if resource in ("memory", STORAGE):
        return total([pod_usage(resource, pod, shape, now)], now)
    if pod.started is None or pod.finished:
        return flat(0)
    return flat(sum(cpu_in_use(cluster, pod)) if resource == "cpu" else _request(shape, resource))


def _is_assumed(pod: Pod, shape: PodShape, resource: str) -> bool:
    runs = runs_of(pod, shape)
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
        request=_request(shape, resource),
        limit=_limit(shape, resource),
        cpu_request=shape.requests.get("cpu", 0),
        requests=shape.requests,
        usage=_usage(cluster, pod, resource),
        assumed=_is_assumed(pod, shape, resource),
        restarts=sum(run.restarts for run in runs),
        restart_at=restart_due(pod),
        eviction_rank=eviction_rank,
        note=f"{because[0].upper()}{because[1:]}." if because else "",
    )


def row(cluster: Cluster, node: NodeShape, resource: str = "memory", *, opened: bool) -> NodeRow:
    now, lines, pods = cluster.now, node.lines, cluster.pods_on(node.name)
    shapes = [cluster.shape(pod) for pod in pods]
    limits = [_limit(shape, resource) for shape in shapes]
    system = total([system_usage(cluster, node, "memory")], now)
    vigil = cluster.recall(eviction.Vigil, node.node.key)
    soft_since = vigil.met_since.get(soft_name(MEMORY_SIGNAL)) if vigil else None
    marks = None
    if opened:
        short = next((each for each, condition in PRESSURE_OF.items() if condition in node.pressures), None)
        ranking = victims.ranking(cluster, node.name, short) if short else []
        ranks = {rank.pod: place for place, rank in enumerate(ranking, 1) if not rank.critical}
        marks = tuple(mark(cluster, pod, resource, ranks.get(pod.key)) for pod in pods)
    drawn = NodeRow(
        name=node.name,
        zone=node.labels.get(ZONE, ""),
        ready=holds(node.node.status, "Ready"),
        cordoned=node.cordoned,
        pressures=node.pressures,
        taints=tuple(map(str, node.taints)),
        capacity=lines.capacity,
        allocatable=node.allocatable.get(resource, 0),
        system=system,
        used=pods_usage(cluster, node.name, "memory"),
        requested=sum(_request(shape, resource) for shape in shapes),
        limits=sum(limit or 0 for limit in limits),
        unlimited=limits.count(None),
        # Pods may not take the part of the reserve that the system leaves unused.
        hard_line=lines.capacity - lines.hard - max(lines.reserved - value_at(system, now), 0),
        soft_line=lines.capacity - lines.soft if lines.soft else None,
        soft_deadline=None if soft_since is None else soft_since + lines.soft_grace,
        cpu_allocatable=node.allocatable.get("cpu", 0),
        cpu_requested=sum(shape.requests.get("cpu", 0) for shape in shapes),
        free={
            name: amount - sum(_request(shape, name) for shape in shapes)
            for name, amount in node.allocatable.items()
        },
        pod_count=len(pods),
        pods=marks,
    )
    if resource == "memory":
        return drawn
    capacity = max(node.capacity.get(resource, 0), drawn.allocatable)
    used = total([_usage(cluster, pod, resource) for pod in pods], now)
    # Only for disk can the system's usage be stated. Of the rest it is taken to use what is reserved.
    reserved = flat(capacity - drawn.allocatable)
    outside = total([system_usage(cluster, node, STORAGE)], now) if resource == STORAGE else reserved
    return replace(
        drawn,
        capacity=capacity,
        system=outside,
        used=used,
        hard_line=capacity,
        soft_line=None,
        soft_deadline=None,
    )
