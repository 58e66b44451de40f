"""Quotas, limit ranges, priority classes and disruption budgets."""

from sandbox.engine.admission.validation.fields import (
    Problems,
    as_go,
    check_count_or_percent,
    check_selector,
    qualified_name,
)
from sandbox.engine.admission.validation.resources import (
    QUOTA_RESOURCES,
    check_amount,
    check_container_resource_name,
    check_resource_name,
    is_huge_pages,
)
from sandbox.engine.objects.built_in import SYSTEM_PRIORITIES
from sandbox.engine.objects.quantity import amounts
from sandbox.engine.objects.resources import COMPUTE, is_extended
from sandbox.engine.records import Json

_POD_ITEMS = {"pods", *(prefix + name for prefix in ("", "requests.", "limits.") for name in COMPUTE)}
_ITEMS_OF_SCOPE = {
    "BestEffort": {"pods"},
    "VolumeAttributesClass": {"persistentvolumeclaims", "requests.storage"},
    **dict.fromkeys(
        ("NotBestEffort", "Terminating", "NotTerminating", "PriorityClass", "CrossNamespacePodAffinity"),
        _POD_ITEMS,
    ),
}


def check_quota(problems: Problems, item: Json, old: Json | None) -> None:
    spec = item["spec"]
    hard = spec.get("hard", {})
    for name, text in hard.items():
        path = f"spec.hard[{name}]"
        check_resource_name(problems, path, name)
        if "/" not in name and name not in QUOTA_RESOURCES and not is_huge_pages(name):
            problems.invalid(path, name, "must be a standard resource for quota")
        check_amount(problems, path, name, text)
    scopes = spec.get("scopes", [])
    _check_scopes(problems, "spec.scopes", scopes, scopes, hard)
    if "scopeSelector" in spec:
        _check_scope_selector(problems, spec, hard)
    if old and set(scopes) != set(old["spec"].get("scopes", ())):
        problems.invalid("spec.scopes", scopes or None, "field is immutable")


def _check_scopes(problems: Problems, path: str, shown: object, scopes: list[str], hard: Json) -> None:
    for scope in scopes:
        if scope not in _ITEMS_OF_SCOPE:
            field, value = (path, shown) if shown is scopes else (f"{path}.scopeName", scope)
            problems.invalid(field, value, "unsupported scope")
        elif any(name in QUOTA_RESOURCES and name not in _ITEMS_OF_SCOPE[scope] for name in hard):
            problems.invalid(path, shown, "unsupported scope applied to resource")
    if any({scope, f"Not{scope}"} <= set(scopes) for scope in ("BestEffort", "Terminating")):
        problems.invalid(path, shown, "conflicting scopes")


def _check_scope_selector(problems: Problems, spec: Json, hard: Json) -> None:
    path, expressions = (
        "spec.scopeSelector.matchExpressions",
        spec["scopeSelector"].get("matchExpressions", []),
    )
    _check_scopes(
        problems, path, spec["scopeSelector"], [each.get("scopeName", "") for each in expressions], hard
    )
    for expression in expressions:
        operator = expression.get("operator", "")
        if (
            expression.get("scopeName") not in ("PriorityClass", "VolumeAttributesClass")
            and operator != "Exists"
        ):
            why = (
                "must be 'Exists' when scope is any of ResourceQuotaScopeTerminating, "
                "ResourceQuotaScopeNotTerminating, ResourceQuotaScopeBestEffort, "
                "ResourceQuotaScopeNotBestEffort or ResourceQuotaScopeCrossNamespacePodAffinity"
            )
            problems.invalid(f"{path}.operator", operator, why)
        if operator not in ("In", "NotIn", "Exists", "DoesNotExist"):
            problems.invalid(f"{path}.operator", operator, "not a valid selector operator")
        elif operator.endswith("In") and "values" not in expression:
            why = "must be at least one value when `operator` is 'In' or 'NotIn' for scope selector"
            problems.required(f"{path}.values", why)
        elif not operator.endswith("In") and "values" in expression:
            why = "must be no value when `operator` is 'Exist' or 'DoesNotExist' for scope selector"
            problems.invalid(f"{path}.values", expression["values"], why)


# (the smaller field, the larger one, the field that is blamed, the field whose value is shown)
_ORDER = (
    ("min", "max", "min", "min"),
    ("min", "defaultRequest", "defaultRequest", "defaultRequest"),
    ("defaultRequest", "max", "defaultRequest", "defaultRequest"),
    ("defaultRequest", "default", "defaultRequest", "defaultRequest"),
    ("min", "default", "default", "min"),
    ("default", "max", "default", "max"),
)
_BOUNDS = ("max", "min", "default", "defaultRequest", "maxLimitRequestRatio")


