"""A container's ports, variables, probes and hooks."""

import re

from sandbox.engine.admission.validation.fields import Problems, check_own_name
from sandbox.engine.admission.validation.resources import check_requirements
from sandbox.engine.admission.validation.volumes import check_mounts
from sandbox.engine.objects.resources import is_sidecar
from sandbox.engine.records import Json

_POD_FIELD = re.compile(
    r"metadata\.(name|namespace|uid|(labels|annotations)(\['.*'\])?)"
    r"|spec\.(host|nodeName|restartPolicy|schedulerName|serviceAccountName)|status\.(phase|(host|pod)IPs?)"
)
_PROBES = ("livenessProbe", "readinessProbe", "startupProbe")
_PROBE_NUMBERS = (
    "initialDelaySeconds",
    "timeoutSeconds",
    "periodSeconds",
    "successThreshold",
    "failureThreshold",
)
_HANDLERS = ("exec", "httpGet", "tcpSocket", "grpc", "sleep")


def check_containers(problems: Problems, path: str, spec: Json, volumes: set[str]) -> None:
    if "containers" not in spec:
        problems.required(f"{path}.containers")
    names = set()
    for field in ("containers", "initContainers"):
        for position, container in enumerate(spec.get(field, ())):
            at, name = f"{path}.{field}[{position}]", container.get("name")
            _check_container(problems, at, container, volumes)
            if name and name in names:
                problems.duplicate(f"{at}.name", name)
            names.add(name)
            if field == "containers" or is_sidecar(container):
                _check_hooks_and_probes(problems, at, container, spec["terminationGracePeriodSeconds"])
            else:
                _forbid_hooks_and_probes(problems, at, container)


def _check_container(problems: Problems, path: str, container: Json, volumes: set[str]) -> None:
    check_own_name(problems, f"{path}.name", container)
    if "image" not in container:
        problems.required(f"{path}.image")
    policy = container["terminationMessagePolicy"]
    problems.one_of(f"{path}.terminationMessagePolicy", policy, ("File", "FallbackToLogsOnError"))
    if "ports" in container:
        _check_ports(problems, f"{path}.ports", container["ports"])
    for position, variable in enumerate(container.get("env", ())):
        _check_variable(problems, f"{path}.env[{position}]", variable)
    for source in container.get("envFrom", ()):
        if source.keys() <= {"prefix"}:
            problems.invalid(f"{path}.envFrom", "", "must specify one of: `configMapRef` or `secretRef`")
    if "volumeMounts" in container:
        check_mounts(problems, f"{path}.volumeMounts", container["volumeMounts"], volumes)
    policy = container["imagePullPolicy"]
    problems.one_of(f"{path}.imagePullPolicy", policy, ("Always", "IfNotPresent", "Never"))
    check_requirements(problems, f"{path}.resources", container["resources"])
    for field in ("runAsUser", "runAsGroup") if "securityContext" in container else ():
        problems.between(f"{path}.securityContext.{field}", container["securityContext"].get(field, 0), 0)


def _port_name(text: str) -> list[str]:
    rules = (
        (".{16}", "must be no more than 15 characters"),
        ("[^-a-z0-9]", "must contain only alpha-numeric characters (a-z, 0-9), and hyphens (-)"),
        ("^[^a-z]*$", "must contain at least one letter (a-z)"),
        ("--", "must not contain consecutive hyphens"),
        ("^-|-$", "must not begin or end with a hyphen"),
    )
    return [why for breach, why in rules if re.search(breach, text)]


def _check_port(problems: Problems, path: str, port: int | str) -> None:
    if isinstance(port, str):
        problems.each(path, port, _port_name(port))
    else:
        problems.between(path, port, 1, 65535)


def _check_ports(problems: Problems, path: str, ports: list[Json]) -> None:
    names = set()
    for position, port in enumerate(ports):
        at = f"{path}[{position}]"
        if name := port.get("name"):
            _check_port(problems, f"{at}.name", name)
            if name in names:
                problems.duplicate(f"{at}.name", name)
            names.add(name)
        if not port.get("containerPort"):
            problems.required(f"{at}.containerPort")
        for field in ("containerPort", "hostPort"):
            if port.get(field):
                _check_port(problems, f"{at}.{field}", port[field])
        problems.one_of(f"{at}.protocol", port["protocol"], ("SCTP", "TCP", "UDP"))


def _check_variable(problems: Problems, path: str, variable: Json) -> None:
    if not (name := variable.get("name")):
        problems.required(f"{path}.name")
    elif "=" in name or not (name.isascii() and name.isprintable()):
        why = "must consist only of printable ASCII characters other than '='"
        problems.invalid(f"{path}.name", name, f"a valid environment variable name {why}")
    if (sources := variable.get("valueFrom")) is None:
        return
    at = f"{path}.valueFrom"
    if (label := sources.get("fieldRef", {}).get("fieldPath")) and not _POD_FIELD.fullmatch(label):
        why = f"error converting fieldPath: field label not supported: {label}"
        problems.invalid(f"{at}.fieldRef.fieldPath", label, why)
    for field in ("configMapKeyRef", "secretKeyRef"):
        if field in sources and "key" not in sources[field]:
            problems.required(f"{at}.{field}.key")
    if not sources:
        why = "must specify one of: `fieldRef`, `resourceFieldRef`, `configMapKeyRef` or `secretKeyRef`"
        problems.invalid(at, "", why)
    elif "value" in variable:
        problems.invalid(at, "", "may not be specified when `value` is not empty")
    elif len(sources) > 1:
        problems.invalid(at, "", "may not have more than one field specified at a time")


def _check_hooks_and_probes(problems: Problems, path: str, container: Json, grace: int) -> None:
    for moment in ("postStart", "preStop") if "lifecycle" in container else ():
        if moment in container["lifecycle"]:
            _check_handler(problems, f"{path}.lifecycle.{moment}", container["lifecycle"][moment], grace)
    for field in _PROBES:
        if probe := container.get(field):
            at = f"{path}.{field}"
            _check_handler(problems, at, probe, grace)
            problems.not_negative(at, probe, *_PROBE_NUMBERS)
            if field != "readinessProbe" and probe["successThreshold"] != 1:
                problems.invalid(f"{at}.successThreshold", probe["successThreshold"], "must be 1")


def _forbid_hooks_and_probes(problems: Problems, path: str, container: Json) -> None:
    for field in ("lifecycle", *_PROBES):
        if field in container:
            problems.forbidden(
                f"{path}.{field}", "may not be set for init containers without restartPolicy=Always"
            )


def _check_handler(problems: Problems, path: str, holder: Json, grace: int) -> None:
    kinds = [kind for kind in _HANDLERS if kind in holder]
    if not kinds:
        problems.required(path, "must specify a handler type")
        return
    kind, *others = kinds
    at, handler = f"{path}.{kind}", holder[kind]
    if kind == "exec":
        if "command" not in handler:
            problems.required(f"{at}.command")
    elif kind == "sleep":
        if not 0 <= handler.get("seconds", 0) <= grace:
            why = f"must be non-negative and less than terminationGracePeriodSeconds ({grace})"
            problems.invalid(at, handler.get("seconds", 0), why)
    else:
        _check_port(problems, f"{at}.port", handler.get("port", 0))
        problems.one_of(f"{at}.scheme", handler.get("scheme", "HTTP"), ("HTTP", "HTTPS"))
    for other in others:
        problems.forbidden(f"{path}.{other}", "may not specify more than 1 handler type")
