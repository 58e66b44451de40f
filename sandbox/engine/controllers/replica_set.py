"""Close the gap between wanted and live pods, whatever opened it."""

from sandbox.engine.apiserver.pods import PodMaker, delete_pod
from sandbox.engine.cluster import Cluster, Controller
from sandbox.engine.controllers import retries
from sandbox.engine.controllers.ownership import claim_pods, find_owner
from sandbox.engine.controllers.replicas import available, counters, least_missed_first
from sandbox.engine.errors import ApiError
from sandbox.engine.events.workloads import CreateFailed, PodCreated, PodDeleted
from sandbox.engine.objects.conditions import condition, with_condition
from sandbox.engine.records import Pod, Resource

_MOST_CREATED, _MOST_DELETED = 5000, 500  # in one sync


def sync(cluster: Cluster, key: str) -> None:
    replica_set = cluster.resources.get(key)
    if not replica_set:
        return
    claim_pods(cluster, replica_set)
    # Pending pods count as live, or a full cluster would breed replicas for ever.
    live = [pod for pod in cluster.pod_index.owned_by(replica_set.uid) if pod.active]
    wanted = replica_set.spec["replicas"]
    missing, failure = wanted - len(live), None
    if missing > 0:
        maker = PodMaker.of(cluster, replica_set, replica_set.spec["template"])
        try:
            for _ in range(min(missing, _MOST_CREATED)):
                live.append(pod := maker.create())
                cluster.emit(replica_set, PodCreated(pod.name))
        except ApiError as error:
            failure = error.denial
    elif missing < 0:
        ranked = least_missed_first(cluster, live, _related(cluster, replica_set))
        surplus = min(-missing, _MOST_DELETED)
        for pod in ranked[:surplus]:
            cluster.emit(replica_set, PodDeleted(pod.name))
            delete_pod(cluster, pod)
        live = ranked[surplus:]

    status = {"replicas": len(live)} | counters(
        fullyLabeledReplicas=len(live),
        readyReplicas=len([pod for pod in live if pod.ready]),
        availableReplicas=len(available(cluster, replica_set, live)),
        observedGeneration=replica_set.generation,
    )
    if not failure:
        retries.succeeded(cluster, replica_set)
    else:
        cluster.emit(replica_set, CreateFailed(failure, retries.retry_later(cluster, replica_set, failure)))
        # The condition goes on quoting the first refusal, even when later ones differ.
        first = condition(replica_set.status, "ReplicaFailure")
        status = (
            status | {"conditions": [first]}
            if first
            else with_condition(
                status, cluster.now, "ReplicaFailure", "True", "FailedCreate", failure.message
            )
        )
    cluster.set_status(replica_set, status)
    if len(live) == wanted:
        cluster.rest(REPLICA_SET.name, key)


def _related(cluster: Cluster, replica_set: Resource) -> list[Pod]:
    """The pods of every ReplicaSet of the same Deployment."""
    owner = find_owner(cluster, replica_set.owner, replica_set.namespace)
    siblings = cluster.owned_by(owner, "ReplicaSet") if owner else ()
    return [pod for each in siblings for pod in cluster.pod_index.owned_by(each.uid)]


REPLICA_SET = Controller("ReplicaSet", sync)
