"""What may change in a pod through its `resize` subresource."""

from sandbox.engine.admission.validation.fields import Problems
from sandbox.engine.objects.annotations import MIRROR
from sandbox.engine.objects.resources import COMPUTE, has_pod_level_resources, is_sidecar, qos_class
from sandbox.engine.records import Json

_FIELDS = ("initContainers", "containers")
_SIDES = ("requests", "limits")


def check_resize(problems: Problems, new: Json, old_pod: Json) -> None:
    old = old_pod["spec"]
    for whose, applies in (
        ("static pods", MIRROR in old_pod["metadata"].get("annotations", ())),
        ("windows pods", old.get("os", {}).get("name") == "windows"),
        ("pods with pod-level resources", has_pod_level_resources(old)),
    ):
        if applies:
            problems[:] = []
            problems.forbidden("[]", f"{whose} cannot be resized")
            return
    if (qos := qos_class(old)) != qos_class(new):
        problems.invalid("spec", qos, "Pod QOS Class may not change as a result of resizing")
    alike = [_same_containers(problems, field, new.get(field, []), old.get(field, [])) for field in _FIELDS]
    if not all(alike):
        return
    pairs = [
        (f"spec.{field}[{position}]", field == "containers", after, before)
        for field in _FIELDS
        for position, (after, before) in enumerate(zip(new.get(field, ()), old.get(field, ()), strict=True))
    ]
    for path, app, after, before in pairs:
        for side in _SIDES if app or is_sidecar(before) else ():
            if before["resources"].get(side, {}).keys() - after["resources"].get(side, {}).keys():
                problems.forbidden(f"{path}.resources.{side}", f"resource {side} cannot be removed")
    for _, app, after, before in pairs:
        if not app and not is_sidecar(before) and after != before:
            problems.forbidden("spec", "resources for non-sidecar init containers are immutable")
        elif _fixed_part(after) != _fixed_part(before):
            whose = "" if app else " for sidecar containers"
            problems.forbidden("spec", f"only cpu and memory resources{whose} are mutable")


def _same_containers(problems: Problems, field: str, new: list[Json], old: list[Json]) -> bool:
    if len(new) != len(old):
        problems.forbidden(f"spec.{field}", f"{field} may not be added or removed on resize")
        return False
    moved = [position for position, each in enumerate(new) if each.get("name") != old[position]["name"]]
    for position in moved:
        problems.forbidden(
            f"spec.{field}[{position}].name", f"{field} may not be renamed or reordered on resize"
        )
    return not moved


def _fixed_part(container: Json) -> Json:
    resources = container["resources"]
    others = {
        side: {name: text for name, text in resources.get(side, {}).items() if name not in COMPUTE}
        for side in _SIDES
    }
    return container | {"resources": resources | others}
