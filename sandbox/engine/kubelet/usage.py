"""What containers, pods and nodes really use."""

from collections.abc import Sequence

from sandbox.engine.cluster import Cluster
from sandbox.engine.objects.containers import Container, undisturbed
from sandbox.engine.objects.curves import at_least, flat, shifted, total
from sandbox.engine.objects.shapes import NodeShape, PodShape
from sandbox.engine.records import Curve, Memo, Pod, Run

NOTHING = flat(0)


class SystemUsage(Memo, frozen=True):
    """Set by `use` on a node."""

    curves: dict[str, Curve]  # by resource


def runs_of(pod: Pod, shape: PodShape) -> tuple[Run, ...]:
    """One for each of `shape.every_container`."""
    return pod.runs or tuple([undisturbed(each.role, pod.started) for each in shape.every_container])


def _while_running(run: Run, prompted: Curve | None, stated: Curve) -> Curve:
    return NOTHING if run.started is None else prompted or shifted(stated, run.started)


def container_memory(container: Container, run: Run) -> Curve:
    return _while_running(run, run.memory, container.memory)


def container_cpu(container: Container, run: Run) -> Curve:
    """What it would use if nothing held it back."""
    return _while_running(run, run.cpu, container.cpu)


def container_storage(container: Container, run: Run) -> Curve:
    return _while_running(run, run.storage, container.storage)


def charged_memory(pod: Pod, shape: PodShape, runs: Sequence[Run], since: int) -> list[Curve]:
    """Each container's memory with the files that it wrote to a tmpfs, which outlive it."""
    charged = list(map(container_memory, shape.every_container, runs, strict=True))
    files: dict[int, list[Curve]] = {}
    for name, curve in pod.volumes.items() if pod.volumes else ():
        if (volume := shape.empty_dirs[name]).in_memory:
            files.setdefault(volume.writer, []).append(curve)
    for position, curves in files.items():
        if shape.every_container[position].assumed and not runs[position].memory:
            # Its request, which it is assumed to use, is meant to cover its files too.
            charged[position] = at_least(total(curves, since), charged[position][0][1])
        else:
            charged[position] = total([charged[position], *curves], since)
    return charged


def pod_memory(pod: Pod, shape: PodShape, since: int) -> Curve:
    if pod.runs or pod.volumes:
        return total(charged_memory(pod, shape, runs_of(pod, shape), since), since)
    return NOTHING if pod.started is None else shifted(shape.memory, pod.started)


def pod_storage(pod: Pod, shape: PodShape, since: int) -> Curve:
    """Writable layers, logs and the emptyDirs on disk."""
    if not is_restless(pod, shape):
        return NOTHING
    volumes = [curve for name, curve in (pod.volumes or {}).items() if not shape.empty_dirs[name].in_memory]
    return total(
        [*map(container_storage, shape.every_container, runs_of(pod, shape), strict=True), *volumes], since
    )


def is_restless(pod: Pod, shape: PodShape) -> bool:
    """Whether it may use more memory than it requests, or any disk."""
    return not shape.steady or bool(
        pod.volumes or (pod.runs and any(r.memory or r.storage for r in pod.runs))
    )


def pod_usage(resource: str, pod: Pod, shape: PodShape, since: int) -> Curve:
    return (pod_memory if resource == "memory" else pod_storage)(pod, shape, since)


def pods_usage(cluster: Cluster, node: str, resource: str) -> Curve:
    now, pods = cluster.now, cluster.pod_index.on_node.get(node, {})
    return total([pod_usage(resource, pod, cluster.shape(pod), now) for pod in pods.values()], now)


def system_usage(cluster: Cluster, node: NodeShape, resource: str) -> Curve:
    prompted = cluster.recall(SystemUsage, node.node.key)
    return (prompted and prompted.curves.get(resource)) or shifted(node.system(resource), node.node.created)
