"""The classes, claims and quota usage that an export's pods imply, without which new pods would differ."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from sandbox.engine.cluster import Cluster
from sandbox.engine.controllers import resource_quota
from sandbox.engine.controllers.resource_quota import Unseen
from sandbox.engine.controllers.volumes import CLAIM, VOLUME, claim_names
from sandbox.engine.errors import ApiError
from sandbox.engine.events.importing import Inferred
from sandbox.engine.importing.loading import infer
from sandbox.engine.objects.quantity import amounts, spelled
from sandbox.engine.records import Json, Pod, Resource

_FROM_PODS = "not in the export; made from the pods that name it"
_ANYWHERE = "not in the export; taken to be bound, and within reach of every node"


def _infer_missing(cluster: Cluster, kind: str, metadata: Json, body: Json, what: str) -> None:
    if metadata["name"] and not cluster.get(kind, metadata.get("namespace", ""), metadata["name"]):
        with suppress(ApiError):  # nothing can have that name or value
            infer(cluster, kind, {"metadata": metadata, **body}, what)


def infer_classes(cluster: Cluster, pods: Iterable[Pod]) -> None:
    for template in dict.fromkeys(pod.template for pod in pods):
        spec = cluster.groups[template].shape.spec
        if name := spec.get("priorityClassName"):
            body = {"value": spec.get("priority", 0), "preemptionPolicy": spec.get("preemptionPolicy")}
            _infer_missing(cluster, "PriorityClass", {"name": name}, body, _FROM_PODS)
        if name := spec.get("runtimeClassName"):
            body = {"handler": "unknown", "overhead": {"podFixed": spec.get("overhead")}}
            _infer_missing(cluster, "RuntimeClass", {"name": name}, body, _FROM_PODS)


def infer_claims(cluster: Cluster, pods: Iterable[Pod], others: Sequence[Resource]) -> None:
    for metadata, spec in _claims_implied(cluster, pods, others):
        body = {"spec": {"accessModes": ["ReadWriteOnce"], **spec}, "status": {"phase": "Bound"}}
        _infer_missing(cluster, CLAIM, metadata, body, "" if spec else _ANYWHERE)


def _claims_implied(
    cluster: Cluster, pods: Iterable[Pod], others: Sequence[Resource]
) -> Iterator[tuple[Json, Json]]:
    for volume in (each for each in others if each.kind == VOLUME and each.status.get("phase") == "Bound"):
        holder = volume.spec.get("claimRef", {})
        yield (
            {field: holder.get(field, "") for field in ("namespace", "name", "uid")},
            {"volumeName": volume.name},
        )
    # Where the export holds claims, one that a waiting pod lacks is really missing.
    has_claims = any(each.kind == CLAIM for each in others)
    for pod in pods:
        if not pod.finished and (pod.node or not has_claims):
            for name in claim_names(cluster.shape(pod)):
                yield {"namespace": pod.namespace, "name": name}, {}


def balance_quotas(cluster: Cluster) -> None:
    """What a quota counted beyond the export, such as Secrets that it does not hold, stays counted."""
    for quota in (each for each in cluster.of_kind("ResourceQuota") if each.origin):
        earlier = cluster.recall(Unseen, quota.key)
        cluster.forget(Unseen, quota.key)
        resource_quota.sync(cluster, quota.key)
        reported, seen = (
            amounts(quota.status.get("used")),
            amounts(cluster.resources[quota.key].status.get("used")),
        )
        unseen = {
            item: reported[item].plus(value, -1)
            for item, value in seen.items()
            if item in reported and reported[item].milli > value.milli
        }
        if unseen:
            cluster.remember(quota.key, memo := Unseen(spelled(unseen)))
            resource_quota.sync(cluster, quota.key)
            if memo != earlier:
                more = ", ".join(f"{item}={value}" for item, value in unseen.items())
                cluster.emit(quota, Inferred(f"it counts {more} for objects that are not in the export"))
