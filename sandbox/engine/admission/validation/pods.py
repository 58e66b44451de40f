"""A pod's spec, and what may change in it."""

from sandbox.engine.admission.validation.containers import check_containers
from sandbox.engine.admission.validation.fields import (
    Problems,
    check_labels,
    dns_label,
    dns_subdomain,
    qualified_name,
)
from sandbox.engine.admission.validation.placement import check_affinity, check_spreads, check_tolerations
from sandbox.engine.admission.validation.resources import check_pod_level
from sandbox.engine.admission.validation.volumes import check_volumes
from sandbox.engine.objects.annotations import PER_CONTAINER, PREFIX
from sandbox.engine.objects.containers import is_empty_dir
from sandbox.engine.objects.placement import REQUIRED
from sandbox.engine.objects.resources import COMPUTE, all_containers
from sandbox.engine.records import Json, Labels

_DNS_POLICIES = ("ClusterFirstWithHostNet", "ClusterFirst", "Default", "None")
_ONLY_THESE_CHANGE = (
    "pod updates may not change fields other than `spec.containers[*].image`,`spec.initContainers[*].image`,"
    "`spec.activeDeadlineSeconds`,`spec.tolerations` (only additions to existing tolerations),"
    "`spec.terminationGracePeriodSeconds` (allow it to be set to 1 if it was previously negative)"
)


def check_pod_spec(problems: Problems, path: str, spec: Json, claimed_volumes: tuple[str, ...] = ()) -> None:
    volumes = check_volumes(problems, f"{path}.volumes", spec.get("volumes", []))
    check_containers(problems, path, spec, volumes.union(claimed_volumes))
    for field in ("containers", "initContainers"):
        for position, container in enumerate(spec.get(field, ())):
            if "resizePolicy" in container:
                _check_resize_policy(problems, f"{path}.{field}[{position}].resizePolicy", container, spec)
    if "resources" in spec:
        check_pod_level(problems, f"{path}.resources", spec)
    _check_host_ports(problems, path, spec)
    problems.one_of(f"{path}.restartPolicy", spec["restartPolicy"], ("Always", "OnFailure", "Never"))
    problems.one_of(f"{path}.dnsPolicy", spec["dnsPolicy"], _DNS_POLICIES)
    check_labels(problems, f"{path}.nodeSelector", spec.get("nodeSelector", {}))
    if "affinity" in spec:
        check_affinity(problems, f"{path}.affinity", spec["affinity"])
    if spec["dnsPolicy"] == "None" and "dnsConfig" not in spec:
        problems.required(f"{path}.dnsConfig", "must provide `dnsConfig` when `dnsPolicy` is None")
    for position, gate in enumerate(spec.get("readinessGates", ())):
        name = gate.get("conditionType", "")
        problems.each(f"{path}.readinessGates[{position}].conditionType", name, qualified_name(name))
    if "schedulingGates" in spec:
        _check_gates(problems, f"{path}.schedulingGates", spec["schedulingGates"])
    if "topologySpreadConstraints" in spec:
        check_spreads(problems, f"{path}.topologySpreadConstraints", spec["topologySpreadConstraints"])
    for field in (
        "serviceAccountName",
        "nodeName",
        "hostname",
        "subdomain",
        "priorityClassName",
        "runtimeClassName",
    ):
        if field in spec:
            rule = dns_subdomain if field.endswith("Name") else dns_label
            problems.each(f"{path}.{field}", spec[field], rule(spec[field]))
    problems.between(f"{path}.activeDeadlineSeconds", spec.get("activeDeadlineSeconds", 1), 1)
    check_tolerations(problems, f"{path}.tolerations", spec.get("tolerations", []))


def _check_gates(problems: Problems, path: str, gates: list[Json]) -> None:
    names = set()
    for position, gate in enumerate(gates):
        name = gate.get("name", "")
        problems.each(f"{path}[{position}]", name, qualified_name(name))
        if name in names:
            problems.duplicate(f"{path}[{position}]", name)
        names.add(name)


def _check_resize_policy(problems: Problems, path: str, container: Json, spec: Json) -> None:
    seen = set()
    for position, policy in enumerate(container["resizePolicy"]):
        resource, restart = policy.get("resourceName", ""), policy.get("restartPolicy", "")
        if resource in seen:
            problems.duplicate(f"{path}[{position}]", resource)
        seen.add(resource)
        for value, supported in ((resource, COMPUTE), (restart, ("NotRequired", "RestartContainer"))):
            if value:
                problems.one_of(path, value, supported)
            else:
                problems.required(path)
        if spec["restartPolicy"] == "Never" and restart != "NotRequired":
            problems.invalid(path, restart, "must be 'NotRequired' when `restartPolicy` is 'Never'")


