"""The `scale` subresource: a view of a workload's replicas."""

from api.kube.tables.layout import selector_text
from sandbox.engine.admission.validation.fields import NEGATIVE, Problems
from sandbox.engine.errors import ApiError, invalid
from sandbox.engine.records import Json

SCALE = {"apiVersion": "autoscaling/v1", "kind": "Scale"}
_SHARED = ("name", "namespace", "uid", "resourceVersion", "creationTimestamp")


def scale_of(workload: Json) -> Json:
    spec = workload["spec"]
    return SCALE | {
        "metadata": {field: workload["metadata"][field] for field in _SHARED},
        "spec": {"replicas": spec["replicas"]} if spec["replicas"] else {},
        "status": {
            "replicas": workload["status"].get("replicas", 0),
            "selector": selector_text(spec["selector"]),
        },
    }


def patch_for(scale: Json) -> Json:
    """What makes the workload agree with a Scale that a client wrote."""
    spec, metadata = scale.get("spec") or {}, scale["metadata"]
    replicas = spec.get("replicas") or 0 if isinstance(spec, dict) else None
    if type(replicas) is not int:
        raise ApiError(400, "spec.replicas of a Scale must be a whole number")
    if replicas < 0:
        problems = Problems()
        problems.invalid("spec.replicas", replicas, NEGATIVE)
        raise invalid("Scale.autoscaling", metadata["name"], problems)
    preconditions = {field: metadata[field] for field in ("uid", "resourceVersion") if metadata.get(field)}
    return {"spec": {"replicas": replicas}} | ({"metadata": preconditions} if preconditions else {})
