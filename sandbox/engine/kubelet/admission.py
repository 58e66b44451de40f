"""The kubelet's own check on a pod that arrives. It matters most when `nodeName` bypassed the scheduler."""

from collections import Counter
from typing import NamedTuple

from sandbox.engine.cluster import Cluster
from sandbox.engine.objects.placement import Taint, untolerated
from sandbox.engine.objects.resources import is_extended
from sandbox.engine.objects.shapes import NodeShape, PodShape
from sandbox.engine.records import Pod
from sandbox.engine.scheduler.plugins.node_ports import NO_FREE_PORTS, ports_clash

_MEMORY_TAINT = Taint("node.kubernetes.io/memory-pressure", "NoSchedule")
_FIRST_CHECKED = ("pods", "cpu", "memory", "ephemeral-storage")


class Rejection(NamedTuple):
    reason: str
    text: str


def admit(cluster: Cluster, pod: Pod, shape: PodShape, node: NodeShape) -> Rejection | list[Pod] | None:
    """None if it may start; for a critical pod, the pods that have to make way first."""
    if node.pressures and not shape.critical:
        spared = shape.qos != "BestEffort" or not untolerated(
            [_MEMORY_TAINT], shape.tolerations, "NoSchedule"
        )
        if node.pressures != ("MemoryPressure",) or not spared:
            return Rejection("Evicted", f"The node had condition: [{' '.join(node.pressures)}]. ")
    misfit = (
        _misfit(cluster, pod, shape, node) if shape.node_rule or shape.host_ports or node.evicting else None
    )
    if not cluster.nodes.overbooked(node.name, shape):
        return misfit
    short = _shortfalls(cluster, pod, shape, node)
    if short and shape.critical:
        return misfit or _victims(cluster, shape, _admitted(cluster, pod), short)
    return _out_of(short, shape, node) or misfit


def lack_of_room(cluster: Cluster, pod: Pod, shape: PodShape, node: NodeShape) -> Rejection | None:
    """If `pod` had this shape, beside what the kubelet has set aside for the others."""
    return _out_of(_shortfalls(cluster, pod, shape, node), shape, node)


def _shortfalls(cluster: Cluster, pod: Pod, shape: PodShape, node: NodeShape) -> Counter[str]:
    used = sum((_needs(cluster.shape(each)) for each in _admitted(cluster, pod)), Counter[str]())
    needs = _needs(shape)
    # An extended resource that the node does not have at all is taken to be managed elsewhere.
    names = [*_FIRST_CHECKED, *(n for n in sorted(needs) if n in node.allocatable or not is_extended(n))]
    return +Counter({n: used[n] + needs[n] - node.allocatable.get(n, 0) for n in names if needs[n]})


def _out_of(short: Counter[str], shape: PodShape, node: NodeShape) -> Rejection | None:
    if not short:
        return None
    name = next(iter(short))
    requested, capacity = _needs(shape)[name], node.allocatable.get(name, 0)
    figures = f"requested: {requested}, used: {capacity + short[name] - requested}, capacity: {capacity}"
    return Rejection(f"OutOf{name}", f"Node didn't have enough resource: {name}, {figures}")


def _needs(shape: PodShape) -> Counter[str]:
    return Counter({**shape.allocated.requests, "pods": 1})


def _admitted(cluster: Cluster, arriving: Pod) -> list[Pod]:
    return [
        pod for pod in cluster.pods_on(arriving.node) if pod.started is not None and pod.key != arriving.key
    ]


def _misfit(cluster: Cluster, pod: Pod, shape: PodShape, node: NodeShape) -> Rejection | None:
    if shape.node_rule and not shape.node_rule.matches(node.name, node.labels):
        plugin, why = "NodeAffinity", "node(s) didn't match Pod's node affinity/selector"
    elif shape.host_ports and any(
        ports_clash(shape, cluster.shape(each)) for each in _admitted(cluster, pod)
    ):
        plugin, why = "NodePorts", NO_FREE_PORTS
    elif not shape.static and untolerated(node.taints, shape.tolerations, "NoExecute"):
        plugin, why = "TaintToleration", "node(s) had taints that the pod didn't tolerate"
    else:
        return None
    return Rejection(plugin, f"Predicate {plugin} failed: {why}")


def _victims(
    cluster: Cluster, shape: PodShape, admitted: list[Pod], short: Counter[str]
) -> Rejection | list[Pod]:
    """As few Guaranteed pods as will do, then as few Burstable ones, then BestEffort."""
    by_class: dict[str, list[Pod]] = {"Guaranteed": [], "Burstable": [], "BestEffort": []}
    for pod in admitted:
        if not (other := cluster.shape(pod)).critical or other.priority < shape.priority:
            by_class[other.qos].append(pod)

    def left_after(pods: list[Pod], gap: Counter[str]) -> Counter[str]:
        return gap - sum((_needs(cluster.shape(pod)) for pod in pods), Counter[str]())

    lower = [pod for pods in by_class.values() for pod in pods]
    if unmet := left_after(lower, short):
        listing = "".join(f"(res: {name}, q: {gap}), " for name, gap in unmet.items())
        why = (
            "preemption: error finding a set of pods to preempt: "
            f"no set of running pods found to reclaim resources: [{listing}]"
        )
        return Rejection(
            "UnexpectedAdmissionError",
            f"Unexpected error while attempting to recover from admission failure: {why}",
        )
    chosen: list[Pod] = []
    for candidates in by_class.values():
        lower = lower[len(candidates) :]
        while gap := left_after(chosen + lower, short):
            ranks = [
                _distance(left_after([pod], gap), gap, cluster.shape(pod).allocated) for pod in candidates
            ]
            chosen.insert(0, candidates.pop(ranks.index(min(ranks))))
    return chosen


def _distance(left: Counter[str], gap: Counter[str], shape: PodShape) -> tuple[float, int, int]:
    return (
        sum((left[name] / gap[name]) ** 2 for name in gap),
        shape.requests.get("memory", 0),
        shape.requests.get("cpu", 0),
    )
