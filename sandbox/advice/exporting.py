"""A cluster as the manifests that would make it again."""

from sandbox.advice import manifests
from sandbox.engine.cluster import Cluster, by_serial
from sandbox.engine.objects.built_in import BUILT_IN
from sandbox.engine.objects.kinds import SINGLETONS, WORKLOADS
from sandbox.engine.records import Json, Resource

_MADE_BY_THE_CLUSTER = ("Event", "ControllerRevision")
_FIRST = ("CustomResourceDefinition", "Namespace", *SINGLETONS, "Node")


def as_manifests(cluster: Cluster) -> list[Json]:
    """In an order in which they can be applied. What a controller made is left to it."""
    own = [
        each
        for each in cluster.resources.values()
        if each.kind not in _MADE_BY_THE_CLUSTER
        and not (each.owner and each.owner.kind in WORKLOADS)
        and (
            each.key not in BUILT_IN
            or (each.kind == "Namespace" and (each.annotations or len(each.labels) > 1))
        )
    ]
    own.sort(key=lambda each: (each.kind not in _FIRST, each.kind in WORKLOADS, each.serial))
    bare = [
        pod
        for pod in sorted(cluster.pods.values(), key=by_serial)
        if pod.active and not ((owner := cluster.shape(pod).owner) and owner.kind in (*WORKLOADS, "Node"))
    ]
    return [*map(_manifest, own), *(manifests.concise(manifests.of_pod(cluster, pod)) for pod in bare)]


def _manifest(resource: Resource) -> Json:
    item = manifests.of_resource(resource)
    if resource.kind == "Service" and resource.spec.get("clusterIP") != "None":
        item["spec"] = manifests.without(resource.spec, "clusterIP", "clusterIPs")
    elif resource.kind == "PersistentVolume" and "claimRef" in resource.spec:
        holder = manifests.without(resource.spec["claimRef"], "uid", "resourceVersion")
        item["spec"] = resource.spec | {"claimRef": holder}
    return manifests.concise(item) if resource.kind in WORKLOADS else item
