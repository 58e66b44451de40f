"""Removes pods that no kubelet will ever confirm as stopped."""

from __future__ import annotations

from sandbox.engine.cluster import Cluster, Controller, by_serial
from sandbox.engine.events.nodes import Collected
from sandbox.engine.objects.conditions import holds
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import SECOND, Pod, Resource

_PERIOD, _QUARANTINE = 20 * SECOND, 40 * SECOND
_OUT_OF_SERVICE = "node.kubernetes.io/out-of-service"


def sync(cluster: Cluster, name: str) -> None:
    node = cluster.nodes.by_name.get(name)
    doomed = []
    if not node:
        doomed = sorted((pod for pod in cluster.pods.values() if pod.node == name), key=by_serial)
    elif not holds(node.node.status, "Ready") and any(taint.key == _OUT_OF_SERVICE for taint in node.taints):
        doomed = [pod for pod in cluster.pods_on(name) if pod.deleted is not None]
    for pod in doomed:
        cluster.emit(pod, Collected(name))
        cluster.remove_pod(pod)


def _look_later(cluster: Cluster, name: str) -> None:
    next_round = (cluster.now // _PERIOD + 1) * _PERIOD
    cluster.wake_at(
        POD_COLLECTOR.name, name, next_round + (0 if name in cluster.nodes.by_name else _QUARANTINE)
    )


def _on_pod(cluster: Cluster, old: Pod | None, new: Pod | None, shape: PodShape) -> None:
    # A kubelet that is not there leaves its pod with nothing due.
    if new and new.due is None and new.node and (new.deleted is not None or new.phase == "Pending"):
        _look_later(cluster, new.node)


def _on_node(cluster: Cluster, old: Resource | None, new: Resource | None) -> None:
    if old and not (new and holds(new.status, "Ready")):
        _look_later(cluster, old.name)


POD_COLLECTOR = Controller("PodGC", sync, _on_pod, (("Node", _on_node),))
