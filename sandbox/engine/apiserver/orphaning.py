"""Deleting an owner without what it owns."""

from msgspec.structs import replace

from sandbox.engine.apiserver.pods import rewrite
from sandbox.engine.cluster import Cluster
from sandbox.engine.indexes.resources import oldest_first
from sandbox.engine.objects.metadata import shared_metadata


def release_dependents(cluster: Cluster, owner_uid: str) -> None:
    for dependent in oldest_first(cluster.index.by_owner.get(owner_uid, {}).values()):
        cluster.put(replace(dependent, owner=None))
    for pod in cluster.pods_of(owner_uid):
        template = cluster.shape(pod).template
        rewrite(cluster, pod, shared_metadata(replace(template, owner=None)), template.spec)
