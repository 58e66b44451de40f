"""The `status` subresource. What the simulation works out itself, it would at once write back."""

from msgspec.structs import replace

from sandbox.engine.admission.decoding import decode
from sandbox.engine.apiserver import resources
from sandbox.engine.apiserver.lookup import named, rendered
from sandbox.engine.cluster import Cluster
from sandbox.engine.objects.kinds import SIMULATED, Kind
from sandbox.engine.records import Json, Outside, Pod, Resource

_WRITTEN_BACK = "the simulation owns part of this status, and has written that part back"


def write_status(cluster: Cluster, kind: Kind, record: Pod | Resource, old: Json, status: Json) -> list[str]:
    """Returns warnings."""
    if isinstance(record, Pod):
        _write_outside(cluster, record, status)
    elif kind.name == "Node":
        resources.update(cluster, kind, record, _decoded(kind, old) | {"status": dict(status)}, old)
    elif kind.name not in SIMULATED or kind.name == "Service":
        cluster.set_status(record, status)
        return []
    stored = named(cluster, kind, record.namespace, record.name)
    assert stored
    kept = _decoded(kind, rendered(cluster, stored)).get("status", {})
    warnings = [] if _in_any_order(kept) == _in_any_order(status) else [_WRITTEN_BACK]
    gates = {gate["conditionType"] for gate in old["spec"].get("readinessGates", ())}
    if isinstance(stored, Pod) and stored.outside and any(map(stored.outside.condition, gates)):
        warnings.append(
            "readiness gates open by the annotation kubesandbox/conditions, and not by the status"
        )
    return warnings


def _write_outside(cluster: Cluster, pod: Pod, status: Json) -> None:
    simulated = rendered(cluster, replace(pod, outside=None))["status"]
    taken = {"", *(each["type"] for each in simulated.get("conditions", ()))}
    conditions = tuple(each for each in status.get("conditions", ()) if each.get("type", "") not in taken)
    built_in = cluster.shape(pod).scheduler in cluster.pod_index.profiles
    nominated = "" if built_in else status.get("nominatedNodeName", "")
    outside = Outside(conditions, nominated) if conditions or nominated else None
    if outside != pod.outside:
        cluster.put_pod(replace(pod, outside=outside))


def _decoded(kind: Kind, item: Json) -> Json:
    return decode(item, kind.versions[item["apiVersion"]])[0]


def _in_any_order(status: Json) -> Json:
    return status | {"conditions": {each.get("type"): each for each in status.get("conditions", ())}}
