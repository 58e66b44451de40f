"""What is worth knowing about a pod that a kubelet is running, and that its status does not show."""

from collections.abc import Iterator

from sandbox.engine.cluster import Cluster
from sandbox.engine.events.resizing import obstacle
from sandbox.engine.events.wording import amount, size, span
from sandbox.engine.kubelet.containers import Containers
from sandbox.engine.kubelet.cpu import cpu_allowed, cpu_granted, cpu_wanted
from sandbox.engine.kubelet.usage import pod_storage
from sandbox.engine.kubelet.volumes import tmpfs_size
from sandbox.engine.objects.curves import value_at
from sandbox.engine.objects.resizing import DEFERRED
from sandbox.engine.objects.resources import STORAGE, all_containers
from sandbox.engine.objects.shapes import NodeShape, PodShape
from sandbox.engine.records import Pod

_PROBES = ("startupProbe", "readinessProbe", "livenessProbe")


def remarks(cluster: Cluster, pod: Pod) -> list[str]:
    node = cluster.nodes.by_name.get(pod.node)
    if not node or pod.started is None or pod.finished:
        return []
    containers = Containers(cluster, pod)
    return [
        *_resize(pod, containers.shape),
        *_cpu(cluster, pod),
        *_storage(containers, node),
        *_job(containers),
    ]


def caveats(cluster: Cluster, pod: Pod) -> Iterator[str]:
    """What a real kubelet would also act on."""
    shape, node = cluster.shape(pod), cluster.nodes.by_name.get(pod.node)
    if any(probe in container for container in all_containers(shape.spec) for probe in _PROBES):
        yield (
            "Probes are not run, and are taken to pass at once. "
            "The annotations kubesandbox/start-up and kubesandbox/ready say otherwise."
        )
    if node and not node.disk and pod_storage(pod, shape, cluster.now)[-1][1]:
        yield f"{node.name} has no {STORAGE} in its capacity, so its disk never fills."


def _resize(pod: Pod, shape: PodShape) -> Iterator[str]:
    if not (resizing := shape.template.resizing):
        return
    if resizing.verdict:
        charged = "already charge the new requests" if resizing.verdict == DEFERRED else "ignore it"
        yield (
            f"Its resize is {resizing.verdict}: {obstacle(resizing.verdict, pod.node)}. "
            f"It keeps its old resources, while the scheduler and quotas {charged}."
        )
    if resizing.error:
        yield f"Its resize is stuck in progress: {obstacle('Error', pod.node)}."
    elif not resizing.verdict:
        yield "It is being resized in place. Until that is done, the larger of each request is charged."


def _cpu(cluster: Cluster, pod: Pod) -> Iterator[str]:
    figures = (figure(cluster, pod) for figure in (cpu_wanted, cpu_allowed, cpu_granted))
    for container, wanted, allowed, granted in zip(cluster.shape(pod).every_container, *figures, strict=True):
        gets = f"it wants {amount('cpu', wanted)} and gets {amount('cpu', granted)}"
        if granted < allowed:
            yield (
                f"The container {container.name} is starved of CPU: {gets}, since {pod.node} is busy "
                f"and divides it by requests. This one requests {amount('cpu', container.cpu_request)}."
            )
        elif allowed < wanted:
            whose = "its own" if 0 < container.cpu_limit <= allowed else "the pod's"
            yield f"The container {container.name} is throttled by {whose} CPU limit: {gets}."


def _storage(containers: Containers, node: NodeShape) -> Iterator[str]:
    pod, shape, now = containers.pod, containers.shape, containers.now
    if used := value_at(pod_storage(pod, shape, now), now):
        limit = shape.stated_limits.get(STORAGE)
        yield f"It uses {size(used)} of disk{f', and is evicted above {size(limit.value)}' if limit else ''}."
    for name, curve in sorted((pod.volumes or {}).items()):
        volume, held = shape.empty_dirs[name], value_at(curve, now)
        if volume.in_memory and held:
            full = " It is full, so further writes fail." if held >= tmpfs_size(volume, shape, node) else ""
            yield f"Its volume {name} holds {size(held)}, which counts as memory and outlives restarts.{full}"
        elif held and volume.size_limit:
            yield f"Its volume {name} holds {size(held)}, and may reach {size(volume.size_limit.value)}."


def _job(containers: Containers) -> Iterator[str]:
    apps = [position for position in containers.running() if containers.specs[position].role == "app"]
    if not containers.shape.of_job or not apps:
        return
    ends = [planned[0] for position in apps if (planned := containers.planned_exit(position))]
    if len(ends) == len(apps):
        yield f"It has {span(max(max(ends) - containers.now, 0))} left to run."
    else:
        yield (
            "Nothing says how long this Job's pod works, so it runs until you finish it. "
            "Say how long with the annotation kubesandbox/run-for, or with jobRunTime in the Settings."
        )
