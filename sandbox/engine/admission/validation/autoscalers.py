"""HorizontalPodAutoscalers."""

from sandbox.engine.admission.validation.fields import Problems, dns_label, path_segment
from sandbox.engine.admission.validation.resources import check_container_resource_name
from sandbox.engine.admission.workloads import METRIC_SOURCES, MODELLED_METRICS
from sandbox.engine.objects.quantity import Quantity
from sandbox.engine.records import Json


def check_autoscaler(problems: Problems, item: Json, old: Json | None) -> None:
    spec = item["spec"]
    least, most, reference = spec["minReplicas"], spec["maxReplicas"], spec["scaleTargetRef"]
    if least < 1:
        problems.invalid("spec.minReplicas", least, "must be greater than or equal to 1")
    if most < 1:
        problems.invalid("spec.maxReplicas", most, "must be greater than 0")
    if most < least:
        problems.invalid("spec.maxReplicas", most, "must be greater than or equal to `minReplicas`")
    _check_reference(problems, "spec.scaleTargetRef", reference)
    if (
        "/" not in (version := reference.get("apiVersion", ""))
        and reference.get("kind") != "ReplicationController"
    ):
        problems.invalid("spec.scaleTargetRef.apiVersion", version, "apiVersion must specify API group")
    for position, metric in enumerate(spec["metrics"]):
        _check_metric(problems, f"spec.metrics[{position}]", metric)
    if not least and not any(metric.get("type") in ("Object", "External") for metric in spec["metrics"]):
        why = "must specify at least one Object or External metric to support scaling to zero replicas"
        problems.forbidden("spec.metrics", why)
    for direction in ("scaleUp", "scaleDown") if "behavior" in spec else ():
        _check_rules(problems, f"spec.behavior.{direction}", spec["behavior"][direction])


def _check_reference(problems: Problems, path: str, reference: Json) -> None:
    for field in ("kind", "name"):
        if field in reference:
            problems.each(f"{path}.{field}", reference[field], path_segment(reference[field]))
        else:
            problems.required(f"{path}.{field}")


def _check_metric(problems: Problems, path: str, metric: Json) -> None:
    kind = metric.get("type", "")
    if not kind:
        problems.required(f"{path}.type", "must specify a metric source type")
    problems.one_of(f"{path}.type", kind, sorted(METRIC_SOURCES))
    present = {name: field for name, field in METRIC_SOURCES.items() if field in metric}
    for name, field in present.items():
        check = _check_resource_source if name in MODELLED_METRICS else _check_other_source
        check(problems, f"{path}.{field}", name, metric[field])
    if kind in METRIC_SOURCES and kind not in present:
        why = "must populate information for the given metric source"
        problems.required(f"{path}.{METRIC_SOURCES[kind]}", why)
    for name, field in present.items():
        if name != kind and len(present) > 1:
            problems.forbidden(f"{path}.{field}", "must populate the given metric source only")


def _check_resource_source(problems: Problems, path: str, kind: str, source: Json) -> None:
    target = source.get("target", {})
    if "name" not in source:
        problems.required(f"{path}.name", "must specify a resource name")
    elif kind == "ContainerResource":
        check_container_resource_name(problems, f"{path}.name", source["name"])
    if "container" in source:
        problems.each(f"{path}.container", source["container"], dns_label(source["container"]))
    elif kind == "ContainerResource":
        problems.required(f"{path}.container", "must specify a container")
    _check_target(problems, f"{path}.target", target)
    either = "a target raw value {} a target utilization"
    if "averageUtilization" not in target and "averageValue" not in target:
        problems.required(f"{path}.target.averageUtilization", f"must set either {either.format('or')}")
    elif "averageUtilization" in target and "averageValue" in target:
        problems.forbidden(f"{path}.target.averageValue", f"may not set both {either.format('and')}")


def _check_other_source(problems: Problems, path: str, kind: str, source: Json) -> None:
    target = source.get("target", {})
    if kind == "Object":
        _check_reference(problems, f"{path}.describedObject", source.get("describedObject", {}))
    if "name" not in source.get("metric", {}):
        problems.required(f"{path}.metric.name", "must specify a metric name")
    _check_target(problems, f"{path}.target", target)
    if "averageValue" not in target and (kind == "Pods" or "value" not in target):
        why = {
            "Pods": "must specify a positive target averageValue",
            "External": "must set either a target value for metric or a per-pod target",
            "Object": "must set either a target value or averageValue",
        }
        problems.required(f"{path}.target.averageValue", why[kind])


def _check_target(problems: Problems, path: str, target: Json) -> None:
    if not (kind := target.get("type", "")):
        problems.required(f"{path}.type", "must specify a metric target type")
    if kind not in ("Utilization", "Value", "AverageValue"):
        problems.invalid(f"{path}.type", kind, "must be either Utilization, Value, or AverageValue")
    for field in ("value", "averageValue"):
        if field in target and Quantity.parse(target[field]).milli <= 0:
            problems.invalid(f"{path}.{field}", target[field], "must be positive")
    if target.get("averageUtilization", 1) < 1:
        problems.invalid(f"{path}.averageUtilization", target["averageUtilization"], "must be greater than 0")


def _check_rules(problems: Problems, path: str, rules: Json) -> None:
    at, window = f"{path}.stabilizationWindowSeconds", rules.get("stabilizationWindowSeconds", 0)
    if window < 0:
        problems.invalid(at, window, "must be greater than or equal to zero")
    elif window > 3600:
        problems.invalid(at, window, "must be less than or equal to 3600")
    problems.one_of(f"{path}.selectPolicy", rules["selectPolicy"], ("Disabled", "Max", "Min"))
    if not rules["policies"]:
        problems.required(f"{path}.policies", "must specify at least one Policy")
    for position, policy in enumerate(rules["policies"]):
        at = f"{path}.policies[{position}]"
        problems.one_of(f"{at}.type", policy.get("type", ""), ("Percent", "Pods"))
        for field in ("value", "periodSeconds"):
            if policy.get(field, 0) <= 0:
                problems.invalid(f"{at}.{field}", policy.get(field, 0), "must be greater than zero")
        if policy.get("periodSeconds", 0) > 1800:
            problems.invalid(
                f"{at}.periodSeconds", policy["periodSeconds"], "must be less than or equal to 1800"
            )
