"""Deletes pods that do not tolerate a node's NoExecute taints, or no longer do."""

from sandbox.engine.apiserver.pods import delete_pod
from sandbox.engine.cluster import Cluster, Controller
from sandbox.engine.events.nodes import TaintedOut
from sandbox.engine.objects.placement import Taint, tolerates
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import SECOND, Ending, Memo, Pod, Resource


class TaintsSeen(Memo, frozen=True):
    since: dict[str, int]


def sync(cluster: Cluster, name: str) -> None:
    node = cluster.nodes.by_name.get(name)
    cluster.cancel_timer(TAINT_EVICTION.name, name)
    if not node:
        return
    if not node.evicting:
        cluster.forget(TaintsSeen, node.node.key)
        return
    seen = cluster.recall(TaintsSeen, node.node.key) or TaintsSeen({})
    since = {
        taint: seen.since.get(str(taint), cluster.now) for taint in node.taints if taint.effect == "NoExecute"
    }
    cluster.remember(node.node.key, TaintsSeen({str(taint): at for taint, at in since.items()}))
    for pod in cluster.pods_on(name):
        shape = cluster.shape(pod)
        expiries = [
            (at, t)
            for t, added in since.items()
            if (at := _tolerated_until(pod, shape, t, added)) is not None
        ]
        if not expiries or pod.deleted is not None:
            continue
        at, taint = min(expiries)
        if at > cluster.now:
            cluster.wake_at(TAINT_EVICTION.name, name, at)
            continue
        cluster.emit(pod, TaintedOut(name, str(taint)))
        why = "Taint manager: deleting due to NoExecute taint"
        delete_pod(
            cluster, pod, Ending(cluster.now, disruption="DeletionByTaintManager", disruption_message=why)
        )


def _tolerated_until(pod: Pod, shape: PodShape, taint: Taint, added: int) -> int | None:
    toleration = next(
        (each for each in shape.tolerations if tolerates(each, taint)), {"tolerationSeconds": 0}
    )
    if "tolerationSeconds" not in toleration:
        return None
    patience, arrived = min(max(toleration["tolerationSeconds"], 0), 2**32) * SECOND, pod.bound or 0
    # A newcomer gets a second, or a ReplicaSet that names the node would loop without time passing.
    return int(max(added + patience, arrived + max(patience, SECOND)))


def _on_pod(cluster: Cluster, old: Pod | None, new: Pod | None, shape: PodShape) -> None:
    if (
        new
        and new.node
        and not (old and old.node)
        and (node := cluster.nodes.by_name.get(new.node))
        and node.evicting
    ):
        cluster.wake(TAINT_EVICTION.name, new.node)


def _on_node(cluster: Cluster, old: Resource | None, new: Resource | None) -> None:
    if new and new.spec.get("taints") != (old.spec.get("taints") if old else None):
        cluster.wake(TAINT_EVICTION.name, new.name)


TAINT_EVICTION = Controller("TaintEviction", sync, _on_pod, (("Node", _on_node),))
