"""The built-in kinds and their fields, from a table generated out of Kubernetes 1.34's OpenAPI document."""

from importlib.resources import files
from typing import NamedTuple

import msgspec

_TABLE = msgspec.json.decode(files(__package__).joinpath("schema.json").read_bytes())

FIELDS: dict[str, dict[str, str]] = _TABLE["types"]
"""Type -> field -> its type: a scalar, another type, or one of them behind `[]` (list) or `{}` (map)."""

MERGES: dict[str, dict[str, str]] = _TABLE["merges"]
"""Type -> field -> `strategies:merge key`, for the fields that a strategic merge patch treats specially."""


class Kind(NamedTuple):
    name: str
    plural: str
    namespaced: bool
    versions: dict[str, str]  # apiVersion -> its type in FIELDS, or "" if the kind is kept unread

    @property
    def api_version(self) -> str:
        return max(self.versions)

    @property
    def group(self) -> str:
        return self.api_version.rpartition("/")[0]

    def schema(self, api_version: str) -> str:
        """Its type in FIELDS even if it is kept unread, or "" if it has none."""
        return self.versions.get(api_version) or _TABLE["unread"].get(self.name) or ""

    def _in_group(self, word: str) -> str:
        return f"{word}.{self.group}" if self.group else word

    @property
    def resource(self) -> str:
        """`deployments.apps`"""
        return self._in_group(self.plural)

    @property
    def qualified(self) -> str:
        """`Deployment.apps`"""
        return self._in_group(self.name.partition(".")[0])


KINDS = {name: Kind(name, **entry) for name, entry in _TABLE["kinds"].items()}
# Files of settings, of which a sandbox has one each. They need no name.
SINGLETONS = {
    name: Kind(name, plural, False, {api_version: ""})
    for name, plural, api_version in (
        ("KubeSchedulerConfiguration", "kubeschedulerconfigurations", "kubescheduler.config.k8s.io/v1"),
        ("Settings", "settings", "kubesandbox/v1"),
    )
}
SINGLETON_NAME = "default"
KINDS |= SINGLETONS
_BUILT_IN_GROUPS = {version.rpartition("/")[0] for kind in KINDS.values() for version in kind.versions}
_BY_WORD = {word: kind for kind in KINDS.values() for word in (kind.name.lower(), kind.plural)}

WORKLOADS = ("Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "Job", "CronJob")
SCALABLE = ("Deployment", "ReplicaSet", "StatefulSet")
SIMULATED = {
    *WORKLOADS, "ControllerRevision", "HorizontalPodAutoscaler",
    "KubeSchedulerConfiguration", "LimitRange", "Namespace", "Node", "PersistentVolume",
    "PersistentVolumeClaim", "Pod", "PodDisruptionBudget", "PriorityClass", "ResourceQuota",
    "RuntimeClass", "Service", "Settings", "StorageClass",
}  # fmt: skip


def kind_named(word: str) -> Kind | None:
    """The built-in kind that `Deployment`, `deployment` or `deployments` names."""
    return _BY_WORD.get(word.lower())


def is_custom(api_version: str) -> bool:
    """The group of a custom resource always has a dot in it."""
    group = api_version.rpartition("/")[0]
    return "." in group and group not in _BUILT_IN_GROUPS


def custom_kind(name: str, api_version: str) -> Kind:
    """Its name carries its group, since Knative's Service is not the built-in one."""
    plural = name.lower() + ("es" if name.endswith("s") else "s")
    return Kind(f"{name}.{api_version.rpartition('/')[0]}", plural, True, {api_version: ""})


def resource_key(kind: str, namespace: str, name: str) -> str:
    return f"{kind}/{namespace}/{name}"


def template_path(kind: str) -> tuple[str, ...]:
    """Where a workload keeps its pods' metadata and spec. A pod is its own template."""
    if kind == "CronJob":
        return ("spec", "jobTemplate", "spec", "template")
    return () if kind == "Pod" else ("spec", "template")
