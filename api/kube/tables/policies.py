"""Quotas, budgets, autoscalers and the classes that pods name."""

from api.kube.tables.ages import Clock
from api.kube.tables.layout import (
    AGE,
    NAME,
    NONE,
    UNKNOWN,
    Cells,
    Layout,
    age,
    columns,
    integers,
    name,
    parts,
)
from sandbox.engine.admission.workloads import METRIC_SOURCES
from sandbox.engine.records import Json

_METRICS_SHOWN = 2


def _quota(item: Json, clock: Clock) -> Cells:
    _, status = parts(item)
    requests: list[str] = []
    limits: list[str] = []
    for resource, hard in sorted(status.get("hard", {}).items()):
        side = limits if resource.startswith("limits.") else requests
        side.append(f"{resource}: {status.get('used', {}).get(resource, '0')}/{hard}")
    return [name(item), ", ".join(requests), ", ".join(limits), age(item, clock)]


def _budget(item: Json, clock: Clock) -> Cells:
    spec, status = parts(item)
    bounds = [str(spec.get(field, "N/A")) for field in ("minAvailable", "maxUnavailable")]
    return [name(item), *bounds, status.get("disruptionsAllowed", 0), age(item, clock)]


def _autoscaler(item: Json, clock: Clock) -> Cells:
    spec, status = parts(item)
    return [
        name(item),
        "{kind}/{name}".format_map(spec["scaleTargetRef"]),
        _targets(spec.get("metrics", []), status.get("currentMetrics") or []),
        str(spec.get("minReplicas", "<unset>")),
        spec["maxReplicas"],
        status.get("currentReplicas", 0),
        age(item, clock),
    ]


def _targets(metrics: list[Json], readings: list[Json]) -> str:
    shown = [
        _target(metric, readings[position] if position < len(readings) else {})
        for position, metric in enumerate(metrics[:_METRICS_SHOWN])
    ]
    more = len(metrics) - len(shown)
    return (", ".join(shown) or NONE) + (f" + {more} more..." if more else "")


def _target(metric: Json, reading: Json) -> str:
    """`cpu: 35%/50%`"""
    source = METRIC_SOURCES[metric["type"]]
    target, current = metric[source]["target"], reading.get(source, {}).get("current", {})
    resource = f"{metric[source]['name']}: " if "name" in metric[source] else ""
    if "averageValue" in target:
        note = " (avg)" if source in ("external", "object") else ""
        return f"{resource}{current.get('averageValue', UNKNOWN)}/{target['averageValue']}{note}"
    if not resource:
        return f"{current.get('value', UNKNOWN)}/{target.get('value')}"
    return f"{resource}{_percent(current, UNKNOWN)}/{_percent(target, '<auto>')}"


def _percent(value: Json, otherwise: str) -> str:
    return f"{value['averageUtilization']}%" if "averageUtilization" in value else otherwise


def _priority_class(item: Json, clock: Clock) -> Cells:
    policy = item.get("preemptionPolicy", "")
    return [name(item), item.get("value", 0), item.get("globalDefault", False), age(item, clock), policy]


def _runtime_class(item: Json, clock: Clock) -> Cells:
    return [name(item), item.get("handler", ""), age(item, clock)]


LAYOUTS = {
    "ResourceQuota": Layout([NAME, *columns("Request", "Limit"), AGE], _quota),
    "PodDisruptionBudget": Layout(
        [NAME, *columns("Min Available", "Max Unavailable"), *integers("Allowed Disruptions"), AGE], _budget
    ),
    "HorizontalPodAutoscaler": Layout(
        [NAME, *columns("Reference", "Targets", "MinPods", "MaxPods", "Replicas"), AGE],
        _autoscaler,
    ),
    "PriorityClass": Layout(
        [
            NAME,
            *integers("Value"),
            *columns("Global-Default", type="boolean"),
            AGE,
            *columns("PreemptionPolicy"),
        ],
        _priority_class,
    ),
    "RuntimeClass": Layout([NAME, *columns("Handler"), AGE], _runtime_class),
}
