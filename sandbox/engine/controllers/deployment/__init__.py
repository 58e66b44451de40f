"""Deployments: one ReplicaSet for each template, sized so as to move from the old ones to the new."""

from sandbox.engine.cluster import Cluster, Controller
from sandbox.engine.controllers import retries
from sandbox.engine.controllers.deployment import status, strategies
from sandbox.engine.controllers.deployment.rollout import Rollout
from sandbox.engine.controllers.ownership import find_owner, owner_key
from sandbox.engine.errors import ApiError
from sandbox.engine.events.workloads import ReplicaSetRefused
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Pod, Resource

_MOST_RETRIES = 15


def sync(cluster: Cluster, key: str) -> None:
    deployment = cluster.resources.get(key)
    if not deployment:
        return
    rollout = Rollout(cluster, deployment)
    status.note_pause(rollout)
    try:
        if rollout.spec.get("paused") or rollout.was_rescaled():
            strategies.scale(rollout)
            status.count(rollout)
        else:
            (strategies.rolling_update if rollout.rolls else strategies.recreate)(rollout)
            status.count_and_judge(rollout)
        if rollout.spec.get("paused") or status.is_complete(rollout):
            rollout.forget_oldest()
        retries.succeeded(cluster, deployment)
    except ApiError as error:
        cause = ReplicaSetRefused(rollout.new_name, error.denial)
        cluster.emit(deployment, cause)
        status.set_progress(rollout, "False", cause.reason, cause.message(key))
        earlier = cluster.recall(retries.Retrying, key)
        if not earlier or earlier.failures < _MOST_RETRIES:
            retries.retry_later(cluster, deployment, error.denial)
    more_to_do = cluster.is_awake(DEPLOYMENT.name, key) or cluster.recall(retries.Retrying, key)
    rollout.save()
    if not more_to_do:
        cluster.rest(DEPLOYMENT.name, key)


def _on_pod_gone(cluster: Cluster, old: Pod | None, new: Pod | None, shape: PodShape) -> None:
    """Recreate waits for the old pods to be gone, which their ReplicaSet's status does not show."""
    if old and old.deleted is not None:
        replica_set = find_owner(cluster, shape.owner, shape.namespace)
        if (
            replica_set
            and replica_set.owner
            and replica_set.owner.kind == DEPLOYMENT.name
            and not replica_set.spec.get("replicas")
        ):
            cluster.wake(DEPLOYMENT.name, owner_key(replica_set.owner, shape.namespace))


def _on_replica_set(cluster: Cluster, old: Resource | None, new: Resource | None) -> None:
    if new and not new.owner and not (old and old.labels == new.labels and not old.owner):
        for deployment in cluster.index.selecting(DEPLOYMENT.name, new.namespace, new.labels):
            cluster.wake(DEPLOYMENT.name, deployment.key)


DEPLOYMENT = Controller("Deployment", sync, on=(("ReplicaSet", _on_replica_set),), on_pod_gone=_on_pod_gone)
