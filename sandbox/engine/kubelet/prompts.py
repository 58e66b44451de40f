"""Users telling containers what to do: `use` and `finish`."""

from __future__ import annotations

from msgspec.structs import replace

from sandbox.engine.actions import Use
from sandbox.engine.cluster import Cluster
from sandbox.engine.errors import ApiError
from sandbox.engine.kubelet.containers import Containers
from sandbox.engine.kubelet.eviction import EVICTION
from sandbox.engine.kubelet.heartbeat import live_node
from sandbox.engine.kubelet.usage import SystemUsage, container_cpu, container_memory, system_memory
from sandbox.engine.objects.curves import LARGEST, ramp
from sandbox.engine.records import Pod, Resource


def use(cluster: Cluster, record: Pod | Resource, action: Use) -> None:
    if max(action.memory or 0, action.cpu or 0) > LARGEST:
        raise ApiError(422, "usage must be between 0 and 1Pi")
    if isinstance(record, Pod):
        _use_in_pod(cluster, record, action)
    elif action.memory is None or action.cpu is not None or action.container:
        raise ApiError(422, "on a node, only the memory used outside pods can be set")
    else:
        before = system_memory(cluster, cluster.nodes.by_name[record.name])
        cluster.remember(record.key, SystemUsage(ramp(before, cluster.now, action.memory, action.over)))
        cluster.wake(EVICTION.name, record.name)
    cluster.busy_until(cluster.now + action.over)


def _use_in_pod(cluster: Cluster, pod: Pod, action: Use) -> None:
    if pod.finished:
        raise ApiError(409, f'pod "{pod.name}" has ended, and uses nothing')
    containers, now = Containers(cluster, pod), cluster.now
    specs = containers.shape.containers
    name = action.container or next(each.name for each in specs if not each.sidecar)
    if name not in containers.shape.container_names:
        raise ApiError(400, f"container {name} is not valid for pod {pod.name}")
    position = containers.shape.container_names.index(name)
    run = containers.runs[position]
    as_if_running = run if run.started is not None else replace(run, started=now)
    if action.memory is not None:
        run = replace(
            run,
            memory=ramp(container_memory(specs[position], as_if_running), now, action.memory, action.over),
        )
    if action.cpu is not None:
        run = replace(
            run, cpu=ramp(container_cpu(specs[position], as_if_running), now, action.cpu, action.over)
        )
    containers.runs[position] = run
    if live_node(cluster, pod.node):
        containers.save()
    else:
        cluster.put_pod(replace(pod, runs=tuple(containers.runs)))


def finish(cluster: Cluster, pod: Pod, exit_code: int) -> None:
    containers = Containers(cluster, pod)
    running = [
        position for position in containers.running() if not containers.shape.containers[position].sidecar
    ]
    if not running:
        raise ApiError(409, f'pod "{pod.name}" has no running container')
    if not live_node(cluster, pod.node):
        raise ApiError(409, f'the node of pod "{pod.name}" is down')
    for position in running:
        containers.exit(position, exit_code, prompted=True)
    containers.save()
