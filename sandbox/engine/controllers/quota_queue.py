"""Not stock Kubernetes: lets in the pods that wait for room in a quota, as room appears.

One that does not fit holds nobody up, since a new pod that fitted would be let in too.
"""

from sandbox.engine.admission import quota
from sandbox.engine.admission.charges import pod_charge
from sandbox.engine.admission.queueing import QUEUE, as_admitted, without_gate
from sandbox.engine.apiserver.pods import POD, rewrite
from sandbox.engine.cluster import Cluster, Controller
from sandbox.engine.errors import ApiError, Denial
from sandbox.engine.events.workloads import LeftQueue
from sandbox.engine.objects.metadata import shared_metadata
from sandbox.engine.objects.quantity import Quantity
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Pod, Resource


def in_line(cluster: Cluster, namespace: str) -> list[Pod]:
    """Higher priority first, then oldest first."""
    groups = cluster.pod_index.queued.get(namespace, {}).values()
    places = [(-group.shape.priority, pod.serial, pod) for group in groups for pod in group.pods.values()]
    return [pod for _, _, pod in sorted(places)]


def obstacle(cluster: Cluster, pod: Pod) -> Denial | None:
    """What a quota would say if this waiting pod were let in now."""
    shape = as_admitted(cluster, cluster.shape(pod))
    try:
        quota.check_room(quota.quotas_over(cluster, shape), POD, pod.name, pod_charge(shape))
    except ApiError as error:
        return error.denial
    return None


def sync(cluster: Cluster, namespace: str) -> None:
    without_room: set[int] = set()  # templates
    for pod in in_line(cluster, namespace):
        if pod.template in without_room:
            continue
        shape = cluster.shape(pod)
        try:
            rewrite(cluster, pod, shared_metadata(shape.template), without_gate(shape.spec))
        except ApiError:
            without_room.add(pod.template)
        else:
            cluster.emit(pod, LeftQueue(cluster.now - pod.created))


def _only_charged(old: Resource, new: Resource) -> bool:
    if old.body != new.body or old.status.get("hard") != new.status.get("hard"):
        return False
    return all(
        Quantity.parse(new.status["used"][item]).milli >= Quantity.parse(before).milli
        for item, before in old.status.get("used", {}).items()
    )


def _on_quota(cluster: Cluster, old: Resource | None, new: Resource | None) -> None:
    if old and old.namespace in cluster.pod_index.queued and not (new and _only_charged(old, new)):
        cluster.wake(QUEUE, old.namespace)


def _on_pod(cluster: Cluster, old: Pod | None, new: Pod | None, shape: PodShape) -> None:
    if shape.queued and new and new.generation > 1:  # it may have been made smaller
        cluster.wake(QUEUE, shape.namespace)


QUOTA_QUEUE = Controller(QUEUE, sync, _on_pod, (("ResourceQuota", _on_quota),), needs="ResourceQuota")
