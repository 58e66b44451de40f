"""Users telling containers what to do: `use` and `finish`."""

from msgspec.structs import replace

from sandbox.engine.actions import Use
from sandbox.engine.cluster import Cluster
from sandbox.engine.errors import ApiError
from sandbox.engine.kubelet import volumes
from sandbox.engine.kubelet.components import NODE_WATCH
from sandbox.engine.kubelet.containers import Containers, has_ended
from sandbox.engine.kubelet.heartbeat import live_node
from sandbox.engine.kubelet.usage import (
    NOTHING,
    SystemUsage,
    container_cpu,
    container_memory,
    container_storage,
    system_usage,
)
from sandbox.engine.objects.curves import LARGEST, ramp
from sandbox.engine.objects.resources import STORAGE
from sandbox.engine.objects.shapes import NodeShape
from sandbox.engine.records import Curve, Pod, Resource


def use(cluster: Cluster, record: Pod | Resource, action: Use) -> None:
    if max(action.memory or 0, action.cpu or 0, action.storage or 0) > LARGEST:
        raise ApiError(422, "usage must be between 0 and 1Pi")
    if isinstance(record, Resource):
        _use_on_node(cluster, cluster.nodes.by_name[record.name], action)
    elif record.finished:
        raise ApiError(409, f'pod "{record.name}" has ended, and uses nothing')
    else:
        containers = Containers(cluster, record)
        (_use_in_volume if action.volume else _use_in_container)(containers, action)
        if live_node(cluster, record.node):
            containers.save()
        else:
            cluster.put_pod(replace(containers.pod, runs=tuple(containers.runs)))
    cluster.busy_until(cluster.now + action.over)


def _use_on_node(cluster: Cluster, node: NodeShape, action: Use) -> None:
    if action.cpu is not None or action.container or action.volume:
        raise ApiError(422, "on a node, only the memory and ephemeral storage used outside pods can be set")
    if action.storage is not None and not node.disk:
        raise ApiError(422, f'node "{node.name}" has no {STORAGE} in its capacity')
    before = cluster.recall(SystemUsage, node.node.key)
    curves = {
        resource: ramp(system_usage(cluster, node, resource), cluster.now, amount, action.over)
        for resource, amount in (("memory", action.memory), (STORAGE, action.storage))
        if amount is not None
    }
    cluster.remember(node.node.key, SystemUsage(before.curves | curves if before else curves))
    cluster.wake(NODE_WATCH.name, node.name)


def _use_in_container(containers: Containers, action: Use) -> None:
    pod, names = containers.pod, [each.name for each in containers.specs]
    name = action.container or containers.shape.spec["containers"][0]["name"]
    if name not in names:
        raise ApiError(400, f"container {name} is not valid for pod {pod.name}")
    position = names.index(name)
    container, run = containers.specs[position], containers.runs[position]
    if has_ended(run):
        raise ApiError(409, f'container {name} of pod "{pod.name}" has ended, and uses nothing')
    as_if_running = run if run.started is not None else replace(run, started=containers.now)

    def moved(amount: int | None, present: Curve, otherwise: Curve | None) -> Curve | None:
        return otherwise if amount is None else ramp(present, containers.now, amount, action.over)

    containers.runs[position] = replace(
        run,
        memory=moved(action.memory, container_memory(container, as_if_running), run.memory),
        cpu=moved(action.cpu, container_cpu(container, as_if_running), run.cpu),
        storage=moved(action.storage, container_storage(container, as_if_running), run.storage),
    )


def _use_in_volume(containers: Containers, action: Use) -> None:
    pod, volume = containers.pod, containers.shape.empty_dirs.get(action.volume or "")
    if not volume:
        raise ApiError(400, f"pod {pod.name} has no emptyDir volume named {action.volume}")
    amount, other = (action.memory, action.storage) if volume.in_memory else (action.storage, action.memory)
    if amount is None or other is not None or action.cpu is not None or action.container:
        place, field = ("in memory", "memory") if volume.in_memory else ("on disk", "ephemeralStorage")
        raise ApiError(422, f"the volume {volume.name} is {place}: give `{field}` alone")
    node = containers.cluster.nodes.by_name.get(pod.node)
    if not node or pod.started is None:
        raise ApiError(409, f'pod "{pod.name}" has not started, so it has no volumes yet')
    before = (pod.volumes or {}).get(volume.name, NOTHING)
    volumes.fill(containers, node, volume, ramp(before, containers.now, amount, action.over))


def finish(cluster: Cluster, pod: Pod, exit_code: int) -> None:
    containers = Containers(cluster, pod)
    running = [position for position in containers.running() if not containers.specs[position].sidecar]
    if not running:
        raise ApiError(409, f'pod "{pod.name}" has no running container')
    if not live_node(cluster, pod.node):
        raise ApiError(409, f'the node of pod "{pod.name}" is down')
    for position in running:
        containers.exit(position, exit_code, prompted=True)
    containers.save()
