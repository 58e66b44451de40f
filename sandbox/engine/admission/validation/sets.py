"""StatefulSets, DaemonSets and their ControllerRevisions."""

import re

from sandbox.engine.admission.validation.configuration import SCHEDULING_CHECKS
from sandbox.engine.admission.validation.fields import Problems, as_go, check_count_or_percent, dns_label
from sandbox.engine.admission.validation.workloads import check_replicated
from sandbox.engine.records import Json

_MUTABLE = (
    "replicas",
    "ordinals",
    "template",
    "updateStrategy",
    "revisionHistoryLimit",
    "persistentVolumeClaimRetentionPolicy",
    "minReadySeconds",
)


def check_stateful_set(problems: Problems, item: Json, old: Json | None) -> None:
    spec, claims = item["spec"], item["spec"].get("volumeClaimTemplates", ())
    if (policy := spec["podManagementPolicy"]) not in ("OrderedReady", "Parallel"):
        problems.invalid("spec.podManagementPolicy", policy, "must be 'OrderedReady' or 'Parallel'")
    _check_stateful_strategy(problems, spec["updateStrategy"])
    for when in ("whenDeleted", "whenScaled"):
        field = "persistentVolumeClaimRetentionPolicy"
        problems.one_of(f"spec.{field}.{when}", spec[field][when], ("Retain", "Delete"))
    for position, claim in enumerate(() if old else claims):
        of_claim = Problems()
        SCHEDULING_CHECKS["PersistentVolumeClaim"](of_claim, claim, None)
        problems.extend(f"spec.volumeClaimTemplates[{position}].{problem}" for problem in of_claim)
    problems.not_negative("spec", spec, "replicas", "minReadySeconds")
    problems.not_negative("spec.ordinals", spec.get("ordinals", {}), "start")
    if spec["serviceName"] and not old:
        problems.each("spec.serviceName", spec["serviceName"], dns_label(spec["serviceName"]))
    check_replicated(
        problems, spec, "StatefulSet", tuple(each["metadata"].get("name", "") for each in claims)
    )
    if old and any(
        spec.get(field) != old["spec"].get(field) for field in {*spec, *old["spec"]} - {*_MUTABLE}
    ):
        fields = f"""{", ".join(f"'{field}'" for field in _MUTABLE[:-1])} and '{_MUTABLE[-1]}'"""
        problems.forbidden(
            "spec", f"updates to statefulset spec for fields other than {fields} are forbidden"
        )


def _check_stateful_strategy(problems: Problems, strategy: Json) -> None:
    path, rolling = "spec.updateStrategy", strategy.get("rollingUpdate")
    shown = rolling and as_go(rolling, "partition", "maxUnavailable")
    if strategy["type"] == "RollingUpdate":
        problems.not_negative(f"{path}.rollingUpdate", rolling or {}, "partition")
    elif strategy["type"] != "OnDelete":
        whole = {"Type": strategy["type"], "RollingUpdate": shown}
        problems.invalid(path, whole, "must be 'RollingUpdate' or 'OnDelete'")
    elif rolling:
        problems.invalid(f"{path}.rollingUpdate", shown, "only allowed for updateStrategy 'RollingUpdate'")


def check_daemon_set(problems: Problems, item: Json, old: Json | None) -> None:
    spec, strategy = item["spec"], item["spec"]["updateStrategy"]
    if old:
        problems.immutable("spec.selector", spec.get("selector"), old["spec"].get("selector"))
    check_replicated(problems, spec, "DaemonSet")
    problems.not_negative("spec", spec, "minReadySeconds")
    if strategy["type"] == "RollingUpdate":
        path, rolling = "spec.updateStrategy.rollingUpdate", strategy["rollingUpdate"]
        for field in ("maxUnavailable", "maxSurge"):
            check_count_or_percent(problems, f"{path}.{field}", rolling[field], at_most_all=True)
        unavailable, surge = (_is_set(rolling[field]) for field in ("maxUnavailable", "maxSurge"))
        if unavailable and surge:
            why = "may not be set when maxUnavailable is non-zero"
            problems.invalid(f"{path}.maxSurge", rolling["maxSurge"], why)
        elif not (unavailable or surge):
            problems.required(f"{path}.maxUnavailable", "cannot be 0 when maxSurge is 0")
    elif strategy["type"] != "OnDelete":
        shown = as_go(strategy, "type", "rollingUpdate")
        problems.one_of("spec.updateStrategy", shown, ("RollingUpdate", "OnDelete"))
    problems.not_negative("spec", spec, "revisionHistoryLimit")


def _is_set(count: int | str) -> bool:
    return bool(count if isinstance(count, int) else re.fullmatch("0*[1-9][0-9]*%?", count))


def check_revision(problems: Problems, item: Json, old: Json | None) -> None:
    if old:
        problems.immutable("data", item.get("data"), old.get("data"))
