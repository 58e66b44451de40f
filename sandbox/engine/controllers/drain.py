"""`kubectl drain --ignore-daemonsets`, which retries what a budget refuses while the node is cordoned."""

from sandbox.engine.actions import Drain
from sandbox.engine.apiserver.pods import evict
from sandbox.engine.cluster import Cluster, Controller
from sandbox.engine.errors import ApiError
from sandbox.engine.events.nodes import DrainedOut, DrainHeld
from sandbox.engine.objects.nodes import with_mirrored_taints
from sandbox.engine.records import SECOND, Memo, Pod, Resource

_RETRY = 5 * SECOND
WITH_LOCAL_STORAGE = "Pods with local storage (use --delete-emptydir-data to override)"
WITHOUT_CONTROLLER = "Pods that declare no controller (use --force to override)"


class Draining(Memo, frozen=True):
    held: tuple[str, ...]  # the pods that a budget has refused so far


def start(cluster: Cluster, node: Resource, action: Drain) -> None:
    """The node stays cordoned even when the drain is refused, as with kubectl."""
    cluster.set_spec(node, with_mirrored_taints(node.spec | {"unschedulable": True}, node.status))
    pods = [
        pod
        for pod in cluster.pods_bound_to(node.name)
        if pod.finished or not ((owner := cluster.shape(pod).owner) and owner.kind in ("DaemonSet", "Node"))
    ]
    obstacles: dict[str, list[str]] = {}
    for pod in sorted(pods, key=lambda each: each.key):
        shape = cluster.shape(pod)
        if pod.finished:
            continue
        if not action.delete_emptydir_data and shape.empty_dirs:
            obstacles.setdefault(WITH_LOCAL_STORAGE, []).append(pod.key)
        elif not action.force and not shape.owner:
            obstacles.setdefault(WITHOUT_CONTROLLER, []).append(pod.key)
    if obstacles:
        raise ApiError(
            409, "; ".join(f"cannot delete {what}: {', '.join(keys)}" for what, keys in obstacles.items())
        )
    _evict_each(cluster, node, pods, ())


def _evict_each(cluster: Cluster, node: Resource, pods: list[Pod], already_held: tuple[str, ...]) -> None:
    held = []
    for pod in sorted(pods, key=lambda each: each.key):
        try:
            evict(cluster, pod)
        except ApiError as error:
            if pod.key not in already_held:
                cluster.emit(pod, DrainHeld(node.name, str(error)))
            if error.denial.code == 429:
                held.append(pod.key)
        else:
            if pod.active:
                cluster.emit(pod, DrainedOut(node.name))
    if held:
        cluster.remember(node.key, Draining(tuple(held)))
        cluster.wake_at(DRAIN.name, node.key, cluster.now + _RETRY)
    else:
        cluster.forget(Draining, node.key)


def _retry(cluster: Cluster, key: str) -> None:
    node, draining = cluster.resources.get(key), cluster.recall(Draining, key)
    if node and draining:
        pods = [
            pod
            for pod in cluster.pods_on(node.name)
            if pod.key in draining.held and node.spec.get("unschedulable")
        ]
        _evict_each(cluster, node, pods, draining.held)


DRAIN = Controller("Drain", _retry)
