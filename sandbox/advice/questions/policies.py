"""The LimitRange and ResourceQuotas that let a namespace reach its peak."""

from collections.abc import Sequence
from itertools import chain, count

from sandbox.advice.manifests import envelope
from sandbox.advice.questions.peaks import Peak, total
from sandbox.engine.admission.charges import scopes_of
from sandbox.engine.cluster import Cluster
from sandbox.engine.objects.quantity import ZERO, Quantity, whole_units
from sandbox.engine.objects.resources import COMPUTE, Side, all_containers, container_total, stated
from sandbox.engine.objects.selectors import EVERYTHING
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Json, Resource

_NAME = "planned"
_MEBIBYTE = 2**20
_MODEST = {"cpu": 100, "memory": 128 * _MEBIBYTE}  # for a container of whose usage nothing is known
_STEP = {"cpu": 1, "memory": _MEBIBYTE}
_HEADROOM = 2  # of a default limit over the usage that is known


def quantity(item: str, milli: int) -> Quantity:
    """Bytes are rounded up to whole mebibytes, to stay readable."""
    if item.endswith(("memory", "storage")) or "hugepages-" in item:
        return Quantity.of_bytes(-(-milli // (1000 * _MEBIBYTE)) * _MEBIBYTE)
    return Quantity(milli)


def _spelled(resource: str, units: int) -> str:
    return str(quantity(resource, units if resource == "cpu" else 1000 * units))


def _shapes(peaks: Sequence[Peak]) -> list[PodShape]:
    return [peak.next.shape for peak in peaks if peak.next.shape]


def _lacks(shape: PodShape, side: Side, resource: str) -> bool:
    return any(resource not in stated(container, side) for container in all_containers(shape.spec))


def capped_limits(cluster: Cluster, namespace: str, peaks: Sequence[Peak]) -> list[str]:
    """A quota on limits forces one on every container, and one that is made up can get it killed.

    So it is proposed only where every container has that limit, or where a quota already asks for it.
    """
    asked = {
        item for quota in cluster.of_kind("ResourceQuota", namespace) for item in quota.spec.get("hard", ())
    }
    shapes = _shapes(peaks)
    return [
        resource
        for resource in COMPUTE
        if f"limits.{resource}" in asked or not any(_lacks(shape, "limits", resource) for shape in shapes)
    ]


def limit_range(
    cluster: Cluster, namespace: str, peaks: Sequence[Peak], capped: Sequence[str]
) -> Json | None:
    """The defaults that the quota needs, if the namespace does not have them all yet."""
    ranges = cluster.of_kind("LimitRange", namespace)
    items = [item for each in ranges for item in each.spec.get("limits", ()) if item["type"] == "Container"]
    requests, limits = (
        {name: text for item in reversed(items) for name, text in item.get(field, {}).items()}
        for field in ("defaultRequest", "default")
    )
    if requests.keys() >= set(COMPUTE) and limits.keys() >= set(capped):
        return None
    shapes = _shapes(peaks)
    # Those that it has are repeated, since Kubernetes does not say which of two LimitRanges wins.
    requests = {name: requests.get(name) or _spelled(name, _request(shapes, name)) for name in COMPUTE}
    for name in capped:
        least = whole_units(name, Quantity.parse(requests[name]))
        limits.setdefault(name, _spelled(name, max(_limit(shapes, name), least)))
    item: Json = {"type": "Container", "defaultRequest": requests} | ({"default": limits} if limits else {})
    return envelope("LimitRange", _free_name(ranges), namespace, spec={"limits": [item]})


def _known_usage(shapes: Sequence[PodShape], side: Side, resource: str) -> int:
    """The most that any container which leaves this amount out is said to use, or requests."""
    containers = [each for shape in shapes for each in shape.every_container]
    lacking = [each for each in containers if resource not in stated(each.written, side)]
    curves = [each.cpu if resource == "cpu" else each.memory for each in lacking]
    return max((amount for curve in curves for _, amount in curve), default=0)


def _request(shapes: Sequence[PodShape], resource: str) -> int:
    """Containers together may not request more than their pod does, where it says."""
    ceilings = []
    for shape in shapes:
        lacking = sum(resource not in stated(each, "requests") for each in all_containers(shape.spec))
        if lacking and (whole := stated(shape.spec, "requests").get(resource)):
            spare = whole.plus(container_total(shape.spec, "requests").get(resource, ZERO), -1)
            ceilings.append(whole_units(resource, spare) // lacking // _STEP[resource] * _STEP[resource])
    return min([_known_usage(shapes, "requests", resource) or _MODEST[resource], *ceilings])


def _limit(shapes: Sequence[PodShape], resource: str) -> int:
    if not any(_lacks(shape, "limits", resource) for shape in shapes):
        limits = [
            each.cpu_limit if resource == "cpu" else each.limit for s in shapes for each in s.containers
        ]
        return max(limits, default=0)
    containers = [each for shape in shapes for each in all_containers(shape.spec)]
    lacking = [stated(each, "requests") for each in containers if resource not in stated(each, "limits")]
    requested = [whole_units(resource, each[resource]) for each in lacking if resource in each]
    return _HEADROOM * max(_known_usage(shapes, "limits", resource), _MODEST[resource], *requested)


def quotas(cluster: Cluster, namespace: str, peaks: Sequence[Peak], capped: Sequence[str]) -> list[Json]:
    """One that is set to the peak, under the name of the present one if there is one; and others, raised."""
    present = cluster.of_kind("ResourceQuota", namespace)
    main = next((quota for quota in present if not scopes_of(quota)), None)
    peak = total(peaks)
    items = ["pods", *(f"requests.{name}" for name in COMPUTE), *(f"limits.{name}" for name in capped)]
    items += sorted(item for item in peak if item.startswith("requests.") and "/" in item)
    hard = {item: str(quantity(item, peak[item])) for item in items}
    if main:
        hard = main.spec.get("hard", {}) | _raised(cluster, main, peaks) | hard
    found = [
        envelope("ResourceQuota", main.name if main else _free_name(present), namespace, spec={"hard": hard})
    ]
    for quota in present:
        if quota is not main and (raised := _raised(cluster, quota, peaks)):
            spec = quota.spec | {"hard": quota.spec["hard"] | raised}
            found.append(envelope("ResourceQuota", quota.name, namespace, spec=spec))
    return found


def _raised(cluster: Cluster, quota: Resource, peaks: Sequence[Peak]) -> dict[str, str]:
    needed = total(peaks, quota)
    finished = (pod.finished for pod in cluster.pods_matching(quota.namespace, EVERYTHING))
    needed["count/pods"] += 1000 * sum(finished)
    return {
        item: str(quantity(item, needed[item]))
        for item, text in quota.spec.get("hard", {}).items()
        if needed[item] > Quantity.parse(text).milli
    }


def _free_name(present: Sequence[Resource]) -> str:
    taken = {each.name for each in present}
    candidates = chain([_NAME], (f"{_NAME}-{number}" for number in count(2)))
    return next(name for name in candidates if name not in taken)
