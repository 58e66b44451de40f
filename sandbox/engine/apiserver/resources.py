"""Creating, changing and deleting objects other than pods."""

from msgspec.structs import replace

from sandbox.engine.admission.objects import admit, check_namespace
from sandbox.engine.admission.validation import validate
from sandbox.engine.admission.workloads import prepare
from sandbox.engine.apiserver.definitions import established
from sandbox.engine.apiserver.services import allocate
from sandbox.engine.cluster import Cluster
from sandbox.engine.errors import already_exists, forbidden
from sandbox.engine.identity import generated_name, uid_of
from sandbox.engine.objects.built_in import SYSTEM_PRIORITIES
from sandbox.engine.objects.custom import DEFINITION, Definition
from sandbox.engine.objects.kinds import KINDS, Kind, resource_key
from sandbox.engine.objects.metadata import split_metadata
from sandbox.engine.objects.nodes import register
from sandbox.engine.records import Json, Resource

_ENVELOPE = ("apiVersion", "kind", "metadata", "status")
_LASTING_NAMESPACES = ("default", "kube-system", "kube-public")
FIRST_STATUS: dict[str, Json] = {
    "Namespace": {"phase": "Active"},
    "Service": {"loadBalancer": {}},
    "ReplicaSet": {"replicas": 0},
    "StatefulSet": {"replicas": 0, "availableReplicas": 0},
    "DaemonSet": dict.fromkeys(
        ("currentNumberScheduled", "numberMisscheduled", "desiredNumberScheduled", "numberReady"), 0
    ),
    "HorizontalPodAutoscaler": {"desiredReplicas": 0},
    "PodDisruptionBudget": dict.fromkeys(
        ("currentHealthy", "desiredHealthy", "disruptionsAllowed", "expectedPods"), 0
    ),
}


def create(cluster: Cluster, kind: Kind, item: Json, *, validated: bool = False) -> Resource:
    """Store a decoded object, which this takes over."""
    metadata, entropy = item["metadata"], cluster.random()
    if kind.namespaced:
        check_namespace(cluster, kind, metadata)
    if "name" not in metadata and "generateName" in metadata:
        metadata["name"] = generated_name(metadata["generateName"], entropy)
    uid = uid_of(entropy)
    prepare(kind.name, item, uid, None)
    if not validated:
        validate(kind, item)
    namespace, name = metadata.get("namespace", ""), metadata["name"]
    key = resource_key(kind.name, namespace, name)
    if key in cluster.resources:
        raise already_exists(kind, name)
    _complete(cluster, kind, item, uid, None)
    status = FIRST_STATUS.get(kind.name, {})
    blank = Resource(
        key,
        "",
        kind.name,
        namespace,
        name,
        uid,
        cluster.now,
        cluster.counters.version + 1,
        {},
        status,
        {},
        {},
    )
    return _store(cluster, filled(cluster, blank, item, None))


def update(cluster: Cluster, kind: Kind, resource: Resource, item: Json, old: Json) -> Resource:
    prepare(kind.name, item, resource.uid, old)
    # What was inferred is only a guess, which must not count as immutable.
    validate(kind, item, item if resource.origin == "inferred" else old)
    _complete(cluster, kind, item, resource.uid, old)
    new = filled(cluster, cluster.resources[resource.key], item, old)
    if new == resource:
        return resource
    return _store(cluster, replace(new, generation=resource.generation + (new.body != resource.body)))


def _complete(cluster: Cluster, kind: Kind, item: Json, uid: str, old: Json | None) -> None:
    """What may still refuse comes before admission, which charges quotas."""
    if kind.name == "Service":
        allocate(cluster, item, uid, old)
    elif kind.name == DEFINITION:
        item["status"] = established(item, old["status"] if old else {}, cluster.now)
    admit(cluster, kind, item, old)


def filled(cluster: Cluster, resource: Resource, item: Json, old: Json | None) -> Resource:
    # Status belongs to controllers. A Node's is the exception: it is how users say how big the node is.
    if resource.kind == "Node":
        register(item, old, cluster.now)
    metadata = item["metadata"]
    owner, other_metadata = split_metadata(metadata)
    return replace(
        resource,
        api_version=item["apiVersion"],
        body={field: value for field, value in item.items() if field not in _ENVELOPE},
        status=item["status"] if resource.kind in ("Node", DEFINITION) else resource.status,
        labels=metadata.get("labels", {}),
        annotations=metadata.get("annotations", {}),
        owner=owner,
        other_metadata=other_metadata,
    )


def _store(cluster: Cluster, resource: Resource) -> Resource:
    stored = cluster.put(resource)
    if resource.kind == "ResourceQuota":
        # Admission reads the status, which a real cluster fills in long before the next request arrives.
        cluster.sync(resource.kind, resource.key)
    return stored


def undeletable(resource: Resource) -> str:
    """Why not, for the few objects that a cluster cannot do without."""
    if resource.kind == "PriorityClass" and resource.name in SYSTEM_PRIORITIES:
        return "this is a system priority class and cannot be deleted"
    if resource.kind == "Namespace" and resource.name in _LASTING_NAMESPACES:
        return "this namespace may not be deleted"
    return ""


def delete(cluster: Cluster, resource: Resource) -> None:
    if why := undeletable(resource):
        raise forbidden(KINDS[resource.kind], resource.name, why)
    if resource.kind == DEFINITION:
        for each in cluster.of_kind(Definition.of(resource.spec).kind.name):
            cluster.remove(each)
    if resource.kind != "Namespace":
        cluster.remove(resource)
    elif resource.deleted is None:
        cluster.put(replace(resource, deleted=cluster.now, status={"phase": "Terminating"}))
