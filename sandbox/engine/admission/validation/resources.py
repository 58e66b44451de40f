"""Requests and limits."""

from sandbox.engine.admission.validation.fields import NEGATIVE, Problems, qualified_name
from sandbox.engine.objects.quantity import Quantity
from sandbox.engine.objects.resources import COMPUTE, container_total, is_extended, stated
from sandbox.engine.records import Json

CONTAINER_RESOURCES = (*COMPUTE, "ephemeral-storage")
COUNTED = (
    "pods", "resourcequotas", "services", "replicationcontrollers", "secrets", "configmaps",
    "persistentvolumeclaims", "services.nodeports", "services.loadbalancers",
)  # fmt: skip
QUOTA_RESOURCES = {
    *COUNTED,
    "requests.storage",
    *(prefix + name for prefix in ("", "requests.", "limits.") for name in CONTAINER_RESOURCES),
}


def is_huge_pages(name: str) -> bool:
    return name.removeprefix("requests.").startswith("hugepages-")


def check_resource_name(problems: Problems, path: str, name: str) -> None:
    if reasons := qualified_name(name):
        problems.each(path, name, reasons)
    elif "/" not in name and name not in QUOTA_RESOURCES and name != "storage" and not is_huge_pages(name):
        problems.invalid(path, name, "must be a standard resource type or fully qualified")


def check_container_resource_name(problems: Problems, path: str, name: str) -> None:
    if name in CONTAINER_RESOURCES:
        return
    check_resource_name(problems, path, name)
    if "/" not in name:
        if not name.startswith("hugepages-"):
            problems.invalid(path, name, "must be a standard resource for containers")
    elif "kubernetes.io/" not in name and not is_extended(name):
        problems.invalid(path, name, "doesn't follow extended resource name standard")


def check_amount(problems: Problems, path: str, name: str, text: str) -> None:
    milli = Quantity.parse(text).milli
    if milli < 0:
        problems.invalid(path, text, NEGATIVE)
    if milli % 1000 and (name in COUNTED or is_extended(name)):
        problems.invalid(path, text, "must be an integer")


def check_requirements(problems: Problems, path: str, resources: Json) -> None:
    limits, requests = resources.get("limits", {}), resources.get("requests", {})
    for side, values in (("limits", limits), ("requests", requests)):
        for name, text in values.items():
            check_container_resource_name(problems, f"{path}.{side}[{name}]", name)
            check_amount(problems, f"{path}.{side}[{name}]", name, text)
            if name.startswith("hugepages-") and not _whole_pages(name, text):
                problems.invalid(
                    f"{path}.{side}[{name}]", text, f"{text} is not positive integer multiple of {name}"
                )
            if side == "requests":
                _check_against_limit(problems, path, name, text, limits.get(name))
    names = limits.keys() | requests.keys()
    if names.isdisjoint(COMPUTE) and any(map(is_huge_pages, names)):
        problems.forbidden(path, "HugePages require cpu or memory")


def _whole_pages(name: str, text: str) -> bool:
    try:
        size = Quantity.parse(name.removeprefix("hugepages-")).milli
    except ValueError:
        return False
    return size > 0 and not Quantity.parse(text).milli % size


def _check_against_limit(problems: Problems, path: str, name: str, request: str, limit: str | None) -> None:
    exact = name not in CONTAINER_RESOURCES and (is_extended(name) or is_huge_pages(name))
    if limit is None:
        if exact:
            problems.required(f"{path}.limits", "Limit must be set for non overcommitable resources")
        return
    excess = Quantity.parse(request).milli - Quantity.parse(limit).milli
    if exact and excess:
        problems.invalid(f"{path}.requests", request, f"must be equal to {name} limit of {limit}")
    elif excess > 0:
        problems.invalid(
            f"{path}.requests", request, f"must be less than or equal to {name} limit of {limit}"
        )


def check_pod_level(problems: Problems, path: str, spec: Json) -> None:
    for side in ("limits", "requests"):
        for name in spec["resources"].get(side, ()):
            if not is_huge_pages(name):
                problems.one_of(f"{path}.{side}[{name}]", name, ("cpu", "hugepages-", "memory"))
    check_requirements(problems, path, spec["resources"])
    requests, limits = stated(spec, "requests"), stated(spec, "limits")
    for name, summed in container_total(spec, "requests").items():
        if name in requests and summed.milli > requests[name].milli:
            why = f"must be greater than or equal to aggregate container requests of {summed}"
            problems.invalid(f"{path}.requests[{name}]", str(requests[name]), why)
    for position, container in enumerate(spec.get("containers", ())):
        for name, limit in stated(container, "limits").items():
            if name in limits and limit.milli > limits[name].milli:
                why = f"must be less than or equal to pod limits of {limits[name]}"
                problems.invalid(f"{path}.containers[{position}][{name}].limits", str(limit), why)
