"""Binding claims to volumes, as far as that pins pods to nodes.

A claim takes the smallest PersistentVolume that suits it. If none does, storage is taken to be
provisioned for it at once, within reach of every node.
"""

from sandbox.engine.cluster import Cluster, Controller
from sandbox.engine.objects.placement import NodeRule
from sandbox.engine.objects.quantity import Quantity
from sandbox.engine.objects.selectors import Selector
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Json, Resource

CLAIM, VOLUME = "PersistentVolumeClaim", "PersistentVolume"
_DEFAULT_CLASS = "storageclass.kubernetes.io/is-default-class"


def claim_names(shape: PodShape) -> list[str]:
    sources = [
        volume["persistentVolumeClaim"]
        for volume in shape.spec.get("volumes", ())
        if "persistentVolumeClaim" in volume
    ]
    return list(dict.fromkeys(source.get("claimName", "") for source in sources))


def is_bound(claim: Resource) -> bool:
    return claim.status.get("phase") == "Bound"


def reach(volume: Resource) -> NodeRule | None:
    return NodeRule.of(None, volume.spec.get("nodeAffinity", {}).get("required"))


def _size(amounts: Json) -> int:
    return Quantity.parse(amounts.get("storage", "0")).value


def _class_name(cluster: Cluster, claim: Resource) -> str:
    defaults = [
        each.name
        for each in cluster.of_kind("StorageClass")
        if each.annotations.get(_DEFAULT_CLASS) == "true"
    ]
    name: str = claim.spec.get("storageClassName", defaults[-1] if defaults else "")
    return name


def _kept_for(volume: Resource, claim: Resource) -> bool:
    holder = volume.spec.get("claimRef", {})
    same_name = (holder.get("namespace"), holder.get("name")) == (claim.namespace, claim.name)
    return same_name and holder.get("uid", claim.uid) == claim.uid


def suitable_volumes(cluster: Cluster, claim: Resource) -> list[Resource]:
    """The unclaimed volumes that would do, best first."""
    wanted, volumes = claim.spec, cluster.of_kind(VOLUME)
    if "volumeName" in wanted:
        return [
            each
            for each in volumes
            if each.name == wanted["volumeName"] and ("claimRef" not in each.spec or _kept_for(each, claim))
        ]
    selector, class_name = Selector.of(wanted.get("selector", {})), _class_name(cluster, claim)
    big_enough = [
        each
        for each in volumes
        if _size(each.spec.get("capacity", {})) >= _size(wanted.get("resources", {}).get("requests", {}))
        and set(each.spec.get("accessModes", ())) >= set(wanted.get("accessModes", ()))
        and each.spec.get("volumeMode", "Filesystem") == wanted["volumeMode"]
    ]
    free = [
        e
        for e in big_enough
        if "claimRef" not in e.spec
        and e.spec.get("storageClassName", "") == class_name
        and selector.matches(e.labels)
    ]
    return [each for each in big_enough if _kept_for(each, claim)] or sorted(
        free, key=lambda each: _size(each.spec.get("capacity", {}))
    )


def _waits_for_pod(cluster: Cluster, claim: Resource, volumes: list[Resource]) -> bool:
    """With WaitForFirstConsumer, which of the existing volumes it gets depends on where its pod goes."""
    storage_class = cluster.get("StorageClass", "", _class_name(cluster, claim))
    if not storage_class or "volumeName" in claim.spec or (volumes and _kept_for(volumes[0], claim)):
        return False
    cannot_provision = storage_class.body.get("provisioner") == "kubernetes.io/no-provisioner"
    return storage_class.body.get("volumeBindingMode") == "WaitForFirstConsumer" and (
        cannot_provision or bool(volumes)
    )


def can_provision(cluster: Cluster, claim: Resource) -> bool:
    return not _waits_for_pod(cluster, claim, [])


def sync_claim(cluster: Cluster, key: str) -> None:
    claim = cluster.resources.get(key)
    if not claim or (is_bound(claim) and "volumeName" not in claim.spec):
        return
    volumes = suitable_volumes(cluster, claim)
    if _waits_for_pod(cluster, claim, volumes):
        cluster.set_status(claim, {"phase": "Pending"})
    elif volumes or not is_bound(claim):
        _bind(cluster, claim, volumes[0] if volumes else None)


def bind_on(cluster: Cluster, shape: PodShape, node: str) -> None:
    """Give the claims that waited for this pod the volumes on its node."""
    labels = cluster.nodes.by_name[node].labels
    for name in claim_names(shape):
        if (claim := cluster.get(CLAIM, shape.namespace, name)) and not is_bound(claim):
            near = (
                each
                for each in suitable_volumes(cluster, claim)
                if not (rule := reach(each)) or rule.matches(node, labels)
            )
            _bind(cluster, claim, next(near, None))


def _bind(cluster: Cluster, claim: Resource, volume: Resource | None) -> None:
    spec, source = claim.spec, volume.spec if volume else claim.spec
    capacity = source.get("capacity") or spec.get("resources", {}).get("requests", {})
    status = {"phase": "Bound", "accessModes": source.get("accessModes", []), "capacity": capacity}
    if volume:
        spec = spec | {"volumeName": volume.name}
        holder = {
            "apiVersion": "v1",
            "kind": CLAIM,
            "namespace": claim.namespace,
            "name": claim.name,
            "uid": claim.uid,
        }
        if volume.spec.get("claimRef") != holder:
            cluster.set_spec(volume, volume.spec | {"claimRef": holder}, status={"phase": "Bound"})
    if (spec, status) != (claim.spec, claim.status):
        cluster.set_spec(claim, spec, status=status)


def _sync_volume(cluster: Cluster, key: str) -> None:
    volume = cluster.resources.get(key)
    if not volume:
        return
    holder = volume.spec.get("claimRef", {})
    claim = cluster.get(CLAIM, holder.get("namespace", ""), holder.get("name", ""))
    if "uid" not in holder:
        cluster.set_status(volume, {"phase": "Available"})
        for each in cluster.of_kind(CLAIM):
            if not is_bound(each) or each.spec.get("volumeName") == volume.name:
                cluster.wake(CLAIM, each.key)
    elif not claim or claim.uid != holder["uid"]:
        if volume.spec.get("persistentVolumeReclaimPolicy") == "Delete":
            cluster.remove(volume)
        else:
            cluster.set_status(volume, {"phase": "Released"})


def _on_claim(cluster: Cluster, old: Resource | None, new: Resource | None) -> None:
    if old and not new and "volumeName" in old.spec:
        cluster.wake(VOLUME, f"{VOLUME}//{old.spec['volumeName']}")


CLAIMS = Controller(CLAIM, sync_claim)
VOLUMES = Controller(VOLUME, _sync_volume, on=((CLAIM, _on_claim),))
