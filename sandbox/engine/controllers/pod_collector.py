"""Removes pods that no kubelet will ever confirm as stopped, and finished ones once there are very many."""

from msgspec.structs import replace

from sandbox.engine.cluster import Cluster, Controller
from sandbox.engine.events.nodes import Collected
from sandbox.engine.objects.conditions import holds
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import SECOND, Ending, Pod, Resource

_PERIOD, _QUARANTINE = 20 * SECOND, 40 * SECOND
MOST_FINISHED = 12_500
_OUT_OF_SERVICE = "node.kubernetes.io/out-of-service"


def sync(cluster: Cluster, name: str) -> None:
    node = cluster.nodes.by_name.get(name)
    doomed = []
    if not node:
        doomed = cluster.pods_bound_to(name)
    elif not holds(node.node.status, "Ready") and any(taint.key == _OUT_OF_SERVICE for taint in node.taints):
        doomed = [pod for pod in cluster.pods_on(name) if pod.deleted is not None]
    ending = None
    if not node:
        ending = Ending(
            cluster.now, disruption="DeletionByPodGC", disruption_message="PodGC: node no longer exists"
        )
    for pod in doomed:
        cluster.emit(pod, Collected(name))
        cluster.remove_pod(replace(pod, ending=pod.ending or ending))


def _sweep(cluster: Cluster, _: str) -> None:
    """Evicted pods go first, then the oldest."""
    finished = [pod for pod in cluster.pods.values() if pod.finished]
    finished.sort(key=lambda pod: (not (pod.ending and pod.ending.reason == "Evicted"), pod.serial))
    for pod in finished[:-MOST_FINISHED]:
        cluster.remove_pod(pod)


def _next_round(cluster: Cluster) -> int:
    return (cluster.now // _PERIOD + 1) * _PERIOD


def _look_later(cluster: Cluster, name: str) -> None:
    cluster.wake_at(
        POD_COLLECTOR.name, name, _next_round(cluster) + (0 if name in cluster.nodes.by_name else _QUARANTINE)
    )


def _on_pod(cluster: Cluster, old: Pod | None, new: Pod | None, shape: PodShape) -> None:
    # A kubelet that is not there leaves its pod with nothing due.
    if new and new.due is None and new.node and (new.deleted is not None or new.phase == "Pending"):
        _look_later(cluster, new.node)
    elif old and new and not new.ready and new.finished and len(cluster.pods) > MOST_FINISHED:
        cluster.wake_at(SWEEPER.name, "pods", _next_round(cluster))


def _on_node(cluster: Cluster, old: Resource | None, new: Resource | None) -> None:
    if old and not (new and holds(new.status, "Ready")):
        _look_later(cluster, old.name)


SWEEPER = Controller("FinishedPodGC", _sweep)
POD_COLLECTOR = Controller("PodGC", sync, _on_pod, (("Node", _on_node),))
