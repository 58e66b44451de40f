"""Services, ingresses and network policies."""

from api.kube.tables.ages import Clock
from api.kube.tables.layout import (
    AGE,
    NAME,
    NONE,
    Cells,
    Layout,
    age,
    columns,
    joined,
    labels_text,
    name,
    parts,
    selector_text,
    wide,
)
from sandbox.engine.records import Json

_HOSTS_SHOWN = 3


def _service(item: Json, clock: Clock) -> Cells:
    spec, status = parts(item)
    return [
        name(item),
        spec.get("type", "ClusterIP"),
        spec.get("clusterIP") or NONE,
        _external_addresses(spec, status),
        joined(map(_port, spec.get("ports", ()))),
        age(item, clock),
        labels_text(spec.get("selector")),
    ]


def _port(port: Json) -> str:
    on_nodes = f":{port['nodePort']}" if port.get("nodePort") else ""
    return f"{port.get('port', 0)}{on_nodes}/{port.get('protocol', 'TCP')}"


def _external_addresses(spec: Json, status: Json) -> str:
    if spec.get("type") == "ExternalName":
        return str(spec.get("externalName", ""))
    if spec.get("type") == "LoadBalancer":
        return joined([*_balancers(status), *spec.get("externalIPs", ())], "<pending>")
    return joined(spec.get("externalIPs", ()))


def _balancers(status: Json) -> list[str]:
    points = status.get("loadBalancer", {}).get("ingress", ())
    return sorted({point.get("ip") or point.get("hostname", "") for point in points} - {""})


def _ingress(item: Json, clock: Clock) -> Cells:
    spec, status = parts(item)
    return [
        name(item),
        spec.get("ingressClassName", NONE),
        _hosts(spec.get("rules", [])),
        joined(_balancers(status), ""),
        "80, 443" if spec.get("tls") else "80",
        age(item, clock),
    ]


def _hosts(rules: list[Json]) -> str:
    hosts: list[str] = []
    for rule in rules:
        if len(hosts) == _HOSTS_SHOWN:
            return f"{joined(hosts)} + {len(rules) - _HOSTS_SHOWN} more..."
        if rule.get("host"):
            hosts.append(rule["host"])
    return joined(hosts, "*")


def _network_policy(item: Json, clock: Clock) -> Cells:
    return [name(item), selector_text(parts(item)[0].get("podSelector")), age(item, clock)]


LAYOUTS = {
    "Service": Layout(
        [NAME, *columns("Type", "Cluster-IP", "External-IP", "Port(s)"), AGE, *wide("Selector")], _service
    ),
    "Ingress": Layout([NAME, *columns("Class", "Hosts", "Address", "Ports"), AGE], _ingress),
    "NetworkPolicy": Layout([NAME, *columns("Pod-Selector"), AGE], _network_policy),
}
