"""A cluster too large for rows: a few numbers for each node, worked out again only when it changes."""

from collections.abc import Collection
from heapq import nlargest
from itertools import groupby
from math import ceil, inf
from typing import NamedTuple
from weakref import WeakKeyDictionary

from sandbox.engine.cluster import Cluster
from sandbox.engine.kubelet.cpu import cpu_allowed
from sandbox.engine.kubelet.usage import SystemUsage, container_cpu, runs_of
from sandbox.engine.objects.conditions import holds
from sandbox.engine.objects.curves import flat, value_at
from sandbox.engine.objects.placement import ZONE
from sandbox.engine.objects.shapes import NodeShape
from sandbox.engine.records import Curve, Pod
from sandbox.picture.nodes import frame_of, request_of, summed, usage_of
from sandbox.picture.types import Fleet, Gauge, Trouble, Zone

TIGHTEST = 5
FULL = 1000
_EXACT_POINTS = 6
_NO_PODS: dict[str, Pod] = {}


class _Reading(NamedTuple):
    """A gauge, what it was read from, and the times between which it holds."""

    gauge: Gauge
    node: NodeShape
    pods: dict[str, Pod]
    system: SystemUsage | None
    since: int
    until: float


class _Load(NamedTuple):
    request: int
    usage: Curve
    fleeting: bool  # true of this moment only


_readings: WeakKeyDictionary[Cluster, dict[str, dict[str, _Reading]]] = WeakKeyDictionary()


def fleet_of(cluster: Cluster, nodes: Collection[NodeShape]) -> Fleet:
    def zone_of(node: NodeShape) -> str:
        return node.labels.get(ZONE, "")

    def arranged() -> Fleet:
        zones = groupby(sorted(nodes, key=zone_of), zone_of)
        return Fleet(tuple(Zone(name, tuple(node.name for node in members)) for name, members in zones))

    return cluster.nodes.derived("fleet", arranged)


def gauges_of(cluster: Cluster, fleet: Fleet, resource: str) -> dict[str, Gauge]:
    by_resource = _readings.setdefault(cluster, {})
    earlier, reader = by_resource.get(resource, {}), _Reader(cluster, resource)
    by_resource[resource] = readings = {
        name: reader.read(name, earlier.get(name)) for zone in fleet.zones for name in zone.nodes
    }
    return {name: reading.gauge for name, reading in readings.items()}


def tightest(gauges: dict[str, Gauge], now: int) -> tuple[str, ...]:
    """Those under pressure, and then the fullest, by usage or by requests."""

    def tightness(name: str) -> tuple[bool, int]:
        gauge = gauges[name]
        fullness = -1 if gauge.requested is None else max(gauge.requested, value_at(gauge.used, now))
        return gauge.trouble == "pressure", fullness

    return tuple(nlargest(TIGHTEST, gauges, key=tightness))


class _Reader:
    """Reads gauges at one moment."""

    def __init__(self, cluster: Cluster, resource: str) -> None:
        self._cluster, self._resource, self._now = cluster, resource, cluster.now
        self._loads: dict[tuple[int, int | None], _Load] = {}

    def read(self, name: str, last: _Reading | None) -> _Reading:
        cluster, now = self._cluster, self._now
        node, pods = cluster.nodes.by_name[name], cluster.pod_index.on_node.get(name, _NO_PODS)
        prompted = cluster.recall(SystemUsage, node.node.key)
        # Records are immutable, so comparing those that have not changed costs next to nothing.
        if (
            last
            and last.node is node
            and last.system is prompted
            and last.since <= now <= last.until
            and last.pods == pods
        ):
            return last
        gauge, until = self._gauge(node, list(map(self._load, pods.values())))
        return _Reading(gauge, node, dict(pods), prompted, now, until)

    def _gauge(self, node: NodeShape, loads: list[_Load]) -> tuple[Gauge, float]:
        now, allocatable = self._now, node.allocatable.get(self._resource, 0)
        trouble: Trouble = (
            "pressure" if node.pressures else "" if holds(node.node.status, "Ready") else "not-ready"
        )
        _, system, line = frame_of(self._cluster, node, self._resource)
        if line <= 0:
            return Gauge(trouble, None, flat(0)), inf
        requested = max(line - allocatable, 0) + sum([load.request for load in loads])
        amounts = summed([system, *[load.usage for load in loads]], now)
        # CPU that pods want beyond the node's is not granted.
        most = FULL if self._resource == "cpu" else None
        shares = [(at, amount * FULL // line) for at, amount in amounts]
        used, until = _abridged(tuple((at, min(share, most or share)) for at, share in shares))
        fleeting = len(system) > 1 or any(load.fleeting for load in loads)
        return Gauge(trouble, requested * FULL // line, used), now if fleeting else until

    def _load(self, pod: Pod) -> _Load:
        """Undisturbed pods that were made alike and started together weigh the same."""
        if pod.runs or pod.volumes:
            return self._weigh(pod)
        alike = pod.template, pod.started
        return self._loads.get(alike) or self._loads.setdefault(alike, self._weigh(pod))

    def _weigh(self, pod: Pod) -> _Load:
        cluster, shape = self._cluster, self._cluster.shape(pod)
        request = request_of(shape, self._resource)
        if self._resource != "cpu":
            return _Load(request, usage_of(cluster, pod, self._resource), fleeting=False)
        wanted = map(container_cpu, shape.every_container, runs_of(pod, shape), strict=True)
        moves = any(curve[-1][0] > self._now for curve in wanted)
        return _Load(request, flat(sum(cpu_allowed(cluster, pod)[: len(shape.containers)])), moves)


def _abridged(curve: Curve) -> tuple[Curve, float]:
    """Many pods' curves add up to a long one. Returns it thinned out, and until when that is exact."""
    near, far = curve[:_EXACT_POINTS], curve[_EXACT_POINTS:]
    if len(far) <= _EXACT_POINTS:
        return curve, inf
    return near + far[:: -ceil(len(far) / _EXACT_POINTS)][::-1], near[-1][0]
