"""Noticing that a node has gone silent or come back, and tainting lost nodes at a careful pace."""

from operator import attrgetter

from msgspec.structs import replace

from sandbox.engine.cluster import Cluster, Controller
from sandbox.engine.events.nodes import NodeBack, NodeLost, Stranded
from sandbox.engine.kubelet import lifecycle
from sandbox.engine.kubelet.heartbeat import Silence
from sandbox.engine.objects.conditions import condition, holds, with_condition
from sandbox.engine.objects.durations import timestamp
from sandbox.engine.objects.nodes import HEALTHY, NOT_READY, UNREACHABLE, with_mirrored_taints, with_taints
from sandbox.engine.objects.placement import ZONE
from sandbox.engine.objects.shapes import NodeShape
from sandbox.engine.records import SECOND, Json, Memo, Resource

_GRACE = 50 * SECOND
_UNKNOWN = ("Unknown", "NodeStatusUnknown", "Kubelet stopped posting node status.")
_LOST = {NOT_READY, UNREACHABLE}


class ZonePace(Memo, frozen=True):
    last_tainted: int


def fail(cluster: Cluster, node: Resource) -> None:
    if not cluster.recall(Silence, node.key):
        cluster.remember(node.key, Silence(cluster.now))
        cluster.cancel_timer(HEARTBEATS.name, node.key)
        cluster.wake_at(HEARTBEATS.name, node.key, cluster.now + _GRACE)


def recover(cluster: Cluster, node: Resource) -> None:
    cluster.forget(Silence, node.key)
    cluster.cancel_timer(HEARTBEATS.name, node.key)
    cluster.wake(HEARTBEATS.name, node.key)


def _check_heartbeat(cluster: Cluster, key: str) -> None:
    node, silence = cluster.resources.get(key), cluster.recall(Silence, key)
    if not node or (silence and cluster.now < silence.since + _GRACE):
        return
    if silence:
        _report(cluster, node, node.spec, dict.fromkeys(HEALTHY, _UNKNOWN))
        cluster.emit(node, NodeLost())
        for pod in cluster.pods_on(node.name):
            if pod.ready:
                cluster.put_pod(replace(pod, ready=False, ready_changed=cluster.now))
                cluster.emit(pod, Stranded(node.name))
        return
    if not holds(node.status, "Ready"):
        _report(cluster, node, with_taints(node.spec, "NoExecute", [], _LOST), HEALTHY)
        cluster.emit(node, NodeBack())
    lifecycle.resume(cluster, node.name)


def _report(cluster: Cluster, node: Resource, spec: Json, verdicts: dict[str, tuple[str, str, str]]) -> None:
    status = node.status
    for name, verdict in verdicts.items():
        status = with_condition(status, cluster.now, name, *verdict)
    cluster.set_spec(node, with_mirrored_taints(spec, status), status=status)


def _taint_lost_nodes(cluster: Cluster, key: str) -> None:
    zones: dict[str, list[NodeShape]] = {}
    for shape in sorted(cluster.nodes.by_name.values(), key=attrgetter("node.serial")):
        zones.setdefault(shape.labels.get(ZONE, ""), []).append(shape)
    lost = {zone: [shape.node for shape in shapes if not shape.ready] for zone, shapes in zones.items()}
    all_lost = sum(map(len, lost.values())) == len(cluster.nodes.by_name)
    for zone, nodes in lost.items():
        if all_lost:  # when every node is unready, the fault is more likely the control plane's own
            for node in nodes:
                if (spec := with_taints(node.spec, "NoExecute", [], _LOST)) != node.spec:
                    cluster.set_spec(node, spec)
        elif interval := _interval(len(nodes), len(zones[zone])):
            _taint_next(cluster, zone, nodes, interval)


def _interval(unready: int, size: int) -> int | None:
    if size > unready >= 3 and unready >= 0.55 * size:
        return 100 * SECOND if size > 50 else None
    return 10 * SECOND


def _taint_next(cluster: Cluster, zone: str, lost: list[Resource], interval: int) -> None:
    added = timestamp(cluster.now)
    for node in lost:
        key = UNREACHABLE if condition(node.status, "Ready").get("status") == "Unknown" else NOT_READY
        spec = with_taints(node.spec, "NoExecute", [key], _LOST, timeAdded=added)
        if spec == node.spec:
            continue
        pace = cluster.recall(ZonePace, zone)
        if pace and cluster.now < pace.last_tainted + interval:
            cluster.wake_at(TAINTER.name, "", pace.last_tainted + interval)
            return
        cluster.set_spec(node, spec)
        cluster.remember(zone, ZonePace(cluster.now))


def _on_node(cluster: Cluster, old: Resource | None, new: Resource | None) -> None:
    before, after = (condition(node.status, "Ready").get("status") if node else None for node in (old, new))
    if before != after:
        cluster.wake(TAINTER.name, "")
    if new and not old and not new.origin and new.name in cluster.pod_index.on_node:
        cluster.wake(HEARTBEATS.name, new.key)


HEARTBEATS = Controller("NodeLifecycle", _check_heartbeat, on=(("Node", _on_node),))
TAINTER = Controller("NodeTainter", _taint_lost_nodes)
