"""What a kubelet does for its node as a whole. Its work on single pods is in lifecycle.py."""

from msgspec.structs import replace

from sandbox.engine.cluster import Cluster, Controller, by_serial
from sandbox.engine.kubelet import resizing
from sandbox.engine.kubelet.containers import is_stopping
from sandbox.engine.kubelet.eviction import EvictionManager, Vigil
from sandbox.engine.kubelet.heartbeat import live_node
from sandbox.engine.kubelet.usage import is_restless
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Pod, Resource


def _sync(cluster: Cluster, name: str) -> None:
    cluster.cancel_timer(NODE_WATCH.name, name)
    if node := live_node(cluster, name):
        for at in (*resizing.carry_on(cluster, node), EvictionManager(cluster, node).look()):
            if at is not None:
                cluster.wake_at(NODE_WATCH.name, name, at)


def _on_pod(cluster: Cluster, old: Pod | None, new: Pod | None, shape: PodShape) -> None:
    pod = new or old
    if (
        pod
        and pod.started is not None
        and (is_restless(pod, shape) or cluster.recall(Vigil, f"Node//{pod.node}"))
    ):
        cluster.wake(NODE_WATCH.name, pod.node)


def _on_node(cluster: Cluster, old: Resource | None, new: Resource | None) -> None:
    if new and (old or not cluster.nodes.by_name[new.name].stock):
        cluster.wake(NODE_WATCH.name, new.name)


def _on_settings(cluster: Cluster, old: Resource | None, new: Resource | None) -> None:
    """A new jobRunTime holds for the Jobs that are already running too."""
    pods = [pod for group in cluster.groups.values() if group.shape.of_job for pod in group.pods.values()]
    for pod in sorted(pods, key=by_serial):
        if pod.phase == "Running" and not is_stopping(pod):
            cluster.put_pod(replace(pod, due=cluster.now))


NODE_WATCH = Controller("Kubelet", _sync, _on_pod, (("Node", _on_node), ("Settings", _on_settings)))
KUBELET = (NODE_WATCH,)
