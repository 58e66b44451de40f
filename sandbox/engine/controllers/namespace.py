"""A deleted namespace stays, Terminating, until all that was in it has gone."""

from sandbox.engine.apiserver.pods import delete_pod
from sandbox.engine.cluster import Cluster, Controller
from sandbox.engine.objects.selectors import EVERYTHING
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Pod


def sync(cluster: Cluster, key: str) -> None:
    namespace = cluster.resources.get(key)
    if not namespace or namespace.deleted is None:
        return
    for kind in sorted(cluster.index.by_kind):
        for each in cluster.of_kind(kind, namespace.name):
            cluster.remove(each)
    for pod in cluster.pods_matching(namespace.name, EVERYTHING):
        delete_pod(cluster, pod)
    if not cluster.pod_index.matching(namespace.name, EVERYTHING):
        cluster.remove(namespace)


def _on_pod_gone(cluster: Cluster, old: Pod | None, new: Pod | None, shape: PodShape) -> None:
    namespace = cluster.get("Namespace", "", shape.namespace)
    if namespace and namespace.deleted is not None:
        cluster.wake(NAMESPACE.name, namespace.key)


NAMESPACE = Controller("Namespace", sync, on_pod_gone=_on_pod_gone)
