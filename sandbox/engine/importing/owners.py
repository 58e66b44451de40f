"""Finding each imported object's controller, or making one that wants exactly the pods that there are."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from sandbox.engine.apiserver.pods import rewrite
from sandbox.engine.cluster import Cluster, by_serial
from sandbox.engine.controllers.daemon_set.placement import reach
from sandbox.engine.controllers.deployment import rollout
from sandbox.engine.controllers.job import ending
from sandbox.engine.controllers.ownership import find_owner, owner_key
from sandbox.engine.errors import ApiError
from sandbox.engine.importing import revisions
from sandbox.engine.importing.loading import infer
from sandbox.engine.importing.templates import common_labels, template_from
from sandbox.engine.indexes.rosters import REVISION, ordinal, slot_of
from sandbox.engine.objects.kinds import WORKLOADS
from sandbox.engine.objects.metadata import owner_of, shared_metadata
from sandbox.engine.objects.placement import REQUIRED
from sandbox.engine.records import Json, Owner, Pod, Resource

_FROM_PODS = "not in the export; made from its pods, with the default strategy"
_MID_ROLLOUT = "not in the export, and its pods are of several templates; made from them, and paused"


def match_owners(cluster: Cluster, pods: Sequence[Pod], others: Sequence[Resource]) -> list[Resource]:
    """Returns the workloads that were imported, or own something that was."""
    touched = dict.fromkeys(each.key for each in others if each.kind in WORKLOADS)
    shapes = [cluster.shape(pod) for pod in pods]
    for owner, namespace in dict.fromkeys((each.owner, each.namespace) for each in shapes if each.owner):
        if found := _owner_of_pods(cluster, owner, namespace):
            touched[found.key] = None
    for each in (cluster.resources[each.key] for each in others):
        found = cluster.resources.get(owner_key(each.owner, each.namespace)) if each.owner else None
        if found and each.owner and found.uid != each.owner.uid:
            cluster.put(replace(each, owner=owner_of(found)))
    replica_sets = [cluster.resources[key] for key in touched if key.startswith("ReplicaSet/")]
    touched |= dict.fromkeys(_deployments_of(cluster, replica_sets))
    for key in touched:
        workload = cluster.resources[key]
        if workload.kind == "Deployment":
            revisions.match_replica_sets(cluster, workload)
        elif workload.kind in ("StatefulSet", "DaemonSet"):
            revisions.match_revisions(cluster, workload)
        elif workload.kind == "Job" and not ending(workload):
            _count_successes(cluster, workload)
    return [cluster.resources[key] for key in touched if key.partition("/")[0] in WORKLOADS]


def _owner_of_pods(cluster: Cluster, owner: Owner, namespace: str) -> Resource | None:
    found = cluster.resources.get(owner_key(owner, namespace))
    if found and found.uid == owner.uid:
        return found
    pods = [pod for pod in cluster.pods_of(owner.uid) if _names(cluster, pod, owner, namespace)]
    if not found and owner.kind in _MAKERS:
        if not common_labels(cluster, pods):
            pods = [_rewritten(cluster, pod, owner, {"kubesandbox/owner": owner.name[:63]}) for pod in pods]
        metadata = {"name": owner.name, "namespace": namespace, "uid": owner.uid}
        template = template_from(cluster, [pod for pod in pods if pod.active] or pods)
        template["metadata"]["labels"] = labels = common_labels(cluster, pods)
        spec = {"selector": {"matchLabels": labels}, "template": template}
        item = _MAKERS[owner.kind](cluster, {"metadata": metadata | {"labels": labels}, "spec": spec}, pods)
        with suppress(ApiError):  # no such controller could have made these pods, so they go without
            found = infer(cluster, owner.kind, item, "" if rollout.HASH in labels else _FROM_PODS)
    for pod in pods if found and found.uid != owner.uid else ():
        assert found
        _rewritten(cluster, pod, owner_of(found), {})
    return found


def _names(cluster: Cluster, pod: Pod, owner: Owner, namespace: str) -> bool:
    return pod.namespace == namespace and cluster.shape(pod).owner == owner


def _rewritten(cluster: Cluster, pod: Pod, owner: Owner, labels: Json) -> Pod:
    template = cluster.shape(pod).template
    metadata = shared_metadata(replace(template, owner=owner, labels=template.labels | labels))
    return rewrite(cluster, pod, metadata, template.spec)


def _replica_set(cluster: Cluster, item: Json, pods: list[Pod]) -> Json:
    item["spec"]["replicas"] = sum(pod.active for pod in pods)
    return item


def _held_if_mixed(cluster: Cluster, pods: list[Pod]) -> Json:
    mixed = len({cluster.shape(pod).labels.get(REVISION) for pod in pods}) > 1
    return {"updateStrategy": {"type": "OnDelete"}} if mixed else {}


def _stateful_set(cluster: Cluster, item: Json, pods: list[Pod]) -> Json:
    ordinals = [max(ordinal(pod.name, item["metadata"]["name"]), 0) for pod in pods]
    own, spec = cluster.shape(pods[-1]).spec, item["spec"] | _held_if_mixed(cluster, pods)
    claimed = [
        each["name"]
        for each in own.get("volumes", ())
        if each.get("persistentVolumeClaim", {}).get("claimName") == f"{each['name']}-{pods[-1].name}"
    ]
    unknown = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    return item | {
        "spec": spec
        | {
            "replicas": max(ordinals) + 1 - min(ordinals),
            "ordinals": {"start": min(ordinals)} if min(ordinals) else None,
            "serviceName": own.get("subdomain"),
            "volumeClaimTemplates": [{"metadata": {"name": name}, "spec": unknown} for name in claimed],
        }
    }


def _daemon_set(cluster: Cluster, item: Json, pods: list[Pod]) -> Json:
    """Its pods do not show its node affinity, so it is kept off the nodes where it has none."""
    spec = item["spec"]["template"]["spec"]
    covered = {slot_of(pod, cluster.shape(pod)) for pod in pods}
    if bare := sorted(reach(cluster.nodes, spec).wanted - covered):
        fields = [{"key": "metadata.name", "operator": "NotIn", "values": [name]} for name in bare]
        affinity = spec.get("affinity", {})
        elsewhere = affinity.get("nodeAffinity", {}) | {
            REQUIRED: {"nodeSelectorTerms": [{"matchFields": fields}]}
        }
        spec["affinity"] = affinity | {"nodeAffinity": elsewhere}
    if surging := sum(pod.active for pod in pods) - len(
        {slot_of(pod, cluster.shape(pod)) for pod in pods if pod.active}
    ):
        limits = {"maxSurge": surging, "maxUnavailable": 0}
        return item | {"spec": item["spec"] | {"updateStrategy": {"rollingUpdate": limits}}}
    return item | {"spec": item["spec"] | _held_if_mixed(cluster, pods)}


def _job(cluster: Cluster, item: Json, pods: list[Pod]) -> Json:
    phases = [pod.phase for pod in pods]
    active, succeeded, failed = (
        sum(pod.active for pod in pods),
        phases.count("Succeeded"),
        phases.count("Failed"),
    )
    status: Json = {"succeeded": succeeded, "failed": failed}
    if not active:
        verdict = {"type": "Complete"} if succeeded else {"type": "Failed", "reason": "BackoffLimitExceeded"}
        status["conditions"] = [verdict | {"status": "True"}]
    restarts = sum(run.restarts for pod in pods for run in pod.runs or ())
    sizes = {"completions": max(active + succeeded, 1), "parallelism": max(active, 1)}
    spec = item["spec"] | sizes | {"manualSelector": True, "backoffLimit": 6 + failed + restarts}
    return item | {"spec": spec, "status": status}


_MAKERS: dict[str, Callable[[Cluster, Json, list[Pod]], Json]] = {
    "ReplicaSet": _replica_set,
    "StatefulSet": _stateful_set,
    "DaemonSet": _daemon_set,
    "Job": _job,
}


def _count_successes(cluster: Cluster, job: Resource) -> None:
    """A pod that ended just before the export would otherwise be run again."""
    succeeded = sum(pod.phase == "Succeeded" for pod in cluster.pods_of(job.uid))
    if succeeded > job.status.get("succeeded", 0):
        cluster.set_status(job, job.status | {"succeeded": succeeded})


def _deployments_of(cluster: Cluster, replica_sets: list[Resource]) -> list[str]:
    families: dict[tuple[str, str], list[Resource]] = {}
    for each in sorted(replica_sets, key=by_serial):
        suffix = f"-{each.labels.get(rollout.HASH)}"
        if each.owner and each.owner.kind == "Deployment":
            families.setdefault((each.namespace, each.owner.name), []).append(each)
        elif each.origin == "inferred" and not each.owner and each.name.endswith(suffix):
            families.setdefault((each.namespace, each.name.removesuffix(suffix)), []).append(each)
    keys = []
    for (namespace, name), sets in families.items():
        with suppress(ApiError):  # no Deployment could have made these, so they go without
            deployment = cluster.get("Deployment", namespace, name) or _infer_deployment(cluster, name, sets)
            keys.append(deployment.key)
            for each in (cluster.resources[each.key] for each in sets):
                if not find_owner(cluster, each.owner, namespace):
                    cluster.put(replace(each, owner=owner_of(deployment)))
    return keys


def _infer_deployment(cluster: Cluster, name: str, sets: list[Resource]) -> Resource:
    active = [each for each in sets if rollout.wanted(each)]
    latest = (active or sets)[-1]
    template = latest.spec["template"]
    labels = {key: value for key, value in template["metadata"]["labels"].items() if key != rollout.HASH}
    shared = {
        key: value for key, value in labels.items() if all(each.labels.get(key) == value for each in sets)
    }
    spec = {
        "replicas": sum(map(rollout.wanted, sets)),
        "selector": {"matchLabels": shared},
        "template": template | {"metadata": template["metadata"] | {"labels": labels}},
        "revisionHistoryLimit": max(len(sets), 10),
    }
    if active[1:]:  # with no surge, a paused Deployment leaves the sizes of its ReplicaSets alone
        spec |= {"paused": True, "strategy": {"rollingUpdate": {"maxSurge": 0, "maxUnavailable": 1}}}
    metadata = {"name": name, "namespace": latest.namespace, "uid": latest.owner and latest.owner.uid}
    return infer(
        cluster,
        "Deployment",
        {"metadata": metadata, "spec": spec},
        _MID_ROLLOUT if active[1:] else _FROM_PODS,
    )
