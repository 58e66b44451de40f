"""The PersistentVolumeClaims of a StatefulSet's pods. Who owns a claim decides when it is deleted."""

from msgspec.structs import replace

from sandbox.engine.apiserver import resources
from sandbox.engine.cluster import Cluster
from sandbox.engine.errors import ApiError
from sandbox.engine.events.sets import ClaimCreated, ClaimRefused
from sandbox.engine.objects.kinds import KINDS
from sandbox.engine.objects.metadata import owner_of
from sandbox.engine.records import Json, Owner, Pod, Resource

_CLAIM = KINDS["PersistentVolumeClaim"]


def _templates(owner: Resource, pod_name: str) -> dict[str, Json]:
    """By the name of the claim."""
    templates = owner.spec.get("volumeClaimTemplates", ())
    return {f"{each['metadata'].get('name', '')}-{pod_name}": each for each in templates}


def volumes(owner: Resource, template: Json, pod_name: str) -> Json:
    """The pod's `volumes`, if it has claims. They replace the template's volumes of the same names."""
    claimed = [
        {"name": each["metadata"].get("name", ""), "persistentVolumeClaim": {"claimName": claim}}
        for claim, each in _templates(owner, pod_name).items()
    ]
    taken = {each["name"] for each in claimed}
    others = [each for each in template["spec"].get("volumes", ()) if each["name"] not in taken]
    return {"volumes": claimed + others} if claimed else {}


def create_missing(cluster: Cluster, owner: Resource, pod_name: str) -> None:
    """Tries each, and raises the first ApiError."""
    failures = []
    for name, template in _templates(owner, pod_name).items():
        claim = cluster.get(_CLAIM.name, owner.namespace, name)
        if claim and claim.owner and claim.owner.kind == "Pod" and claim.owner.name == pod_name:
            pod = cluster.pods.get(f"{owner.namespace}/{pod_name}")
            if not pod or pod.uid != claim.owner.uid:
                resources.delete(cluster, claim)  # left by a pod that was scaled away, and due for collection
        if cluster.get(_CLAIM.name, owner.namespace, name):
            continue
        labels = template["metadata"].get("labels", {}) | owner.spec["selector"].get("matchLabels", {})
        metadata = template["metadata"] | {"name": name, "namespace": owner.namespace, "labels": labels}
        try:
            item = {"apiVersion": "v1", "metadata": metadata, "spec": dict(template["spec"])}
            resources.create(cluster, _CLAIM, item)
        except ApiError as error:
            cluster.emit(owner, ClaimRefused(name, pod_name, error.denial))
            failures.append(
                ApiError(error.denial.code, f"failed to create PVC {name}: {error}", error.denial)
            )
        else:
            cluster.emit(owner, ClaimCreated(name, pod_name))
    if failures:
        raise failures[0]


def follow_policy(cluster: Cluster, owner: Resource, pod: Pod, *, scaled_away: bool) -> None:
    policy, heir = owner.spec["persistentVolumeClaimRetentionPolicy"], None
    if scaled_away and policy["whenScaled"] == "Delete":
        heir = Owner("v1", "Pod", pod.name, pod.uid)
    elif policy["whenDeleted"] == "Delete":
        heir = owner_of(owner)
    for name in _templates(owner, pod.name):
        claim = cluster.get(_CLAIM.name, owner.namespace, name)
        if claim and claim.owner != heir and (not claim.owner or claim.owner.name in (owner.name, pod.name)):
            cluster.put(replace(claim, owner=heir))
