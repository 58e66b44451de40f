"""Nodes' rows and the pods on them."""

from __future__ import annotations

from sandbox.advice.pods import restart_due, standing
from sandbox.engine.cluster import Cluster
from sandbox.engine.kubelet import eviction
from sandbox.engine.kubelet.usage import pod_memory, pods_memory, runs_of, system_memory
from sandbox.engine.objects.conditions import holds
from sandbox.engine.objects.curves import total, value_at
from sandbox.engine.objects.placement import ZONE
from sandbox.engine.objects.shapes import NodeShape, PodShape
from sandbox.engine.records import Pod
from sandbox.picture.types import NodeRow, PodMark


def _limit(shape: PodShape) -> int | None:
    limits = [container.limit for container in shape.containers]
    return shape.pod_limit or (sum(limits) if all(limits) else None)


def mark(cluster: Cluster, pod: Pod, eviction_rank: int | None = None) -> PodMark:
    shape, now = cluster.shape(pod), cluster.now
    state, because, _ = standing(cluster, pod)
    runs = runs_of(pod, shape)
    return PodMark(
        namespace=shape.namespace,
        name=pod.name,
        workload=shape.workload,
        node=pod.node,
        state=state,
        qos=shape.qos,
        priority=shape.priority,
        scheduler=shape.scheduler,
        request=shape.requests.get("memory", 0),
        limit=_limit(shape),
        cpu_request=shape.requests.get("cpu", 0),
        usage=total([pod_memory(pod, shape, now)], now),
        assumed=all(
            container.assumed and not run.memory
            for container, run in zip(shape.containers, runs, strict=True)
        ),
        restarts=sum(run.restarts for run in runs),
        restart_at=restart_due(pod),
        eviction_rank=eviction_rank,
        note=f"{because[0].upper()}{because[1:]}." if because else "",
    )


def row(cluster: Cluster, node: NodeShape, *, opened: bool) -> NodeRow:
    now, lines, pods = cluster.now, node.lines, cluster.pods_on(node.name)
    shapes = [cluster.shape(pod) for pod in pods]
    limits = [_limit(shape) for shape in shapes]
    system = total([system_memory(cluster, node)], now)
    vigil = cluster.recall(eviction.Vigil, node.node.key)
    marks = None
    if opened:
        ranking = eviction.ranking(cluster, node.name) if node.pressures else []
        ranks = {rank.pod: place for place, rank in enumerate(ranking, 1) if not rank.critical}
        marks = tuple(mark(cluster, pod, ranks.get(pod.key)) for pod in pods)
    return NodeRow(
        name=node.name,
        zone=node.labels.get(ZONE, ""),
        ready=holds(node.node.status, "Ready"),
        cordoned=node.cordoned,
        pressures=node.pressures,
        taints=tuple(map(str, node.taints)),
        capacity=lines.capacity,
        allocatable=node.allocatable.get("memory", 0),
        system=system,
        used=pods_memory(cluster, node.name),
        requested=sum(shape.requests.get("memory", 0) for shape in shapes),
        limits=sum(limit or 0 for limit in limits),
        unlimited=limits.count(None),
        # Pods may not take the part of the reserve that the system leaves unused.
        hard_line=lines.capacity - lines.hard - max(lines.reserved - value_at(system, now), 0),
        soft_line=lines.capacity - lines.soft if lines.soft else None,
        soft_deadline=vigil.soft_since + lines.soft_grace if vigil and vigil.soft_since is not None else None,
        cpu_allocatable=node.allocatable.get("cpu", 0),
        cpu_requested=sum(shape.requests.get("cpu", 0) for shape in shapes),
        pod_count=len(pods),
        pods=marks,
    )
