"""Whom the eviction manager chooses, and what it tells them."""

from sandbox.engine.cluster import Cluster
from sandbox.engine.events.eviction import Evicted
from sandbox.engine.kubelet import lifecycle
from sandbox.engine.kubelet.containers import Containers, has_begun
from sandbox.engine.kubelet.usage import container_storage, pod_usage, runs_of
from sandbox.engine.objects.curves import value_at
from sandbox.engine.objects.quantity import ZERO, Quantity
from sandbox.engine.objects.resources import stated
from sandbox.engine.objects.shapes import NodeShape, PodShape
from sandbox.engine.objects.thresholds import Threshold
from sandbox.engine.records import Ending, Pod, Rank

_RANKS_KEPT = 12


def ranking(cluster: Cluster, node: str, resource: str) -> list[Rank]:
    """Over its request first, then lower priority, then the larger excess. The QoS class is no key."""
    ranks = []
    for pod in cluster.pods_on(node):
        if pod.started is not None:
            shape = cluster.shape(pod)
            usage = value_at(pod_usage(resource, pod, shape, cluster.now), cluster.now)
            measured = any(has_begun(run) or run.pull for run in runs_of(pod, shape))
            request = _request(shape.allocated, resource)
            ranks.append(Rank(pod.key, usage, request, shape.priority, shape.critical, measured))
    return sorted(
        ranks,
        key=lambda r: (r.critical, r.measured, r.usage <= r.request, r.priority, r.request - r.usage, r.pod),
    )


def _request(shape: PodShape, resource: str) -> int:
    request = shape.requests.get(resource, 0)
    overhead = Quantity.parse(shape.spec.get("overhead", {}).get(resource, "0")).value
    return 0 if request == overhead else request  # overhead counts only on top of a request


def evict_first(cluster: Cluster, node: NodeShape, ranks: list[Rank], met: Threshold, available: int) -> None:
    pod, resource, spell = cluster.pods[ranks[0].pod], met.resource, Quantity.of_bytes
    message = (
        f"The node was low on resource: {resource}. "
        f"Threshold quantity: {met.margin}, available: {spell(available)}. "
    )
    for who, usage, request in _consumers(Containers(cluster, pod), resource) if ranks[0].measured else ():
        message += (
            f"{who} was using {spell(usage)}, request is {request}, has larger consumption of {resource}. "
        )
    ranked = tuple(ranks[:_RANKS_KEPT])
    ending = Ending(cluster.now, "Evicted", message, lifecycle.BY_KUBELET, message, ranked, resource)
    own_grace = cluster.shape(pod).spec["terminationGracePeriodSeconds"]
    _evict(
        cluster,
        pod,
        ending,
        0 if met.grace is None else min(own_grace, node.config.eviction_max_pod_grace_period),
    )


def _consumers(containers: Containers, resource: str) -> list[tuple[str, int, Quantity]]:
    if resource == "memory":
        usages = containers.usages()
    else:
        usages = [
            value_at(c, containers.now)
            for c in map(container_storage, containers.specs, containers.runs, strict=True)
        ]
    found = []
    if request := stated(containers.shape.spec, "requests").get(resource):
        found.append((f"Pod {containers.pod.name}", sum(usages), request))
    for position in containers.running():
        container = containers.specs[position]
        request = stated(container.written, "requests").get(resource, ZERO)
        if usages[position] > request.value:
            found.append((f"Container {container.name}", usages[position], request))
    return found


def evict_over_limit(cluster: Cluster, pod: Pod, message: str) -> None:
    """The pod's own doing, so it is no DisruptionTarget."""
    _evict(cluster, pod, Ending(cluster.now, "Evicted", message), 0)


def _evict(cluster: Cluster, pod: Pod, ending: Ending, grace: int) -> None:
    cluster.emit(pod, Evicted(pod.node, ending, cluster.shape(pod).container_names))
    lifecycle.stop(cluster, pod, ending, grace)
