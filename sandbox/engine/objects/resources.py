"""What a pod asks for in all, and the QoS class that follows from it."""

from typing import Literal

from sandbox.engine.objects.quantity import Amounts, Quantity, add_to, amounts, raise_to
from sandbox.engine.records import Json

Side = Literal["requests", "limits"]
Qos = Literal["Guaranteed", "Burstable", "BestEffort"]
COMPUTE = ("cpu", "memory")
STORAGE = "ephemeral-storage"


def all_containers(spec: Json) -> list[Json]:
    containers: list[Json] = spec.get("containers", [])
    return [*spec["initContainers"], *containers] if "initContainers" in spec else containers


def is_sidecar(container: Json) -> bool:
    return container.get("restartPolicy") == "Always"


def is_extended(resource: str) -> bool:
    return "/" in resource and "kubernetes.io/" not in resource and not resource.startswith("requests.")


def stated(holder: Json, side: Side) -> Amounts:
    """The requests or limits written on a container, or on a pod's spec itself."""
    resources = holder.get("resources")
    return amounts(resources.get(side)) if resources else {}


def container_total(spec: Json, side: Side, unstated: Amounts | None = None) -> Amounts:
    """The larger of what runs together and of each init container with the sidecars before it."""
    total: Amounts = {}
    for container in spec.get("containers", ()):
        add_to(total, unstated | stated(container, side) if unstated else stated(container, side))
    sidecars: Amounts = {}
    peak: Amounts = {}
    for container in spec.get("initContainers", ()):
        own = (unstated or {}) | stated(container, side)
        if is_sidecar(container):
            add_to(total, own)
            add_to(sidecars, own)
            own = sidecars
        else:
            add_to(own, sidecars)
        raise_to(peak, own)
    raise_to(total, peak)
    return total


def pod_total(spec: Json, side: Side, unstated: Amounts | None = None, *, overhead: bool = True) -> Amounts:
    total = container_total(spec, side, unstated)
    if "resources" in spec:
        total.update(stated(spec, side))
    if overhead and "overhead" in spec:
        extra = amounts(spec["overhead"])
        if side == "limits":  # overhead does not put a limit on a pod that has none
            extra = {name: value for name, value in extra.items() if name in total and total[name].milli}
        add_to(total, extra)
    return total


def has_pod_level_resources(spec: Json) -> bool:
    return "resources" in spec and bool(stated(spec, "requests") or stated(spec, "limits"))


def qos_class(spec: Json) -> Qos:
    holders = [spec] if has_pod_level_resources(spec) else all_containers(spec)
    anything, guaranteed = False, True
    for holder in holders:
        requests, limits = stated(holder, "requests"), stated(holder, "limits")
        for name in COMPUTE:
            request, limit = _milli(requests.get(name)), _milli(limits.get(name))
            anything = anything or bool(request or limit)
            guaranteed = guaranteed and bool(limit) and request == limit
    return "BestEffort" if not anything else "Guaranteed" if guaranteed else "Burstable"


def _milli(value: Quantity | None) -> int:
    return value.milli if value else 0
