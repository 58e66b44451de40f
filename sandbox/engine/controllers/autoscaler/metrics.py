"""From the usage of a workload's pods to the number of replicas that one metric asks for."""

from collections.abc import Iterator
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from sandbox.engine.admission.workloads import METRIC_SOURCES, MODELLED_METRICS
from sandbox.engine.cluster import Cluster
from sandbox.engine.events.wording import amount
from sandbox.engine.kubelet.cpu import cpu_in_use
from sandbox.engine.kubelet.heartbeat import live_node
from sandbox.engine.kubelet.usage import container_cpu, container_memory, runs_of
from sandbox.engine.objects.curves import value_at
from sandbox.engine.objects.quantity import Quantity, canonical
from sandbox.engine.objects.resources import is_sidecar, stated
from sandbox.engine.records import MINUTE, SECOND, Json, Pod

_WINDOW = 15 * SECOND  # a container has metrics once it has run for this long
_CPU_INITIALIZATION, _READINESS_DELAY = 5 * MINUTE, 30 * SECOND
_TOLERANCE = 0.1
_CURVES = {"cpu": container_cpu, "memory": container_memory}


class MetricError(Exception):
    def __init__(self, reason: str, subject: str, message: str) -> None:
        super().__init__(message)
        self.reason, self.subject = reason, subject


class _NoReadingError(Exception):
    pass


class Proposal(NamedTuple):
    replicas: int
    metric: str  # as Kubernetes names it
    status: Json
    reading: str


