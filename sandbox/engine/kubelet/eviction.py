"""The eviction manager, and its race with the kernel.

A real kubelet measures every 10 s. Here the moment at which usage crosses a line is solved for, and
passes are played only from then on, at the times when the real ones would fall.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from sandbox.engine.cluster import Cluster
from sandbox.engine.events.eviction import Reclaiming, pressure_began, pressure_ended
from sandbox.engine.kubelet import oom, victims
from sandbox.engine.kubelet.peaks import node_peaks
from sandbox.engine.kubelet.usage import SystemUsage, is_restless, pods_usage, system_usage
from sandbox.engine.kubelet.volumes import StorageLimit, storage_limits
from sandbox.engine.objects.conditions import with_condition
from sandbox.engine.objects.curves import first_above, flat, highest, total, value_at
from sandbox.engine.objects.durations import parse_duration
from sandbox.engine.objects.nodes import HEALTHY, PRESSURE_OF, UNDER_PRESSURE, with_mirrored_taints
from sandbox.engine.objects.resources import STORAGE
from sandbox.engine.objects.shapes import NodeShape
from sandbox.engine.objects.thresholds import Threshold
from sandbox.engine.records import SECOND, Curve, Memo, Pod

_PASS = 10 * SECOND


class Vigil(Memo, frozen=True):
    """Kept for a node on which usage could reach a threshold. Elsewhere requests already rule that out."""

    origin: int  # passes fall every 10 s from here
    passed: int | None = None  # the latest pass that found anything
    met_since: dict[str, int] = {}  # noqa: RUF012 - the thresholds that the latest pass met
    triggered: tuple[str, ...] = ()  # those of them that are past their grace period
    short_at: dict[str, int] = {}  # noqa: RUF012 - by resource, its last pass under pressure, until that clears
    victims: tuple[str, ...] = ()  # the next pass waits for them to be gone


class EvictionManager:
    """One look at one node."""

    def __init__(self, cluster: Cluster, node: NodeShape) -> None:
        self.cluster, self.node, self.now = cluster, node, cluster.now
        self.vigil = cluster.recall(Vigil, node.node.key) or Vigil(node.node.created)
        self.restless = [pod for pod in cluster.pods_on(node.name) if is_restless(pod, cluster.shape(pod))]
        self.transition = parse_duration(node.config.eviction_pressure_transition_period)
        self._used: dict[tuple[str, bool], Curve] = {}
        # Summing the pods' curves is slow, and where their peaks could do no harm those stand in for it.
        self._measure("memory", flat(node_peaks(cluster, node.name)[0]))
        lines = [
            (each.pods_only, each.room - each.margin.value)
            for each in node.thresholds
            if each.resource == "memory"
        ]
        if self.vigil.met_since or any(
            highest(self._used["memory", pods_only]) > line for pods_only, line in (*lines, *self._rooms())
        ):
            self._measure("memory", pods_usage(cluster, node.name, "memory"))
        if any(each.resource == STORAGE for each in node.thresholds):
            self._measure(STORAGE, pods_usage(cluster, node.name, STORAGE))

    def _measure(self, resource: str, pods: Curve) -> None:
        self._used[resource, True] = pods
        self._used[resource, False] = total([pods, system_usage(self.cluster, self.node, resource)], self.now)

    def _rooms(self) -> tuple[tuple[bool, int], ...]:
        """Past these the kernel kills: among the pods alone, and on the whole machine."""
        lines = self.node.lines
        return (True, lines.capacity - lines.reserved), (False, lines.capacity)

    def look(self) -> int | None:
        """Do what is due, and say when to look again."""
        cluster, node, now = self.cluster, self.node, self.now
        moments = []
        for pods_only, room in self._rooms():
            full = first_above(self._used["memory", pods_only], room, now)
            if full == now and oom.kill_on_node(cluster, node, room, machine_wide=not pods_only):
                return now
            if full is not None and full > now:
                moments.append(full)
        if self._pass_is_due():
            self._pass()
        if not self.vigil.victims and (wanted := min(self._passes_wanted(), default=None)) is not None:
            wanted = max(wanted, now + 1)
            moments.append(wanted + (self.vigil.origin - wanted) % _PASS)
        unusual = not node.stock or cluster.recall(SystemUsage, node.node.key)
        if moments or self.vigil.victims or self.restless or unusual:
            cluster.remember(node.node.key, self.vigil)
        else:
            cluster.forget(Vigil, node.node.key)
        return min(moments, default=None)

    def _pass_is_due(self) -> bool:
        vigil, here = self.vigil, self.cluster.pod_index.on_node.get(self.node.name, {})
        if not vigil.victims:
            return (self.now - vigil.origin) % _PASS == 0 and self.now != vigil.passed
        if any(key in here and here[key].ending for key in vigil.victims):
            return False
        self.vigil = replace(vigil, victims=(), origin=self.now)
        return True

    def _passes_wanted(self) -> Iterator[int]:
        """Moments from which on a pass would find something to do."""
        if self.vigil.met_since:
            yield self.now
        yield from (at + self.transition for at in self.vigil.short_at.values())
        lines = [(self._usage(each), each.room - each.margin.value) for each in self.node.thresholds]
        lines += [(limit.used, limit.most) for _, limit in self._storage_limits()]
        yield from (at for used, line in lines if (at := first_above(used, line, self.now)) is not None)

    def _usage(self, threshold: Threshold) -> Curve:
        return self._used[threshold.resource, threshold.pods_only]

    def _left(self, threshold: Threshold) -> int:
        return max(threshold.room - value_at(self._usage(threshold), self.now), 0)

    def _storage_limits(self) -> Iterator[tuple[Pod, StorageLimit]]:
        for pod in self.restless:
            shape = self.cluster.shape(pod)
            if shape.limits_storage and pod.started is not None and not shape.critical:
                yield from ((pod, limit) for limit in storage_limits(pod, shape, self.now))

    def _pass(self) -> None:
        before, now = self.vigil, self.now
        met = [
            each
            for each in self.node.thresholds
            if self._left(each) < each.margin.value + (each.reclaim if each.name in before.triggered else 0)
        ]
        met.sort(key=lambda each: (each.resource != "memory", each.grace is not None, self._left(each)))
        since = {each.name: before.met_since.get(each.name, now) for each in met}
        triggered = [each for each in met if now - since[each.name] >= (each.grace or 0)]
        short_at = self._report_pressure(met)
        gone = self._enforce_storage_limits() or (self._reclaim(triggered[0]) if triggered else ())
        passed = now if met or gone else before.passed
        self.vigil = Vigil(
            before.origin, passed, since, tuple(each.name for each in triggered), short_at, gone
        )

    def _report_pressure(self, met: list[Threshold]) -> dict[str, int]:
        short_at = {}
        for resource, condition in PRESSURE_OF.items():
            worst = next((each for each in met if each.resource == resource), None)
            last, shown = self.vigil.short_at.get(resource), condition in self.node.pressures
            if worst:
                short_at[resource] = self.now
                if not shown:
                    self._set_condition(condition, UNDER_PRESSURE[condition])
                    began = pressure_began(resource, self._left(worst), worst.margin.value)
                    self.cluster.emit(self.node.node, began)
            elif last is not None and self.now - last < self.transition:
                short_at[resource] = last
            elif last is not None and shown:
                self._set_condition(condition, HEALTHY[condition])
                self.cluster.emit(self.node.node, pressure_ended(resource, self.transition))
        return short_at

    def _set_condition(self, name: str, verdict: tuple[str, str, str]) -> None:
        node = self.cluster.resources[self.node.node.key]
        status = with_condition(node.status, self.now, name, *verdict)
        self.cluster.set_spec(node, with_mirrored_taints(node.spec, status), status=status)

    def _enforce_storage_limits(self) -> tuple[str, ...]:
        gone: list[str] = []
        for pod, limit in self._storage_limits():
            if pod.key not in gone and value_at(limit.used, self.now) > limit.most:
                victims.evict_over_limit(self.cluster, pod, limit.message)
                gone.append(pod.key)
        return tuple(gone)

    def _reclaim(self, threshold: Threshold) -> tuple[str, ...]:
        self.cluster.emit(self.node.node, Reclaiming(threshold.resource))
        ranks = victims.ranking(self.cluster, self.node.name, threshold.resource)
        if not ranks or ranks[0].critical:
            return ()
        victims.evict_first(self.cluster, self.node, ranks, threshold, self._left(threshold))
        return (ranks[0].pod,)
