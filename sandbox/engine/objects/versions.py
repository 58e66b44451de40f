"""The kinds that are served in two versions, of which one is stored."""

from sandbox.engine.records import Json

EVENTS_API = "events.k8s.io/v1"
EVENT_FIELDS = {
    "regarding": "involvedObject",
    "note": "message",
    "reportingController": "reportingComponent",
    "deprecatedSource": "source",
    "deprecatedFirstTimestamp": "firstTimestamp",
    "deprecatedLastTimestamp": "lastTimestamp",
    "deprecatedCount": "count",
}
"""What events.k8s.io calls a field -> what the core API does."""
_FROM_CORE = {core: name for name, core in EVENT_FIELDS.items()}


def as_served(item: Json, api_version: str) -> Json:
    if item["apiVersion"] == api_version:
        return item
    if api_version == EVENTS_API:
        item = {"eventTime": None} | _renamed(item, _FROM_CORE)
    elif api_version == "autoscaling/v1":
        item = _autoscaler_v1(item)
    return item | {"apiVersion": api_version}


def as_stored(item: Json, api_version: str) -> Json:
    """Of an object or a patch. Autoscalers are converted as they are decoded."""
    if api_version != EVENTS_API:
        return item
    return _renamed(item, EVENT_FIELDS) | {"apiVersion": "v1"}


def _renamed(item: Json, names: dict[str, str]) -> Json:
    return {names.get(field, field): value for field, value in item.items()}


def _autoscaler_v1(item: Json) -> Json:
    spec = {field: item["spec"][field] for field in ("scaleTargetRef", "minReplicas", "maxReplicas")}
    spec |= _cpu_percent(item["spec"]["metrics"], "target", "targetCPUUtilizationPercentage")
    status = {"currentReplicas": 0} | item["status"]
    status |= _cpu_percent(status.pop("currentMetrics", ()), "current", "currentCPUUtilizationPercentage")
    status.pop("conditions", None)
    return item | {"spec": spec, "status": status}


def _cpu_percent(metrics: list[Json] | None, part: str, field: str) -> Json:
    for metric in metrics or ():
        resource = metric.get("resource", {})
        if resource.get("name") == "cpu" and "averageUtilization" in resource.get(part, {}):
            return {field: resource[part]["averageUtilization"]}
    return {}