def check_limit_range(problems: Problems, item: Json, old: Json | None) -> None:
    seen = set()
    for position, limit in enumerate(item["spec"].get("limits", ())):
        path, kind = f"spec.limits[{position}]", limit.get("type", "")
        if reasons := qualified_name(kind):
            problems.each(f"{path}.type", kind, reasons)
        elif "/" not in kind and kind not in ("Pod", "Container", "PersistentVolumeClaim"):
            problems.invalid(f"{path}.type", kind, "must be a standard limit type or fully qualified")
        if kind in seen:
            problems.duplicate(f"{path}.type", kind)
        seen.add(kind)
        bounds = {field: amounts(limit.get(field)) for field in _BOUNDS}
        for field, values in bounds.items():
            if kind == "Pod" and field.startswith("default") and values:
                problems.forbidden(f"{path}.{field}", "may not be specified when `type` is 'Pod'")
                values.clear()
            check = check_container_resource_name if kind in ("Pod", "Container") else check_resource_name
            for name in values:
                check(problems, f"{path}.{field}[{name}]", name)
        if kind == "PersistentVolumeClaim" and "storage" not in bounds["min"] | bounds["max"]:
            problems.required(
                f"{path}.limits",
                "either minimum or maximum storage value is required, but neither was provided",
            )
        for name in sorted({name for values in bounds.values() for name in values}):
            of = {field: values[name] for field, values in bounds.items() if name in values}
            for low, high, blamed, shown in _ORDER:
                if low in of and high in of and of[low].milli > of[high].milli:
                    larger = "default limit" if (low, high) == ("defaultRequest", "default") else high
                    why = f"{low} value {of[low]} is greater than {larger} value {of[high]}"
                    problems.invalid(
                        f"{path}.{blamed}[{name}]", str(of[shown]), why.replace("Request", " request")
                    )
            if ratio := of.get("maxLimitRequestRatio"):
                at = f"{path}.maxLimitRequestRatio[{name}]"
                if ratio.milli < 1000:
                    problems.invalid(at, str(ratio), f"ratio {ratio} is less than 1")
                if "min" in of and "max" in of and ratio.milli * of["min"].milli > 1000 * of["max"].milli > 0:
                    widest = of["max"].milli / of["min"].milli
                    problems.invalid(at, str(ratio), f"ratio {ratio} is greater than max/min = {widest:f}")
            default, request = of.get("default"), of.get("defaultRequest")
            if (
                default
                and request
                and default.milli != request.milli
                and (is_extended(name) or is_huge_pages(name))
            ):
                why = f"default value {default} must equal to defaultRequest value {request} in {name}"
                problems.invalid(f"{path}.defaultRequest[{name}]", str(request), why)


def check_priority_class(problems: Problems, item: Json, old: Json | None) -> None:
    name, value = item["metadata"]["name"], item["value"]
    if old:
        if value != old["value"]:
            problems.forbidden("value", "may not be changed in an update.")
        problems.immutable("preemptionPolicy", item["preemptionPolicy"], old["preemptionPolicy"])
        return
    if name.startswith("system-"):
        if name not in SYSTEM_PRIORITIES:
            why = "priority class names with 'system-' prefix are reserved for system use only."
            problems.forbidden("metadata.name", f"{why} error: {name} is not a known system priority class")
    elif value > 1_000_000_000:
        problems.forbidden("value", "maximum allowed value of a user defined priority is 1000000000")
    problems.one_of("preemptionPolicy", item["preemptionPolicy"], ("PreemptLowerPriority", "Never"))


def check_budget(problems: Problems, item: Json, old: Json | None) -> None:
    spec = item["spec"]
    if "minAvailable" in spec and "maxUnavailable" in spec:
        shown = as_go(spec, "minAvailable", "selector", "maxUnavailable", "unhealthyPodEvictionPolicy")
        problems.invalid("spec", shown, "minAvailable and maxUnavailable cannot be both set")
    for field in ("minAvailable", "maxUnavailable"):
        check_count_or_percent(problems, f"spec.{field}", spec.get(field, 0), at_most_all=True)
    check_selector(problems, "spec.selector", spec.get("selector"))
    policy = spec.get("unhealthyPodEvictionPolicy", "AlwaysAllow")
    problems.one_of("spec.unhealthyPodEvictionPolicy", policy, ("AlwaysAllow", "IfHealthyBudget"))
