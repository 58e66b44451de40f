"""Usage as the metrics API reports it. Readings are of this instant, with none of a scrape's delay."""

from collections.abc import Iterable

from sandbox.engine.cluster import Cluster
from sandbox.engine.kubelet.cpu import cpu_in_use
from sandbox.engine.kubelet.heartbeat import live_node
from sandbox.engine.kubelet.usage import charged_memory, pods_usage, runs_of, system_usage
from sandbox.engine.objects.curves import value_at
from sandbox.engine.objects.durations import timestamp
from sandbox.engine.objects.quantity import Quantity
from sandbox.engine.records import Json, Labels, Pod

API_VERSION = "metrics.k8s.io/v1beta1"


def node_metrics(cluster: Cluster, names: Iterable[str]) -> list[Json]:
    """A NodeMetrics for each of these nodes whose kubelet answers."""
    found = []
    for node in filter(None, (live_node(cluster, name) for name in names)):
        curves = (system_usage(cluster, node, "memory"), pods_usage(cluster, node.name, "memory"))
        memory = sum(value_at(curve, cluster.now) for curve in curves)
        cpu = sum(sum(cpu_in_use(cluster, pod)) for pod in cluster.pods_on(node.name))
        usage = _usage(cpu + node.config.reserved("cpu"), memory)
        found.append(_reading(cluster, "NodeMetrics", {"name": node.name}, node.labels) | {"usage": usage})
    return found


def pod_metrics(cluster: Cluster, pods: Iterable[Pod]) -> list[Json]:
    """A PodMetrics for each of these pods that has a running container, on a node whose kubelet answers."""
    found = []
    for pod in pods:
        if pod.phase == "Running" and live_node(cluster, pod.node) and (used := _containers(cluster, pod)):
            identity = {"name": pod.name, "namespace": pod.namespace}
            reading = _reading(cluster, "PodMetrics", identity, cluster.shape(pod).labels)
            found.append(reading | {"containers": used})
    return found


def _containers(cluster: Cluster, pod: Pod) -> list[Json]:
    shape, now = cluster.shape(pod), cluster.now
    runs = runs_of(pod, shape)
    memories = charged_memory(pod, shape, runs, now)
    # The shortest of these leaves out plain init containers, which come last.
    each_container = zip(shape.containers, runs, cpu_in_use(cluster, pod), memories, strict=False)
    return [
        {"name": container.name, "usage": _usage(cpu, value_at(memory, now))}
        for container, run, cpu, memory in each_container
        if run.started is not None
    ]


def _usage(millicores: int, memory: int) -> Json:
    return {"cpu": str(Quantity(millicores)), "memory": str(Quantity.of_bytes(memory))}


def _reading(cluster: Cluster, kind: str, identity: Json, labels: Labels) -> Json:
    now = timestamp(cluster.now)
    metadata = identity | {"creationTimestamp": now} | ({"labels": labels} if labels else {})
    return {"apiVersion": API_VERSION, "kind": kind, "metadata": metadata, "timestamp": now, "window": "15s"}