def _check_host_ports(problems: Problems, path: str, spec: Json) -> None:
    taken = set()
    for position, container in enumerate(spec.get("containers", ())):
        for number, port in enumerate(container.get("ports", ())):
            if host_port := port.get("hostPort"):
                at = f"{path}.containers[{position}].ports[{number}].hostPort"
                socket = f"{port['protocol']}/{port.get('hostIP', '')}/{host_port}"
                if socket in taken:
                    problems.duplicate(at, socket)
                taken.add(socket)
                if spec.get("hostNetwork") and host_port != port.get("containerPort"):
                    problems.invalid(at, host_port, "must match `containerPort` when `hostNetwork` is true")


def check_usage_targets(problems: Problems, path: str, annotations: Labels, spec: Json) -> None:
    for key, text in annotations.items():
        topic, dot, name = key.removeprefix(PREFIX).partition(".")
        if not (key.startswith(PREFIX) and dot):
            continue
        if topic in PER_CONTAINER and all(each.get("name") != name for each in all_containers(spec)):
            problems.invalid(f"{path}[{key}]", text, f"the pod has no container named {name}")
        empty_dirs = filter(is_empty_dir, spec.get("volumes", ()))
        if topic == "volume" and all(each.get("name") != name for each in empty_dirs):
            problems.invalid(f"{path}[{key}]", text, f"the pod has no emptyDir volume named {name}")


def check_new_pod(problems: Problems, spec: Json) -> None:
    for position, container in enumerate(spec.get("containers", ())):
        if (image := container.get("image", "")) != image.strip():
            problems.invalid(
                f"spec.containers[{position}].image", image, "must not have leading or trailing whitespace"
            )
    if "nodeName" in spec and "schedulingGates" in spec:
        problems.forbidden("spec.nodeName", "cannot be set until all schedulingGates have been cleared")


def check_pod_update(problems: Problems, new: Json, old: Json) -> None:
    masked = dict(new)
    for field in ("containers", "initContainers"):
        if len(new.get(field, ())) != len(old.get(field, ())):
            problems.forbidden(f"spec.{field}", "pod updates may not add or remove containers")
            return
        if field in new:
            masked[field] = [n | {"image": o["image"]} for n, o in zip(new[field], old[field], strict=True)]
    _check_deadline_update(problems, new.get("activeDeadlineSeconds"), old.get("activeDeadlineSeconds"))
    kept = [_without(toleration, "tolerationSeconds") for toleration in new.get("tolerations", ())]
    if any(_without(each, "tolerationSeconds") not in kept for each in old.get("tolerations", ())):
        problems.forbidden(
            "spec.tolerations", "existing toleration can not be modified except its tolerationSeconds"
        )
    for position, gate in enumerate(new.get("schedulingGates", ())):
        if gate not in old.get("schedulingGates", ()):
            why = f"only deletion is allowed, but found new scheduling gate '{gate.get('name', '')}'"
            problems.forbidden(f"spec.schedulingGates[{position}].name", why)
    free = ["activeDeadlineSeconds", "tolerations", "schedulingGates"]
    if "schedulingGates" in old:
        _check_narrowing(problems, new, old)
        free += ["nodeSelector", "affinity"]
    if _without(masked, *free) != _without(old, *free) or _pod_affinity(new) != _pod_affinity(old):
        problems.forbidden("spec", _ONLY_THESE_CHANGE)


def _check_deadline_update(problems: Problems, new: int | None, old: int | None) -> None:
    if old is not None and new is None:
        problems.invalid(
            "spec.activeDeadlineSeconds", new, "must not update from a positive integer to nil value"
        )
    elif old is not None and new is not None and new > old:
        problems.invalid("spec.activeDeadlineSeconds", new, "must be less than or equal to previous value")


def _check_narrowing(problems: Problems, new: Json, old: Json) -> None:
    """While a pod is gated, its choice of nodes may be narrowed."""
    if not old.get("nodeSelector", {}).items() <= new.get("nodeSelector", {}).items():
        why = "only additions to spec.nodeSelector are allowed (no mutations or deletions)"
        problems.invalid("spec.nodeSelector", new.get("nodeSelector"), why)
    path = f"spec.affinity.nodeAffinity.{REQUIRED}.nodeSelectorTerms"
    after, before = (
        spec.get("affinity", {}).get("nodeAffinity", {}).get(REQUIRED, {}).get("nodeSelectorTerms", [])
        for spec in (new, old)
    )
    if before and len(before) != len(after):
        problems.invalid(
            path, after, "no additions/deletions to non-empty NodeSelectorTerms list are allowed"
        )
        return
    for position, (was, now) in enumerate(zip(before, after, strict=False)):
        if any(now.get(field, [])[: len(entries)] != entries for field, entries in was.items()):
            problems.invalid(
                f"{path}[{position}]", now, "only additions are allowed (no mutations or deletions)"
            )


def _pod_affinity(spec: Json) -> Json:
    return _without(spec.get("affinity", {}), "nodeAffinity")


def _without(mapping: Json, *fields: str) -> Json:
    return {field: value for field, value in mapping.items() if field not in fields}
