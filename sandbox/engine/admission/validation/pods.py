"""A pod's spec, and what may change in it."""

from __future__ import annotations

from sandbox.engine.admission.validation.fields import Problems, check_labels, dns_label, dns_subdomain
from sandbox.engine.admission.validation.placement import check_affinity, check_spreads, check_tolerations
from sandbox.engine.admission.validation.resources import check_pod_level, check_requirements
from sandbox.engine.objects.annotations import PER_CONTAINER, PREFIX
from sandbox.engine.objects.placement import REQUIRED
from sandbox.engine.objects.resources import all_containers
from sandbox.engine.records import Json, Labels

_PORT_RANGE = "must be between 1 and 65535, inclusive"
_ONLY_THESE_CHANGE = (
    "pod updates may not change fields other than `spec.containers[*].image`,`spec.initContainers[*].image`,"
    "`spec.activeDeadlineSeconds`,`spec.tolerations` (only additions to existing tolerations),"
    "`spec.terminationGracePeriodSeconds` (allow it to be set to 1 if it was previously negative)"
)


def check_pod_spec(problems: Problems, path: str, spec: Json, claimed_volumes: tuple[str, ...] = ()) -> None:
    volumes = set(claimed_volumes)
    for position, volume in enumerate(spec.get("volumes", ())):
        _check_name(problems, f"{path}.volumes[{position}].name", volume, volumes)
    if "containers" not in spec:
        problems.required(f"{path}.containers")
    names: set[str] = set()
    for field in ("containers", "initContainers"):
        for position, container in enumerate(spec.get(field, ())):
            _check_container(problems, f"{path}.{field}[{position}]", container, names, volumes)
    if "resources" in spec:
        check_pod_level(problems, f"{path}.resources", spec)
    _check_host_ports(problems, path, spec)
    problems.one_of(f"{path}.restartPolicy", spec["restartPolicy"], ("Always", "OnFailure", "Never"))
    check_labels(problems, f"{path}.nodeSelector", spec.get("nodeSelector", {}))
    if "affinity" in spec:
        check_affinity(problems, f"{path}.affinity", spec["affinity"])
    if "topologySpreadConstraints" in spec:
        check_spreads(problems, f"{path}.topologySpreadConstraints", spec["topologySpreadConstraints"])
    for field in ("nodeName", "priorityClassName", "runtimeClassName"):
        if field in spec:
            problems.each(f"{path}.{field}", spec[field], dns_subdomain(spec[field]))
    if not 1 <= (deadline := spec.get("activeDeadlineSeconds", 1)) < 2**31:
        problems.invalid(
            f"{path}.activeDeadlineSeconds", deadline, "must be between 1 and 2147483647, inclusive"
        )
    check_tolerations(problems, f"{path}.tolerations", spec.get("tolerations", []))


def _check_name(problems: Problems, path: str, holder: Json, taken: set[str]) -> None:
    name = holder.get("name", "")
    if not name:
        problems.required(path)
        return
    problems.each(path, name, dns_label(name))
    if name in taken:
        problems.duplicate(path, name)
    taken.add(name)


def _check_container(
    problems: Problems, path: str, container: Json, names: set[str], volumes: set[str]
) -> None:
    _check_name(problems, f"{path}.name", container, names)
    if "image" not in container:
        problems.required(f"{path}.image")
    for position, port in enumerate(container.get("ports", ())):
        at = f"{path}.ports[{position}]"
        if not port.get("containerPort"):
            problems.required(f"{at}.containerPort")
        for field in ("containerPort", "hostPort"):
            if port.get(field) and not 1 <= port[field] <= 65535:
                problems.invalid(f"{at}.{field}", port[field], _PORT_RANGE)
        problems.one_of(f"{at}.protocol", port["protocol"], ("SCTP", "TCP", "UDP"))
    for position, mount in enumerate(container.get("volumeMounts", ())):
        at = f"{path}.volumeMounts[{position}]"
        if mount.get("name") not in volumes:
            problems.missing(f"{at}.name", mount.get("name", ""))
        if "mountPath" not in mount:
            problems.required(f"{at}.mountPath")
    problems.one_of(
        f"{path}.imagePullPolicy", container["imagePullPolicy"], ("Always", "IfNotPresent", "Never")
    )
    check_requirements(problems, f"{path}.resources", container["resources"])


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
        resource, dot, name = key.removeprefix(PREFIX).partition(".")
        named = key.startswith(PREFIX) and dot and resource in PER_CONTAINER
        if named and all(container.get("name") != name for container in all_containers(spec)):
            problems.invalid(f"{path}[{key}]", text, f"the pod has no container named {name}")


def check_new_pod(problems: Problems, spec: Json) -> None:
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
