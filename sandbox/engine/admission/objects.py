"""Admission for everything but pods."""

from sandbox.engine.admission.capacity import check_room_for
from sandbox.engine.admission.limit_range import claim_breaches
from sandbox.engine.admission.quota import charge_object
from sandbox.engine.cluster import Cluster
from sandbox.engine.errors import aggregate, forbidden, not_found
from sandbox.engine.objects.kinds import KINDS, Kind
from sandbox.engine.records import Json


def check_namespace(cluster: Cluster, kind: Kind, metadata: Json) -> None:
    name = metadata["namespace"]
    namespace = cluster.get("Namespace", "", name)
    if not namespace:
        raise not_found(KINDS["Namespace"], name)
    if namespace.deleted is not None:
        why = f"unable to create new content in namespace {name} because it is being terminated"
        raise forbidden(kind, metadata.get("name") or metadata.get("generateName", ""), why)


def admit(cluster: Cluster, kind: Kind, item: Json, old: Json | None) -> None:
    name = item["metadata"]["name"]
    if not old:
        check_room_for(cluster, kind, name)
    if kind.name == "PriorityClass" and item.get("globalDefault"):
        for other in cluster.of_kind("PriorityClass"):
            if other.name != name and other.body.get("globalDefault"):
                why = f"PriorityClass {other.name} is already marked as default. Only one default can exist"
                raise forbidden(kind, name, why)
    if kind.name == "PersistentVolumeClaim":
        for limit_range in cluster.of_kind("LimitRange", item["metadata"]["namespace"]):
            if breaches := list(claim_breaches(limit_range, item["spec"])):
                raise forbidden(kind, name, aggregate(breaches))
    if kind.namespaced:
        charge_object(cluster, kind, item, old)
