"""What comes with workloads: Services, ConfigMaps, Secrets and RuntimeClasses."""

import re

from sandbox.engine.admission.validation.fields import Problems, dns_label
from sandbox.engine.records import Json

_NODE_PORTS = range(30000, 32768)
_KEY = "[-._a-zA-Z0-9]+"


def check_service(problems: Problems, item: Json, old: Json | None) -> None:
    spec = item["spec"]
    ports = spec.get("ports", ())
    if not ports and spec["type"] != "ExternalName" and spec.get("clusterIP") != "None":
        problems.required("spec.ports")
    for position, port in enumerate(ports):
        if len(ports) > 1 and not port.get("name"):
            problems.required(f"spec.ports[{position}].name")
        problems.between(f"spec.ports[{position}].port", port.get("port", 0), 1, 65535)
    # A Service that becomes a ClusterIP one loses the node ports that it had.
    had_node_ports = old is not None and old["spec"]["type"] != "ClusterIP"
    for position, port in enumerate(ports):
        path, number = f"spec.ports[{position}].nodePort", port.get("nodePort")
        if number and spec["type"] == "ClusterIP" and not had_node_ports:
            problems.forbidden(path, "may not be used when `type` is 'ClusterIP'")
        elif number and number not in _NODE_PORTS:
            valid = f"The range of valid ports is {_NODE_PORTS[0]}-{_NODE_PORTS[-1]}"
            problems.invalid(path, number, f"provided port is not in the valid range. {valid}")


def check_keys(problems: Problems, item: Json, old: Json | None) -> None:
    for key in item.get("data", ()):
        if not re.fullmatch(_KEY, key):
            examples = (
                f"e.g. 'key.name',  or 'KEY_NAME',  or 'key-name', regex used for validation is '{_KEY}'"
            )
            rule = "a valid config key must consist of alphanumeric characters, '-', '_' or '.'"
            problems.invalid(f"data[{key}]", key, f"{rule} ({examples})")


def check_runtime_class(problems: Problems, item: Json, old: Json | None) -> None:
    handler = item.get("handler", "")
    problems.each("handler", handler, dns_label(handler))
