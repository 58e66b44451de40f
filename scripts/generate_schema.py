"""Boil an API server's OpenAPI document down to the table that the engine reads objects by.

kubectl get --raw /openapi/v2 | python scripts/generate_schema.py > sandbox/engine/objects/schema.json
"""

import json
import sys
from typing import Any

# Other built-in kinds are kept as written, so they need no fields.
READ_KINDS = {
    "ConfigMap", "ControllerRevision", "CronJob", "DaemonSet", "Deployment", "HorizontalPodAutoscaler", "Job",
    "LimitRange", "Namespace", "Node", "PersistentVolume", "PersistentVolumeClaim", "Pod",
    "PodDisruptionBudget", "PriorityClass", "ReplicaSet", "ResourceQuota", "RuntimeClass", "Secret",
    "Service", "StatefulSet", "StorageClass",
}  # fmt: skip
LEAVES = {
    "Quantity": "quantity",
    "IntOrString": "intstr",
    "Time": "string",
    "FieldsV1": "any",
    "RawExtension": "any",
}
SCALARS = {"string": "string", "boolean": "bool", "number": "any"}

document = json.load(sys.stdin)
types: dict[str, dict[str, str]] = {}
merges: dict[str, dict[str, str]] = {}


def type_of(schema: dict[str, Any]) -> str:
    if "$ref" in schema:
        return named_type(schema["$ref"].rpartition("/")[2])
    if schema["type"] == "array":
        return "[]" + type_of(schema["items"])
    if schema["type"] == "object":
        return "{}" + type_of(schema["additionalProperties"])
    return str(schema["format"]) if schema["type"] == "integer" else SCALARS[schema["type"]]


def named_type(definition: str) -> str:
    version, last = definition.split(".")[-2:]
    if last in LEAVES:
        return LEAVES[last]
    name = f"{version}.{last}"
    if name not in types:
        types[name] = {}
        for field, schema in document["definitions"][definition].get("properties", {}).items():
            types[name][field] = type_of(schema)
            if strategy := schema.get("x-kubernetes-patch-strategy"):
                key = schema.get("x-kubernetes-patch-merge-key", "")
                merges.setdefault(name, {})[field] = f"{strategy}:{key}"
    return name


kinds: dict[str, dict[str, Any]] = {}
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
    kind["versions"][api_version] = type_of(body["schema"]) if identity["kind"] in READ_KINDS else ""

sections = {"kinds": kinds, "types": types, "merges": merges}
lines = {
    title: ",\n".join(f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in sorted(section.items()))
    for title, section in sections.items()
}
print("{" + ",\n".join(f'"{title}": {{\n{text}\n}}' for title, text in lines.items()) + "}")
