"""Resizing pods in place: first the node sets the room aside, then the containers' cgroups follow."""

from collections.abc import Iterator

from msgspec.structs import replace

from sandbox.engine.cluster import Cluster
from sandbox.engine.errors import aggregate
from sandbox.engine.events.resizing import Resized, ResizeHeld
from sandbox.engine.kubelet import admission
from sandbox.engine.kubelet.containers import Containers, is_stopping
from sandbox.engine.objects.containers import Container, resources_by_name, units, with_resources
from sandbox.engine.objects.curves import first_not_above
from sandbox.engine.objects.resizing import DEFERRED, INFEASIBLE, with_resizing
from sandbox.engine.objects.resources import COMPUTE, stated
from sandbox.engine.objects.shapes import NodeShape, PodShape
from sandbox.engine.records import SECOND, Pod, Resizing

_TIME_TO_APPLY = SECOND


def carry_on(cluster: Cluster, node: NodeShape) -> Iterator[int | None]:
    """Move each resize on the node as far as it can go, and say when to try again."""
    pods = [pod for pod in cluster.pods_on(node.name) if cluster.shape(pod).template.resizing]
    for pod in sorted(pods, key=lambda pod: _turn(cluster.shape(pod))):
        if not is_stopping(pod):
            _allocate(cluster, pod, node)
            yield _apply(cluster, cluster.pods[pod.key])


def _desired(shape: PodShape) -> PodShape:
    return PodShape(with_resizing(shape.template, None))


def _turn(shape: PodShape) -> tuple[bool, int, bool, int]:
    resizing, desired, allocated = shape.template.resizing, _desired(shape).requests, shape.allocated.requests
    assert resizing
    grows = any(desired.get(name, 0) > allocated.get(name, 0) for name in COMPUTE)
    return grows, -shape.priority, shape.qos != "Guaranteed", resizing.asked


def _moved(cluster: Cluster, pod: Pod, resizing: Resizing) -> tuple[Pod, PodShape]:
    shape = cluster.shape_for(with_resizing(cluster.shape(pod).template, resizing))
    return replace(pod, template=shape.template.id), shape


def _allocate(cluster: Cluster, pod: Pod, node: NodeShape) -> None:
    shape = cluster.shape(pod)
    resizing, wanted = shape.template.resizing, resources_by_name(shape.spec)
    assert resizing
    if resizing.verdict == INFEASIBLE and resizing.judged == pod.generation:
        return
    if wanted == resizing.allocated:
        judged = replace(resizing, verdict="", message="")
    elif obstacle := _obstacle(cluster, pod, _desired(shape), node):
        judged = replace(resizing, verdict=obstacle[0], message=obstacle[1], judged=pod.generation)
        if (resizing.verdict, resizing.judged) != (judged.verdict, judged.judged):
            cluster.emit(pod, ResizeHeld(node.name, *obstacle))
    else:
        judged = Resizing(wanted, resizing.actual, resizing.asked, accepted=cluster.now)
    if judged != resizing:
        cluster.put_pod(*_moved(cluster, pod, judged))


def _obstacle(cluster: Cluster, pod: Pod, desired: PodShape, node: NodeShape) -> tuple[str, str] | None:
    for name in ("memory", "cpu"):
        request, capacity = desired.requests.get(name, 0), node.allocatable.get(name, 0)
        if request > capacity:
            return (
                INFEASIBLE,
                f"Node didn't have enough capacity: {name}, requested: {request}, capacity: {capacity}",
            )
    rejection = admission.lack_of_room(cluster, pod, desired, node)
    return (DEFERRED, rejection.text) if rejection else None


def _apply(cluster: Cluster, pod: Pod) -> int | None:
    shape = cluster.shape(pod)
    resizing = shape.template.resizing
    if not resizing or resizing.allocated == resizing.actual:
        return None
    if cluster.now < (due := resizing.accepted + _TIME_TO_APPLY):
        cluster.busy_until(due)
        return due
    containers = Containers(
        cluster, *_moved(cluster, pod, replace(resizing, actual=resizing.allocated, error=""))
    )
    running = PodShape(
        replace(shape.template, spec=with_resources(shape.spec, resizing.actual), resizing=None)
    )
    restarting = []
    for position, (old, new) in enumerate(zip(running.every_container, containers.specs, strict=True)):
        changed = {name for name in COMPUTE if _amounts(old, name) != _amounts(new, name)}
        if changed & _restart_for(new) or (changed and containers.runs[position].started is None):
            restarting.append(position)
    # What a container is only assumed to use follows its request down, and so is never in the way.
    overfull = [
        position
        for position in containers.running()
        if position not in restarting
        and (not containers.specs[position].assumed or containers.runs[position].memory or pod.volumes)
        and _squeezes(
            running.every_container[position].limit,
            containers.specs[position].limit,
            containers.usage(position),
        )
    ]
    if overfull:
        if not resizing.error:
            error = _error(containers, running, overfull)
            cluster.put_pod(*_moved(cluster, pod, replace(resizing, error=error)))
            cluster.emit(pod, ResizeHeld(pod.node, "Error", error))
        first = overfull[0]
        return first_not_above(containers.memory()[first], containers.specs[first].limit - 1, cluster.now)
    for position in restarting:
        containers.restart(position, "resize requires restart")
    containers.save()
    cluster.emit(pod, Resized.of(pod.node, shape.allocated.spec))
    return None


def _amounts(container: Container, name: str) -> list[int]:
    written = container.written
    return [units(values).get(name, 0) for values in (stated(written, "requests"), stated(written, "limits"))]


def _restart_for(container: Container) -> set[str]:
    policies = container.written.get("resizePolicy", ())
    return {each["resourceName"] for each in policies if each["restartPolicy"] == "RestartContainer"}


def _squeezes(old_limit: int, new_limit: int, usage: int) -> bool:
    return 0 < new_limit <= usage and not 0 < old_limit <= new_limit


def _error(containers: Containers, before: PodShape, overfull: list[int]) -> str:
    usages, pod_limit = containers.usages(), containers.shape.memory_limit
    squeezed = [
        (f'container "{containers.specs[p].name}"', containers.specs[p].limit, usages[p]) for p in overfull
    ]
    if _squeezes(before.memory_limit, pod_limit, sum(usages)):
        squeezed.insert(0, ("pod", pod_limit, sum(usages)))
    return "cannot decrease memory limits: " + aggregate(
        f"attempting to set {whose} memory limit ({limit}) below current usage ({usage})"
        for whose, limit, usage in squeezed
    )
