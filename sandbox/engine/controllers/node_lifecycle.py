"""Noticing that a node has gone silent or come back, and tainting lost nodes at a careful pace."""

from msgspec.structs import replace

from sandbox.engine.cluster import Cluster, Controller
from sandbox.engine.controllers.autoscaler import reconsider_pods_on
from sandbox.engine.events.nodes import NodeBack, NodeLost, Stranded
from sandbox.engine.kubelet import lifecycle
from sandbox.engine.kubelet.heartbeat import Silence
from sandbox.engine.objects.conditions import condition, holds, with_condition
from sandbox.engine.objects.durations import timestamp
from sandbox.engine.objects.nodes import HEALTHY, NOT_READY, UNREACHABLE, with_mirrored_taints, with_taints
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
        reconsider_pods_on(cluster, node.name)


def recover(cluster: Cluster, node: Resource) -> None:
    cluster.forget(Silence, node.key)
    cluster.cancel_timer(HEARTBEATS.name, node.key)
    cluster.wake(HEARTBEATS.name, node.key)
    reconsider_pods_on(cluster, node.name)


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
    zones, by_name = cluster.nodes.zones(), cluster.nodes.by_name
    lost = {
        zone: [by_name[name] for name in names if not by_name[name].ready] for zone, names in zones.items()
    }
    all_lost = sum(map(len, lost.values())) == len(by_name)
    for zone, nodes in lost.items():
        if all_lost:  # when every node is unready, the fault is more likely the control plane's own
            for node in (shape.node for shape in nodes):
                if (spec := with_taints(node.spec, "NoExecute", [], _LOST)) != node.spec:
                    cluster.set_spec(node, spec)
        elif interval := _interval(len(nodes), len(zones[zone])):
            _taint_next(cluster, zone, nodes, interval)


def _interval(unready: int, size: int) -> int | None:
    if size > unready >= 3 and unready >= 0.55 * size:
        return 100 * SECOND if size > 50 else None
    return 10 * SECOND


def _taint_next(cluster: Cluster, zone: str, lost: list[NodeShape], interval: int) -> None:
    for shape in lost:
        key, node = UNREACHABLE if shape.readiness == "Unknown" else NOT_READY, shape.node
        if shape.evicting & _LOST == {key}:
            continue
        pace = cluster.recall(ZonePace, zone)
        if pace and cluster.now < pace.last_tainted + interval:
            cluster.wake_at(TAINTER.name, "", pace.last_tainted + interval)
            return
        cluster.set_spec(
            node, with_taints(node.spec, "NoExecute", [key], _LOST, timeAdded=timestamp(cluster.now))
        )
        cluster.remember(zone, ZonePace(cluster.now))


def _on_node(cluster: Cluster, old: Resource | None, new: Resource | None) -> None:
    before, after = (condition(node.status, "Ready").get("status") if node else None for node in (old, new))
    if before != after:
        cluster.wake(TAINTER.name, "")
    if new and not old and not new.origin and new.name in cluster.pod_index.on_node:
        cluster.wake(HEARTBEATS.name, new.key)


HEARTBEATS = Controller("NodeLifecycle", _check_heartbeat, on=(("Node", _on_node),))
TAINTER = Controller("NodeTainter", _taint_lost_nodes)