def propose(cluster: Cluster, metric: Json, pods: list[Pod], replicas: int, *, assuming: bool) -> Proposal:
    """Raises MetricError. Unless `assuming`, pods whose usage nobody stated have no metrics."""
    kind, field = metric["type"], METRIC_SOURCES[metric["type"]]
    source, reason = metric[field], f"FailedGet{kind}Metric"
    if kind not in MODELLED_METRICS:
        raise MetricError(reason, f"{field} metric value", f"{kind} metrics are not modelled by kubesandbox")
    resource, container, target = source["name"], source.get("container", ""), source["target"]
    relative, scope = "averageValue" not in target, "container resource" if container else "resource"
    try:
        if not assuming and not any(_is_stated(cluster, pod, resource) for pod in pods):
            raise _NoReadingError("the import holds no usage for its pods")
        wanted, average, percent = _calculate(cluster, pods, resource, container, target, replicas)
    except _NoReadingError as error:
        why = f"failed to get {resource} {'utilization' if relative else 'usage'}: {error}"
        raise MetricError(reason, f"{resource} {scope.split()[0]} metric value", why) from None
    current: Json = {"averageValue": canonical(f"{average}m")}
    name = f"{resource} {scope}"
    if relative:
        current["averageUtilization"] = percent
        name += " utilization (percentage of request)"
        reading = (
            f"its pods use {percent}% of the {resource} they request, against {target['averageUtilization']}%"
        )
    else:
        used = amount(resource, average if resource == "cpu" else average // 1000)
        reading = f"its pods use {used} each, against {target['averageValue']}"
    named = {key: source[key] for key in ("name", "container") if key in source}
    return Proposal(wanted, name, {"type": kind, field: named | {"current": current}}, reading)


def _is_stated(cluster: Cluster, pod: Pod, resource: str) -> bool:
    noted = any(note.partition(".")[0] == resource for note in cluster.shape(pod).notes)
    return noted or (resource in _CURVES and any(getattr(run, resource) for run in pod.runs or ()))


def _calculate(
    cluster: Cluster, pods: list[Pod], resource: str, container: str, target: Json, replicas: int
) -> tuple[int, int, int]:
    """The replicas wanted, the average usage in thousandths, and that as a percentage of requests."""
    usage = {pod.key: _usage(cluster, pod, resource, container) for pod in pods}
    if all(each is None for each in usage.values()):
        why = "no metrics returned from resource metrics API"
        raise _NoReadingError(f"unable to get metrics for resource {resource}: {why}")
    measured: dict[str, int] = {}
    unready: list[str] = []
    missing: list[str] = []
    for pod in pods:
        if pod.deleted is not None or pod.phase == "Failed":
            continue
        if (used := usage[pod.key]) is None:
            (unready if pod.phase == "Pending" else missing).append(pod.key)
        elif pod.phase == "Pending" or (resource == "cpu" and _warming_up(pod, cluster.now)):
            unready.append(pod.key)
        else:
            measured[pod.key] = used
    if not measured:
        raise _NoReadingError("did not receive metrics for targeted pods (pods might be unready)")

    relative = "averageValue" not in target
    goal = target["averageUtilization"] if relative else Quantity.parse(target["averageValue"]).milli
    requests = {pod.key: _request(cluster, pod, resource, container) for pod in pods if relative}

    def level(readings: dict[str, int]) -> int:
        if not relative:
            return sum(readings.values()) // len(readings)
        if not (requested := sum(requests[key] for key in readings)):
            raise _NoReadingError("no metrics returned matched known pods")
        return sum(readings.values()) * 100 // requested

    # Pods without a reading are assumed to use whatever argues against the change.
    ratio, assumed = level(measured) / goal, {}
    if ratio > 1:
        assumed = dict.fromkeys(missing + unready, 0)
    elif ratio < 1:
        assumed = {key: requests[key] * max(goal, 100) // 100 if relative else goal for key in missing}
    cautious = level(measured | assumed) / goal
    wanted = ceil(cautious * (len(measured) + len(assumed)))
    contrary = assumed and ((ratio - 1) * (cautious - 1) < 0 or (cautious - 1) * (wanted - replicas) < 0)
    if contrary or 1 - _TOLERANCE <= cautious <= 1 + _TOLERANCE:
        wanted = replicas
    return wanted, sum(measured.values()) // len(measured), level(measured)


def _usage(cluster: Cluster, pod: Pod, resource: str, container: str) -> int | None:
    shape, now = cluster.shape(pod), cluster.now
    running = list(zip(shape.containers, runs_of(pod, shape), strict=False))
    if (
        resource not in _CURVES
        or (container and container not in shape.container_names)
        or any(run.started is None or now < run.started + _WINDOW for _, run in running)
        or not live_node(cluster, pod.node)
    ):
        return None
    if resource == "cpu":
        amounts = cpu_in_use(cluster, pod)
    else:
        amounts = [1000 * value_at(container_memory(each, run), now) for each, run in running]
    return sum(used for (each, _), used in zip(running, amounts, strict=True) if container in ("", each.name))


def _warming_up(pod: Pod, now: int) -> bool:
    started = pod.started or 0
    changed = pod.ready_changed or started
    if now < started + _CPU_INITIALIZATION:
        return not pod.ready or now < changed + _WINDOW
    return not pod.ready and changed < started + _READINESS_DELAY


def _request(cluster: Cluster, pod: Pod, resource: str, container: str) -> int:
    spec = cluster.shape(pod).spec
    if not container and resource in stated(spec, "requests"):
        return stated(spec, "requests")[resource].milli
    total = 0
    for each in (*spec["containers"], *filter(is_sidecar, spec.get("initContainers", ()))):
        if container in ("", each["name"]):
            if resource not in (requests := stated(each, "requests")):
                raise _NoReadingError(
                    f"missing request for {resource} in container {each['name']} of Pod {pod.name}"
                )
            total += requests[resource].milli
    return total


def turning_points(cluster: Cluster, metrics: list[Json], pods: list[Pod]) -> Iterator[int]:
    """Moments, from now on, at which a reading can change although no object does."""
    now, resources = cluster.now, {m[METRIC_SOURCES[m["type"]]].get("name") for m in metrics} & _CURVES.keys()
    running = [pod for pod in pods if pod.started is not None and not pod.finished]
    for pod in running if resources else ():
        starts = [run.started for run in runs_of(pod, cluster.shape(pod)) if run.started is not None]
        moments = [at + _WINDOW for at in (*starts, pod.ready_changed or 0)]
        if not pod.ready:
            moments.append((pod.started or 0) + _CPU_INITIALIZATION)
        yield from (at for at in moments if at > now)
    neighbours = [pod for node in {pod.node for pod in running} for pod in cluster.pods_on(node)]
    for resource in resources:
        for pod in neighbours if resource == "cpu" else running:
            shape = cluster.shape(pod)
            for curve in map(_CURVES[resource], shape.containers, runs_of(pod, shape), strict=False):
                yield from (
                    max(at, now) for (at, low), (end, high) in pairwise(curve) if end > now and low != high
                )
