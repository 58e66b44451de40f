"""Boil an API server's OpenAPI document down to the table that the engine reads objects by.

kubectl get --raw /openapi/v2 | python scripts/generate_schema.py > sandbox/engine/objects/schema.json
"""

import json
import sys
from typing import Any

# Other built-in kinds are kept as written. Their fields serve only to refuse mistakes and to merge lists.
READ_KINDS = {
    "ConfigMap", "ControllerRevision", "CronJob", "DaemonSet", "Deployment", "Event",
    "HorizontalPodAutoscaler", "Job", "LimitRange", "Namespace", "Node", "PersistentVolume",
    "PersistentVolumeClaim", "Pod", "PodDisruptionBudget", "PriorityClass", "ReplicaSet", "ResourceQuota",
    "RuntimeClass", "Secret", "Service", "StatefulSet", "StorageClass",
}  # fmt: skip
LEAVES = {
    "Quantity": "quantity",
    "IntOrString": "intstr",
    "Time": "time",
    "MicroTime": "time",
    "JSONSchemaProps": "any",
    "FieldsV1": "any",
    "RawExtension": "any",
}
SCALARS = {"string": "string", "boolean": "bool", "number": "any"}

document = json.load(sys.stdin)
types: dict[str, dict[str, str]] = {}
merges: dict[str, dict[str, str]] = {}
holders: dict[str, str] = {}  # which definition a short name stands for


def type_of(schema: dict[str, Any]) -> str:
    if "$ref" in schema:
        return named_type(schema["$ref"].rpartition("/")[2])
    if schema["type"] == "array":
        return "[]" + type_of(schema["items"])
    if schema["type"] == "object":
        return "{}" + type_of(schema["additionalProperties"]) if "additionalProperties" in schema else "any"
    return str(schema["format"]) if schema["type"] == "integer" else SCALARS[schema["type"]]


def named_type(definition: str) -> str:
    group, version, last = definition.split(".")[-3:]
    if last in LEAVES:
        return LEAVES[last]
    name = f"{version}.{last}"
    if holders.setdefault(name, definition) != definition:
        name = f"{group}/{name}"
    if name not in types:
        types[name] = {}
        for field, schema in document["definitions"][definition].get("properties", {}).items():
            types[name][field] = type_of(schema)
            if strategy := schema.get("x-kubernetes-patch-strategy"):
                key = schema.get("x-kubernetes-patch-merge-key", "")
                merges.setdefault(name, {})[field] = f"{strategy}:{key}"
    return name


kinds: dict[str, dict[str, Any]] = {}
unread: dict[str, dict[str, Any]] = {}
for path, operations in document["paths"].items():
    if "post" not in operations or "{name}" in path:
        continue
    identity = operations["post"]["x-kubernetes-group-version-kind"]
    api_version = f"{identity['group']}/{identity['version']}".lstrip("/")
    kind = kinds.setdefault(
        identity["kind"],
        {"plural": path.rpartition("/")[2], "namespaced": "{namespace}" in path, "versions": {}},
    )
    body = next(p for p in operations["post"]["parameters"] if "schema" in p)
    if identity["kind"] in READ_KINDS:
        kind["versions"][api_version] = type_of(body["schema"])
    else:
        kind["versions"][api_version] = ""
        unread[identity["kind"]] = body["schema"]

# These come last, so that the types which the engine reads get the short names.
unread_types = {name: type_of(schema) for name, schema in unread.items()}
sections = {"kinds": kinds, "unread": unread_types, "types": types, "merges": merges}
lines = {
    title: ",\n".join(f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in sorted(section.items()))
    for title, section in sections.items()
}
print("{" + ",\n".join(f'"{title}": {{\n{text}\n}}' for title, text in lines.items()) + "}")
