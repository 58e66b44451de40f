"""For what admission refuses, other than for quota."""

import re
from collections.abc import Iterator

from sandbox.advice.admission import SIDES
from sandbox.advice.case import Case
from sandbox.advice.fixes.change import Change, Tier, apply, delete, patch, with_spec
from sandbox.advice.fixes.sizer import Sizer, Slot
from sandbox.advice.manifests import envelope, without
from sandbox.engine.admission.limit_range import pod_breaches
from sandbox.engine.errors import Denial
from sandbox.engine.events.wording import listed
from sandbox.engine.objects.quantity import Amounts, Quantity, amounts, whole_units
from sandbox.engine.objects.resources import all_containers, pod_total, stated
from sandbox.engine.records import Json, Resource

_NAME_TAKEN = re.compile('pods "(.+)" already exists')


def for_admission(case: Case, denial: Denial) -> Iterator[Change]:
    namespace = case.subject.namespace
    if denial.message == f'namespaces "{namespace}" not found':
        yield Change(
            "create-missing",
            f"Create the namespace {namespace}",
            first=(apply(envelope("Namespace", namespace)),),
        )
    elif (taken := _NAME_TAKEN.fullmatch(denial.message)) and case.workload:
        yield Change(
            "free-the-name",
            f"Delete the pod {taken[1]}, which is no longer {case.subject.name}'s",
            first=(delete("Pod", namespace, taken[1]),),
        )
    elif case.pod_refused:
        yield from _missing_classes(case)
        if case.next_pod.shape or "must be less than or equal to" in denial.message:
            yield from _keep_within_limit_ranges(case)
            yield from _widen_limit_ranges(case)


def _missing_classes(case: Case) -> Iterator[Change]:
    priority, runtime = case.spec.get("priorityClassName"), case.spec.get("runtimeClassName")
    if priority and not case.cluster.get("PriorityClass", "", priority):
        effect = "Its value is 0, as for a pod with no class. Raise it if the pods should outrank others."
        yield from _create_or_drop(
            case, "priorityClassName", envelope("PriorityClass", priority, value=0), effect
        )
    elif runtime and not case.cluster.get("RuntimeClass", "", runtime):
        effect = f"The nodes' container runtime needs a handler named {runtime}."
        yield from _create_or_drop(
            case, "runtimeClassName", envelope("RuntimeClass", runtime, handler=runtime), effect
        )


def _create_or_drop(case: Case, field: str, missing: Json, effect: str) -> Iterator[Change]:
    title = f"Create the {missing['kind']} {case.spec[field]}"
    yield Change("create-missing", title, effects=(effect,), first=(apply(missing),))
    manifest = with_spec(case, without(case.spec, field))
    yield Change("drop-class", f"Remove {field}: {case.spec[field]}", Tier.COMPROMISE, manifest=manifest)


def _keep_within_limit_ranges(case: Case) -> Iterator[Change]:
    sizer = Sizer(case)
    for slot, units in list(sizer.amounts.items()):
        if slot.side == "requests" and units > sizer.amounts.get(slot.limit, units):
            sizer.put(slot.limit, max(units, sizer.suitable(slot.limit)))  # a default limit was too low
    for limit_range in case.cluster.of_kind("LimitRange", case.subject.namespace):
        for item in limit_range.spec.get("limits", ()):
            if item["type"] == "Container":
                for container in all_containers(case.spec):
                    _clamp(sizer, container["name"], item)
            elif item["type"] == "Pod":
                for resource, most in amounts(item.get("max")).items():
                    for side in SIDES:
                        sizer.squeeze(side, resource, whole_units(resource, most))
    if sizer.edited:
        yield sizer.as_change()


def _clamp(sizer: Sizer, container: str, item: Json) -> None:
    for resource, least in amounts(item.get("min")).items():
        slot, units = Slot(container, "requests", resource), whole_units(resource, least)
        if sizer.amounts.get(slot, 0) < units:
            sizer.put(slot, units)
    for resource, most in amounts(item.get("max")).items():
        slot, units = Slot(container, "limits", resource), whole_units(resource, most)
        if sizer.amounts.get(slot, 0) > units:
            sizer.guessed |= sizer.peak(slot) is None
            sizer.put(slot, units)
    for resource, ratio in amounts(item.get("maxLimitRequestRatio")).items():
        slot = Slot(container, "requests", resource)
        if not sizer.amounts.get(slot.limit):
            sizer.put(slot.limit, sizer.suitable(slot.limit))
        units = -(-sizer.amounts[slot.limit] * 1000 // ratio.milli)
        if sizer.amounts.get(slot, 0) < units:
            sizer.put(slot, units)


def _widen_limit_ranges(case: Case) -> Iterator[Change]:
    spec = case.next_pod.spec
    for limit_range in case.cluster.of_kind("LimitRange", case.subject.namespace):
        if case.next_pod.shape and any(pod_breaches(limit_range, spec)):
            yield from _widened(limit_range, spec)


def _widened(limit_range: Resource, spec: Json) -> Iterator[Change]:
    items, steps = [], []
    for item in limit_range.spec["limits"]:
        for field, resource, needed in _bounds_needed(item, spec):
            steps.append(f"{field}.{resource} from {item[field][resource]} to {needed}")
            item = item | {field: item[field] | {resource: str(needed)}}
        items.append(item)
    if steps:
        yield Change(
            "limit-range",
            f"Change {listed(steps)} in LimitRange {limit_range.name}",
            Tier.COMPROMISE,
            (f"The wider bounds hold for every pod in {limit_range.namespace}.",),
            first=(
                patch("LimitRange", limit_range.namespace, limit_range.name, {"spec": {"limits": items}}),
            ),
        )


def _bounds_needed(item: Json, spec: Json) -> Iterator[tuple[str, str, Quantity]]:
    pairs: list[tuple[Amounts, Amounts]] = []
    if item["type"] == "Container":
        pairs = [(stated(each, "requests"), stated(each, "limits")) for each in all_containers(spec)]
    elif item["type"] == "Pod":
        pairs = [(pod_total(spec, "requests", overhead=False), pod_total(spec, "limits", overhead=False))]
    for field, sign in (("min", -1), ("max", 1), ("maxLimitRequestRatio", 1)):
        for resource, bound in amounts(item.get(field)).items():
            found = [side[resource] for pair in pairs for side in pair if resource in side]
            if field == "maxLimitRequestRatio":
                found = [
                    Quantity(-(-limits[resource].milli // requests[resource].milli) * 1000)
                    for requests, limits in pairs
                    if resource in limits and resource in requests and requests[resource].milli
                ]
            if beyond := [each for each in found if sign * (each.milli - bound.milli) > 0]:
                yield field, resource, max(beyond, key=lambda each: sign * each.milli)
