from sandbox.engine.objects.durations import timestamp
from sandbox.engine.objects.kinds import WORKLOADS
from sandbox.engine.objects.metadata import shared_metadata
from sandbox.engine.records import Json, Resource

_COUNT_GENERATIONS = (*WORKLOADS, "PodDisruptionBudget", "PriorityClass")


def render_resource(resource: Resource) -> Json:
    metadata: Json = {"name": resource.name, **shared_metadata(resource)}
    metadata |= {
        "uid": resource.uid,
        "resourceVersion": str(resource.version),
        "creationTimestamp": timestamp(resource.created),
    }
    if resource.kind in _COUNT_GENERATIONS:
        metadata["generation"] = resource.generation
    if resource.deleted is not None:
        metadata["deletionTimestamp"] = timestamp(resource.deleted)
    item = {
        "apiVersion": resource.api_version,
        "kind": resource.kind.partition(".")[0],
        "metadata": metadata,
        **resource.body,
    }
    return item | {"status": resource.status} if resource.status or resource.kind in WORKLOADS else item
