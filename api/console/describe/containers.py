"""Containers and volumes, in a pod or in a template."""

from api.console.describe.parts import Lines, amounts, date, fields, indented, section
from api.console.text import cell_text
from api.kube.tables.layout import NONE, UNSET
from sandbox.engine.records import Json

_PROBES = {"Liveness": "livenessProbe", "Readiness": "readinessProbe", "Startup": "startupProbe"}
_KEYED_SOURCES = {"secretKeyRef": "in secret", "configMapKeyRef": "of config map"}
_WHOLE_SOURCES = {"secretRef": "Secret", "configMapRef": "ConfigMap"}
# Source -> what kubectl calls it, and each line's title, field and default.
_VOLUMES: dict[str, tuple[str, list[tuple[str, str, object]]]] = {
    "emptyDir": (
        "EmptyDir (a temporary directory that shares a pod's lifetime)",
        [("Medium", "medium", ""), ("SizeLimit", "sizeLimit", UNSET)],
    ),
    "configMap": (
        "ConfigMap (a volume populated by a ConfigMap)",
        [("Name", "name", ""), ("Optional", "optional", False)],
    ),
    "secret": (
        "Secret (a volume populated by a Secret)",
        [("SecretName", "secretName", ""), ("Optional", "optional", False)],
    ),
    "hostPath": (
        "HostPath (bare host directory volume)",
        [("Path", "path", ""), ("HostPathType", "type", "")],
    ),
    "persistentVolumeClaim": (
        "PersistentVolumeClaim (a reference to a PersistentVolumeClaim in the same namespace)",
        [("ClaimName", "claimName", ""), ("ReadOnly", "readOnly", False)],
    ),
}


def container(spec: Json, status: Json | None) -> Lines:
    if status:
        yield f"Container ID:\t{status.get('containerID', '')}"
    yield f"Image:\t{spec.get('image', '')}"
    if status:
        yield f"Image ID:\t{status['imageID']}"
    yield _ports("Port", "containerPort", spec.get("ports", []))
    yield _ports("Host Port", "hostPort", spec.get("ports", []))
    for field in ("command", "args"):
        if spec.get(field):
            yield from section(field.title(), "\n".join(spec[field]).split("\n"))
    if status:
        yield from _state("State", status["state"])
        yield from _state("Last State", status["lastState"])
        yield from fields(status, {"Ready": "ready", "Restart Count": "restartCount"})
    yield from resources(spec)
    yield from (f"{title}:\t{_probe(spec[field])}" for title, field in _PROBES.items() if field in spec)
    if "envFrom" in spec:
        yield from section("Environment Variables from", map(_variables_from, spec["envFrom"]))
    yield from section("Environment", map(_variable, spec.get("env", ())))
    yield from section("Mounts", sorted(map(_mount, spec.get("volumeMounts", ()))))


def resources(holder: Json) -> Lines:
    for side in ("limits", "requests"):
        yield from amounts(side.title(), holder.get("resources", {}).get(side))


def _ports(title: str, field: str, ports: list[Json]) -> str:
    shown = [
        f"{port.get(field, 0)}/{port['protocol']}" + (f" ({port['name']})" if "name" in port else "")
        for port in ports
    ]
    return f"{title}{'s' if len(ports) > 1 else ''}:\t{', '.join(shown) or NONE}"


def _state(title: str, state: Json) -> Lines:
    for name, details in state.items():
        yield f"{title}:\t{name.title()}"
        dates = {field: date(details[field]) for field in ("startedAt", "finishedAt") if field in details}
        titles = {
            "Reason": "reason",
            "Exit Code": "exitCode",
            "Started": "startedAt",
            "Finished": "finishedAt",
        }
        yield from indented(fields(details | dates, titles))


def _probe(probe: Json) -> str:
    timing = (
        f"delay={probe.get('initialDelaySeconds', 0)}s timeout={probe.get('timeoutSeconds', 0)}s "
        f"period={probe.get('periodSeconds', 0)}s #success={probe.get('successThreshold', 0)} "
        f"#failure={probe.get('failureThreshold', 0)}"
    )
    if "exec" in probe:
        return f"exec [{' '.join(probe['exec'].get('command', ()))}] {timing}"
    if http := probe.get("httpGet"):
        address = f"{http.get('scheme', 'HTTP').lower()}://{http.get('host', '')}:{http.get('port')}"
        return f"http-get {address}{http.get('path', '')} {timing}"
    if socket := probe.get("tcpSocket"):
        return f"tcp-socket {socket.get('host', '')}:{socket.get('port')} {timing}"
    grpc = probe.get("grpc", {})
    return f"grpc <pod>:{grpc.get('port')} {grpc.get('service', '')} {timing}"


def _optional(source: Json) -> str:
    return f"Optional: {cell_text(source.get('optional', False))}"


def _variables_from(entry: Json) -> str:
    prefix = f" with prefix '{entry['prefix']}'" if "prefix" in entry else ""
    return "".join(
        f"{entry[field].get('name', '')}\t{kind}{prefix}\t{_optional(entry[field])}"
        for field, kind in _WHOLE_SOURCES.items()
        if field in entry
    )


def _variable(variable: Json) -> str:
    value, source = variable.get("value", ""), variable.get("valueFrom", {})
    for field, where in _KEYED_SOURCES.items():
        if key := source.get(field):
            value = f"<set to the key '{key.get('key')}' {where} '{key.get('name')}'>\t{_optional(key)}"
    if own := source.get("fieldRef"):
        value = f" ({own.get('apiVersion', 'v1')}:{own.get('fieldPath')})"
    if amount := source.get("resourceFieldRef"):
        value = f" ({amount.get('resource')})"
    return f"{variable['name']}:\t{value}"


def _mount(mount: Json) -> str:
    part = f',path="{mount["subPath"]}"' if "subPath" in mount else ""
    return f"{mount['mountPath']} from {mount['name']} ({'ro' if mount.get('readOnly') else 'rw'}{part})"


def volume(spec: Json) -> Lines:
    for source in sorted(spec.keys() - {"name"}):
        meaning, details = _VOLUMES.get(source, (source, []))
        yield f"Type:\t{meaning}"
        for title, field, default in details:
            yield f"{title}:\t{cell_text(spec[source].get(field, default))}"
