"""What emptyDir volumes hold, and the limits on a pod's use of disk."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from sandbox.engine.kubelet.containers import Containers
from sandbox.engine.kubelet.usage import container_storage, pod_storage, runs_of
from sandbox.engine.objects.containers import EmptyDir
from sandbox.engine.objects.curves import LARGEST, at_most, shifted
from sandbox.engine.objects.resources import STORAGE, stated
from sandbox.engine.objects.shapes import NodeShape, PodShape
from sandbox.engine.records import Curve, Pod


class StorageLimit(NamedTuple):
    used: Curve
    most: int
    message: str


def tmpfs_size(volume: EmptyDir, shape: PodShape, node: NodeShape) -> int:
    sizes = (
        volume.size_limit and volume.size_limit.value,
        shape.memory_limit,
        node.allocatable.get("memory"),
    )
    return min((size for size in sizes if size), default=LARGEST)


def fill(containers: Containers, node: NodeShape, volume: EmptyDir, curve: Curve) -> None:
    """Writes beyond the size of a tmpfs fail, while a directory on disk grows until its pod is evicted."""
    if volume.in_memory:
        curve = at_most(curve, tmpfs_size(volume, containers.shape, node))
    pod = containers.pod
    containers.pod = replace(pod, volumes=(pod.volumes or {}) | {volume.name: curve})
    containers.busy_until = max(containers.busy_until, curve[-1][0])


def fill_as_annotated(containers: Containers, node: NodeShape) -> None:
    for volume in containers.shape.empty_dirs.values():
        if volume.usage and volume.name not in (containers.pod.volumes or ()):
            fill(containers, node, volume, shifted(volume.usage, containers.pod.started or 0))


def storage_limits(pod: Pod, shape: PodShape, since: int) -> Iterator[StorageLimit]:
    """In the order in which the kubelet checks them."""
    for name, volume in shape.empty_dirs.items():
        if (size := volume.size_limit) and pod.volumes and name in pod.volumes:
            message = f'Usage of EmptyDir volume "{name}" exceeds the limit "{size}". '
            yield StorageLimit(pod.volumes[name], size.value, message)
    if limit := shape.stated_limits.get(STORAGE):
        message = f"Pod ephemeral local storage usage exceeds the total limit of containers {limit}. "
        yield StorageLimit(pod_storage(pod, shape, since), limit.value, message)
    for container, run in zip(shape.every_container, runs_of(pod, shape), strict=True):
        limit = stated(container.written, "limits").get(STORAGE)
        if limit and limit.milli and container.role == "app":
            message = f'Container {container.name} exceeded its local ephemeral storage limit "{limit}". '
            yield StorageLimit(container_storage(container, run), limit.value, message)
