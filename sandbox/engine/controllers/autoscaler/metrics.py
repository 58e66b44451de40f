"""From the usage of a workload's pods to the number of replicas that one metric asks for."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import islice
from math import ceil
from typing import NamedTuple

from sandbox.engine.admission.workloads import METRIC_SOURCES, MODELLED_METRICS
from sandbox.engine.cluster import Cluster, by_serial
from sandbox.engine.controllers.autoscaler.behavior import PERIOD, next_look
from sandbox.engine.controllers.autoscaler.cohorts import CURVES, Cohort, curves_of, slopes
from sandbox.engine.events.wording import amount
from sandbox.engine.kubelet.cpu import cpu_in_use
from sandbox.engine.kubelet.heartbeat import live_node
from sandbox.engine.kubelet.usage import container_memory, runs_of
from sandbox.engine.objects.curves import value_at
from sandbox.engine.objects.quantity import Quantity, canonical
from sandbox.engine.objects.resources import is_sidecar, stated
from sandbox.engine.records import MINUTE, SECOND, Json, Pod

_WINDOW = 15 * SECOND  # a container has metrics once it has run for this long
_CPU_INITIALIZATION, _READINESS_DELAY = 5 * MINUTE, 30 * SECOND
_TOLERANCE = 0.1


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
    holds_until: int | None  # unless an object changes


class _Share(NamedTuple):
    pods: int
    requested: int
    used: int


class _Verdict(NamedTuple):
    """No part falls as usage rises. So one that two totals share holds for all between them."""

    percent: int  # of the requests, or else of the target
    side: int  # of the target: -1, 0 or 1
    cautious_side: int  # the same, with the assumed readings and the tolerance
    replicas: int


_NOBODY = _Share(0, 0, 0)


def propose(
    cluster: Cluster, metric: Json, cohorts: list[Cohort], replicas: int, *, assuming: bool
) -> Proposal:
    """Raises MetricError. Unless `assuming`, pods whose usage nobody stated have no metrics."""
    kind, field = metric["type"], METRIC_SOURCES[metric["type"]]
    source, reason = metric[field], f"FailedGet{kind}Metric"
    if kind not in MODELLED_METRICS:
        raise MetricError(reason, f"{field} metric value", f"{kind} metrics are not modelled by kubesandbox")
    resource, container, target = source["name"], source.get("container", ""), source["target"]
    relative, scope = "averageValue" not in target, "container resource" if container else "resource"
    try:
        if not assuming and not any(_is_stated(cluster, each.pod, resource) for each in cohorts):
            raise _NoReadingError("the import holds no usage for its pods")
        sums = _Sums(cluster, cohorts, resource, container, target)
    except _NoReadingError as error:
        why = f"failed to get {resource} {'utilization' if relative else 'usage'}: {error}"
        raise MetricError(reason, f"{resource} {scope.split()[0]} metric value", why) from None
    average, percent = sums.used // sums.known.pods, sums.verdict(sums.used).percent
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
    status = {"type": kind, field: named | {"current": current}}
    return Proposal(sums.wanted(replicas), name, status, reading, _holds_until(cluster, sums, resource))


def _is_stated(cluster: Cluster, pod: Pod, resource: str) -> bool:
    noted = any(note.partition(".")[0] == resource for note in cluster.shape(pod).notes)
    return noted or (resource in CURVES and any(getattr(run, resource) for run in pod.runs or ()))


class _Sums:
    """The pods' readings, and what follows from their total."""

    def __init__(
        self, cluster: Cluster, cohorts: list[Cohort], resource: str, container: str, target: Json
    ) -> None:
        usage = [_usage(cluster, each.pod, resource, container) for each in cohorts]
        if all(each is None for each in usage):
            why = "no metrics returned from resource metrics API"
            raise _NoReadingError(f"unable to get metrics for resource {resource}: {why}")
        self.measured: list[Cohort] = []
        self.used = 0
        unready: list[Cohort] = []
        missing: list[Cohort] = []
        for cohort, used in zip(cohorts, usage, strict=True):
            pod = cohort.pod
            if pod.deleted is not None or pod.phase == "Failed":
                continue
            if used is None:
                (unready if pod.phase == "Pending" else missing).append(cohort)
            elif pod.phase == "Pending" or (resource == "cpu" and _warming_up(pod, cluster.now)):
                unready.append(cohort)
            else:
                self.measured.append(cohort)
                self.used += used * cohort.size
        if not self.measured:
            raise _NoReadingError("did not receive metrics for targeted pods (pods might be unready)")

        self._relative = relative = "averageValue" not in target
        self._goal: int = (
            target["averageUtilization"] if relative else Quantity.parse(target["averageValue"]).milli
        )
        templates = {each.pod.template: each.pod for each in reversed(cohorts)}
        requests = {
            pod.template: _request(cluster, pod, resource, container) if relative else 0
            for pod in sorted(templates.values(), key=by_serial)
        }

        def share(among: list[Cohort], use: Callable[[int], int] = lambda request: 0) -> _Share:
            each = [(cohort.size, requests[cohort.pod.template]) for cohort in among]
            return _Share(
                sum([size for size, _ in each]),
                sum([size * request for size, request in each]),
                sum([size * use(request) for size, request in each]),
            )

        self.known, goal = share(self.measured), self._goal
        if relative and not self.known.requested:
            raise _NoReadingError("no metrics returned matched known pods")
        # Pods without a reading are assumed to use whatever argues against the change.
        self._assumed = {
            1: share(missing + unready),
            0: share([]),
            -1: share(missing, lambda request: request * max(goal, 100) // 100 if relative else goal),
        }

    def level(self, used: int, assumed: _Share) -> int:
        if self._relative:
            return (used + assumed.used) * 100 // (self.known.requested + assumed.requested)
        return (used + assumed.used) // (self.known.pods + assumed.pods)

    def verdict(self, used: int) -> _Verdict:
        level = self.level(used, _NOBODY)
        side = (level > self._goal) - (level < self._goal)
        assumed = self._assumed[side]
        cautious = self.level(used, assumed) / self._goal
        return _Verdict(
            level if self._relative else level * 100 // self._goal,
            side,
            (cautious > 1 + _TOLERANCE) - (cautious < 1 - _TOLERANCE),
            ceil(cautious * (self.known.pods + assumed.pods)),
        )

    def wanted(self, replicas: int) -> int:
        _, side, cautious_side, wanted = self.verdict(self.used)
        contrary = self._assumed[side].pods and (
            side * cautious_side < 0 or cautious_side * (wanted - replicas) < 0
        )
        return replicas if contrary or not cautious_side else wanted


def _holds_until(cluster: Cluster, sums: _Sums, resource: str) -> int | None:
    """The first moment at which usage curves alone could bring another verdict."""
    now, ends, moving = cluster.now, [], []
    for cohort in sums.measured:
        if cohort.competes and resource == "cpu":
            beside = [
                curve
                for pod in cluster.pods_on(cohort.pod.node)
                for curve in curves_of(cluster, pod, resource)
            ]
            ends += [max(start, now) for curve in beside for start, _ in slopes(curve, now)]
            continue
        for curve in curves_of(cluster, cohort.pod, resource):
            for start, end in islice(slopes(curve, now), 1):
                ends.append(start if start > now else end)
                moving.append((curve, value_at(curve, now), cohort.size * (1 if resource == "cpu" else 1000)))
    if not ends:
        return None
    verdict = sums.verdict(sums.used)

    def may_differ(at: int) -> bool:
        changes = [(value_at(curve, at) - present) * scale for curve, present, scale in moving]
        bounds = sum([each for each in changes if each > 0]), sum([each for each in changes if each < 0])
        return any(sums.verdict(sums.used + change) != verdict for change in bounds if change)

    # Up to the nearest bend each curve goes one way, so the bounds only widen.
    looks = range(next_look(now), min(ends), PERIOD)
    first = bisect_left(looks, True, key=may_differ)
    return looks[first] if first < len(looks) else min(ends)


def _usage(cluster: Cluster, pod: Pod, resource: str, container: str) -> int | None:
    shape, now = cluster.shape(pod), cluster.now
    running = list(zip(shape.containers, runs_of(pod, shape), strict=False))
    if (
        resource not in CURVES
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


def turning_points(cluster: Cluster, cohorts: list[Cohort]) -> Iterator[int]:
    """Moments to come at which a pod begins to count, although no object changes."""
    for pod, _, _ in cohorts:
        if pod.started is not None and not pod.finished:
            starts = [run.started for run in runs_of(pod, cluster.shape(pod)) if run.started is not None]
            moments = [at + _WINDOW for at in (*starts, pod.ready_changed or 0)]
            if not pod.ready:
                moments.append(pod.started + _CPU_INITIALIZATION)
            yield from (at for at in moments if at > cluster.now)
