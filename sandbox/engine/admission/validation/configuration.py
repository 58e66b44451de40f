"""Files of settings, and storage."""

from collections.abc import Callable

from sandbox.engine.admission.decoding import decode
from sandbox.engine.admission.validation.fields import Problems, check_selector
from sandbox.engine.admission.validation.placement import check_affinity, check_node_selector, check_spreads
from sandbox.engine.objects.profiles import read_profiles
from sandbox.engine.objects.quantity import Quantity
from sandbox.engine.objects.settings import Settings
from sandbox.engine.records import Json


def _body(item: Json) -> Json:
    return {
        field: value
        for field, value in item.items()
        if field not in ("apiVersion", "kind", "metadata", "status")
    }


def check_settings(problems: Problems, item: Json, old: Json | None) -> None:
    try:
        Settings.parse(_body(item))
    except ValueError as error:
        problems.append(str(error))


def _check_scheduler(problems: Problems, item: Json, old: Json | None) -> None:
    try:
        for profile in read_profiles(_body(item)).values():
            # These two arguments are pieces of a pod's spec, and are checked as such.
            pieces = {
                "affinity": {"nodeAffinity": profile.node_affinity.added_affinity},
                "topologySpreadConstraints": list(profile.spread.default_constraints),
            }
            spec, unknown = decode(pieces, "v1.PodSpec")
            problems += [f'unknown field "{path}"' for path in unknown]
            check_affinity(problems, "addedAffinity", spec["affinity"])
            check_spreads(problems, "defaultConstraints", spec.get("topologySpreadConstraints", []))
            if not problems and spec["affinity"] != pieces["affinity"]:
                problems.invalid("addedAffinity", pieces["affinity"], "may not have empty fields")
    except ValueError as error:
        problems.append(str(error))


def _check_access_modes(problems: Problems, spec: Json, why_required: str) -> None:
    if "accessModes" not in spec:
        problems.required("spec.accessModes", why_required)
    for mode in spec.get("accessModes", ()):
        problems.one_of(
            "spec.accessModes", mode, ("ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce", "ReadWriteOncePod")
        )


def _check_claim(problems: Problems, item: Json, old: Json | None) -> None:
    spec = item["spec"]
    _check_access_modes(problems, spec, "at least 1 access mode is required")
    check_selector(problems, "spec.selector", spec.get("selector"))
    storage = spec.get("resources", {}).get("requests", {}).get("storage")
    if storage is None:
        problems.required("spec.resources[storage]")
    elif Quantity.parse(storage).milli <= 0:
        problems.invalid("spec.resources[storage]", storage, "must be greater than zero")
    fixed = ("accessModes", "selector", "storageClassName", "volumeMode", "volumeName")
    if old and any(field in old["spec"] and spec.get(field) != old["spec"][field] for field in fixed):
        mutable = "resources.requests and volumeAttributesClassName for bound claims"
        problems.forbidden("spec", f"spec is immutable after creation except {mutable}")


def _check_volume(problems: Problems, item: Json, old: Json | None) -> None:
    spec = item["spec"]
    _check_access_modes(problems, spec, "")
    if "capacity" not in spec:
        problems.required("spec.capacity")
    if "local" in spec and "nodeAffinity" not in spec:
        problems.required("spec.nodeAffinity", "Local volume requires node affinity")
    if required := spec.get("nodeAffinity", {}).get("required"):
        check_node_selector(problems, "spec.nodeAffinity.required", required)
    elif "nodeAffinity" in spec:
        problems.required("spec.nodeAffinity.required", "must specify required node constraints")


SCHEDULING_CHECKS: dict[str, Callable[[Problems, Json, Json | None], None]] = {
    "KubeSchedulerConfiguration": _check_scheduler,
    "PersistentVolumeClaim": _check_claim,
    "PersistentVolume": _check_volume,
}
