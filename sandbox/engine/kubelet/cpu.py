"""CPU: limits throttle, and a busy node is shared out by requests. Nothing is ever killed for it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sandbox.engine.cluster import Cluster
from sandbox.engine.kubelet.peaks import may_lack_cpu
from sandbox.engine.kubelet.usage import container_cpu, runs_of
from sandbox.engine.objects.curves import value_at
from sandbox.engine.records import Pod

_SMALLEST_QUOTA = 10  # 1 ms in each period of 100 ms


class _Cgroup(NamedTuple):
    shares: int
    wanted: int
    children: Sequence[_Cgroup] = ()
    pod: str = ""


def cpu_wanted(cluster: Cluster, pod: Pod) -> list[int]:
    """Millicores that each of `shape.every_container` would use if nothing held it back."""
    shape = cluster.shape(pod)
    curves = map(container_cpu, shape.every_container, runs_of(pod, shape), strict=True)
    return [value_at(curve, cluster.now) for curve in curves]


def cpu_allowed(cluster: Cluster, pod: Pod) -> list[int]:
    """What each would use on an idle node, where only its own limit and its pod's hold it back."""
    group = _pod_cgroup(cluster, pod)
    return _divide(group.wanted, group.children)


def cpu_granted(cluster: Cluster, pod: Pod) -> list[int]:
    """What each really gets."""
    own, containers = _pod_cgroup(cluster, pod), cluster.shape(pod).every_container
    within_requests = all(
        group.wanted <= each.cpu_request for group, each in zip(own.children, containers, strict=True)
    )
    if within_requests or not may_lack_cpu(cluster, pod.node):
        return _divide(own.wanted, own.children)
    cores = cluster.nodes.by_name[pod.node].allocatable["cpu"]
    return _divide(_part_of(pod.key, cores, _tree(cluster, pod.node)), own.children)


def cpu_in_use(cluster: Cluster, pod: Pod) -> list[int]:
    """Millicores now for each of `shape.containers`, as metrics would report them."""
    return cpu_granted(cluster, pod)[: len(cluster.shape(pod).containers)]


def _shares(request: int) -> int:
    return min(max(request * 1024 // 1000, 2), 262_144)


def _throttled(wanted: int, limit: int) -> int:
    return min(wanted, max(limit, _SMALLEST_QUOTA)) if limit else wanted


def _sum(groups: Iterable[_Cgroup]) -> int:
    return sum(group.wanted for group in groups)


def _pod_cgroup(cluster: Cluster, pod: Pod) -> _Cgroup:
    shape = cluster.shape(pod)
    children = [
        _Cgroup(_shares(container.cpu_request), _throttled(wanted, container.cpu_limit))
        for container, wanted in zip(shape.every_container, cpu_wanted(cluster, pod), strict=True)
    ]
    wanted = _throttled(_sum(children), shape.pod_cpu_limit)
    return _Cgroup(_shares(shape.allocated.requests.get("cpu", 0)), wanted, children, pod.key)


def _tree(cluster: Cluster, node: str) -> list[_Cgroup]:
    """Guaranteed pods sit beside one group for all Burstable pods, and one for all BestEffort ones."""
    classes: dict[str, list[_Cgroup]] = {"Guaranteed": [], "Burstable": [], "BestEffort": []}
    burstable_requests = 0
    for pod in cluster.pods_on(node):
        if pod.started is not None:
            shape = cluster.shape(pod)
            classes[shape.qos].append(_pod_cgroup(cluster, pod))
            if shape.qos == "Burstable":
                burstable_requests += shape.allocated.requests.get("cpu", 0)
    return [
        *classes["Guaranteed"],
        _Cgroup(_shares(burstable_requests), _sum(classes["Burstable"]), classes["Burstable"]),
        _Cgroup(_shares(0), _sum(classes["BestEffort"]), classes["BestEffort"]),
    ]


def _part_of(pod: str, available: int, groups: Sequence[_Cgroup]) -> int:
    for group, part in zip(groups, _divide(available, groups), strict=True):
        if group.pod == pod:
            return part
        if any(child.pod == pod for child in group.children):
            return _part_of(pod, part, group.children)
    return 0


def _divide(available: int, groups: Sequence[_Cgroup]) -> list[int]:
    """In proportion to shares. What one does not want goes to the others, so the modest are served first."""
    parts, shares_left = [0] * len(groups), sum(group.shares for group in groups)
    for position, group in sorted(enumerate(groups), key=lambda each: each[1].wanted / each[1].shares):
        parts[position] = min(group.wanted, available * group.shares // shares_left)
        available -= parts[position]
        shares_left -= group.shares
    return parts
