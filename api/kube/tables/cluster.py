"""Nodes, namespaces, events and configuration."""

from api.kube.tables.ages import Clock
from api.kube.tables.layout import (
    AGE,
    NAME,
    NONE,
    UNKNOWN,
    Cells,
    Layout,
    age,
    columns,
    joined,
    name,
    parts,
    wide,
)
from sandbox.engine.objects.conditions import condition
from sandbox.engine.records import Json

_ROLE_PREFIX = "node-role.kubernetes.io/"
_SOFTWARE = {
    "OS-Image": "osImage",
    "Kernel-Version": "kernelVersion",
    "Container-Runtime": "containerRuntimeVersion",
}


def node_roles(node: Json) -> str:
    labels = node["metadata"].get("labels", {})
    roles = {key.removeprefix(_ROLE_PREFIX) for key in labels if key.startswith(_ROLE_PREFIX)}
    roles.add(labels.get("kubernetes.io/role", ""))
    return joined(sorted(roles - {""}))


def _node(item: Json, clock: Clock) -> Cells:
    spec, status = parts(item)
    state = "Unknown"
    if ready := condition(status, "Ready"):
        state = "Ready" if ready.get("status") == "True" else "NotReady"
    info = status.get("nodeInfo", {})
    return [
        name(item),
        state + (",SchedulingDisabled" if spec.get("unschedulable") else ""),
        node_roles(item),
        age(item, clock),
        info.get("kubeletVersion", ""),
        _address(status, "InternalIP"),
        _address(status, "ExternalIP"),
        *(info.get(field) or UNKNOWN for field in _SOFTWARE.values()),
    ]


def _address(status: Json, kind: str) -> str:
    return next((each["address"] for each in status.get("addresses", ()) if each.get("type") == kind), NONE)


def _namespace(item: Json, clock: Clock) -> Cells:
    return [name(item), parts(item)[1].get("phase", ""), age(item, clock)]


def _event(item: Json, clock: Clock) -> Cells:
    subject, source = item.get("involvedObject", {}), item.get("source", {})
    first = item.get("firstTimestamp") or item.get("eventTime")
    last, count = item.get("lastTimestamp") or first, item.get("count") or 1
    if series := item.get("series"):
        last, count = series.get("lastObservedTime"), series.get("count", 0)
    component = source.get("component") or item.get("reportingComponent", "")
    host = source.get("host") or item.get("reportingInstance")
    return [
        clock.since(last),
        item.get("type", ""),
        item.get("reason", ""),
        "/".join(filter(None, (subject.get("kind", "").lower(), subject.get("name")))),
        subject.get("fieldPath", ""),
        f"{component}, {host}" if host else component,
        item.get("message", "").strip(),
        clock.since(first),
        count,
        name(item),
    ]


def _config_map(item: Json, clock: Clock) -> Cells:
    return [name(item), len(item.get("data", ())) + len(item.get("binaryData", ())), age(item, clock)]


def _secret(item: Json, clock: Clock) -> Cells:
    return [name(item), item.get("type", "Opaque"), len(item.get("data", ())), age(item, clock)]


def _service_account(item: Json, clock: Clock) -> Cells:
    return [name(item), len(item.get("secrets", ())), age(item, clock)]


def _lease(item: Json, clock: Clock) -> Cells:
    return [name(item), parts(item)[0].get("holderIdentity", ""), age(item, clock)]


def _role_binding(item: Json, clock: Clock) -> Cells:
    holders: dict[str, list[str]] = {"User": [], "Group": [], "ServiceAccount": []}
    for subject in item.get("subjects", ()):
        prefix = f"{subject.get('namespace', '')}/" if subject.get("kind") == "ServiceAccount" else ""
        holders.get(subject.get("kind"), []).append(prefix + subject.get("name", ""))
    role = item.get("roleRef", {})
    return [
        name(item),
        f"{role.get('kind', '')}/{role.get('name', '')}",
        age(item, clock),
        *(", ".join(names) for names in holders.values()),
    ]


_BINDING = Layout([NAME, *columns("Role"), AGE, *wide("Users", "Groups", "ServiceAccounts")], _role_binding)
LAYOUTS = {
    "Node": Layout(
        [
            NAME,
            *columns("Status", "Roles"),
            AGE,
            *columns("Version"),
            *wide("Internal-IP", "External-IP", *_SOFTWARE),
        ],
        _node,
    ),
    "Namespace": Layout([NAME, *columns("Status"), AGE], _namespace),
    "Event": Layout(
        [
            *columns("Last Seen", "Type", "Reason", "Object"),
            *wide("Subobject", "Source"),
            *columns("Message"),
            *wide("First Seen", "Count"),
            NAME | {"priority": 1},
        ],
        _event,
    ),
    "ConfigMap": Layout([NAME, *columns("Data"), AGE], _config_map),
    "Secret": Layout([NAME, *columns("Type", "Data"), AGE], _secret),
    "ServiceAccount": Layout([NAME, *columns("Secrets"), AGE], _service_account),
    "Lease": Layout([NAME, *columns("Holder"), AGE], _lease),
    "RoleBinding": _BINDING,
    "ClusterRoleBinding": _BINDING,
}
