"""LimitRanger: defaults for what a container leaves out, and bounds on the result."""

from collections.abc import Iterator

from sandbox.engine.objects.quantity import Amounts, amounts
from sandbox.engine.objects.resources import all_containers, pod_total, stated
from sandbox.engine.records import Json, Labels, Resource

NOTE = "kubernetes.io/limit-ranger"


def fill_in(limit_range: Resource, spec: Json) -> Labels:
    """Change the spec's containers, and return the annotation that says what was set."""
    item: Json = next(
        (each for each in limit_range.spec.get("limits", ()) if each["type"] == "Container"), {}
    )
    notes = []
    for field, noun in (("containers", "container"), ("initContainers", "init container")):
        for container in spec.get(field, ()):
            for side, defaults in (("requests", "defaultRequest"), ("limits", "default")):
                written = container["resources"].get(side, {})
                if missing := sorted(item.get(defaults, {}).keys() - written.keys()):
                    container["resources"] = {**container["resources"], side: item[defaults] | written}
                    notes.append(f"{', '.join(missing)} {side[:-1]} for {noun} {container.get('name', '')}")
    return {NOTE: "LimitRanger plugin set: " + "; ".join(notes)} if notes else {}


def pod_breaches(limit_range: Resource, spec: Json) -> Iterator[str]:
    for item in limit_range.spec.get("limits", ()):
        if item["type"] == "Container":
            apps = spec["containers"]
            for container in [*apps, *all_containers(spec)[: -len(apps)]]:
                yield from _breaches(item, stated(container, "requests"), stated(container, "limits"))
        elif item["type"] == "Pod":
            yield from _breaches(
                item, pod_total(spec, "requests", overhead=False), pod_total(spec, "limits", overhead=False)
            )


def claim_breaches(limit_range: Resource, spec: Json) -> Iterator[str]:
    for item in limit_range.spec.get("limits", ()):
        if item["type"] == "PersistentVolumeClaim":
            yield from _breaches(item, stated(spec, "requests"), {}, capped="request")


def _breaches(item: Json, requests: Amounts, limits: Amounts, capped: str = "limit") -> Iterator[str]:
    sides = {"request": requests, "limit": limits}
    for field, word, sign, needed in (("min", "minimum", -1, "request"), ("max", "maximum", 1, capped)):
        for name, bound in amounts(item.get(field)).items():
            rule = f"{word} {name} usage per {item['type']} is {bound}"
            if name not in sides[needed]:
                yield f"{rule}.  No {needed} is specified"
                continue
            for side in sorted(sides, key=needed.__ne__):
                if name in sides[side] and sign * (sides[side][name].milli - bound.milli) > 0:
                    yield f"{rule}, but {side} is {sides[side][name]}"
                    break
    for name, most in amounts(item.get("maxLimitRequestRatio") if capped == "limit" else None).items():
        rule = f"{name} max limit to request ratio per {item['type']} is {most}"
        if absent := next(
            (side for side, values in sides.items() if name not in values or not values[name].milli), None
        ):
            yield f"{rule}, but no {absent} is specified or {absent} is 0"
        elif limits[name].milli * 1000 > most.milli * requests[name].milli:
            yield f"{rule}, but provided ratio is {limits[name].milli / requests[name].milli:f}"
