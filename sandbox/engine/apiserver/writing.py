"""Apply and patch: from a user's JSON to a stored object."""

from __future__ import annotations

from sandbox.engine.admission.decoding import DecodingError, decode
from sandbox.engine.admission.pods import tolerate_node_loss
from sandbox.engine.admission.validation import validate
from sandbox.engine.apiserver import pods, resizing, resources
from sandbox.engine.apiserver.lookup import named, rendered
from sandbox.engine.apiserver.merging import merge, with_removals
from sandbox.engine.cluster import Cluster, Controller
from sandbox.engine.errors import ApiError
from sandbox.engine.objects.kinds import SINGLETONS, Kind
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Json, Memo, Pod, Resource
from sandbox.engine.unmodelled import notices


class LastApplied(Memo, frozen=True):
    """kubectl keeps this in an annotation, where it would stop equal pods from sharing a template."""

    item: Json


class Writer:
    """One request. `warnings` gathers what the user should hear even though it succeeded."""

    def __init__(self, cluster: Cluster, kind: Kind, *, like_kubectl: bool = False) -> None:
        self.cluster, self.kind, self.like_kubectl = cluster, kind, like_kubectl
        self.warnings: list[str] = []

    def apply(self, item: Json, namespace: str, name: str) -> tuple[Pod | Resource, str]:
        """The stored object, and kubectl's word for what happened to it."""
        cluster = self.cluster
        record = named(cluster, self.kind, namespace, name)
        if isinstance(record, Resource) and self.kind.name in SINGLETONS:  # these replace the last
            outcome = self.patch(record, item | {"$patch": "replace"})
        elif record:
            last = cluster.recall(LastApplied, record.key)
            patch = item
            if self.like_kubectl:
                patch = with_removals(
                    item, last.item if last else {}, self.kind.versions.get(item["apiVersion"], "")
                )
            outcome = self.patch(record, patch)
        else:
            record, outcome = self._create(self._decoded(item, namespace)), "created"
        if self.like_kubectl:
            cluster.remember(record.key, LastApplied(item))
        return record, outcome

    def patch(self, record: Pod | Resource, patch: Json) -> str:
        cluster, old = self.cluster, rendered(self.cluster, record)
        new = self._patched(record, old, patch)
        stored: Pod | Resource
        if isinstance(record, Pod):
            tolerate_node_loss(new["spec"])
            validate(self.kind, new, old)
            stored = pods.rewrite(cluster, record, new["metadata"], new["spec"])
        else:
            stored = resources.update(cluster, self.kind, record, new, old)
        return "unchanged" if stored is record else "configured"

    def resize(self, pod: Pod, patch: Json) -> bool:
        """Whether anything changed."""
        old = rendered(self.cluster, pod)
        return resizing.resize(self.cluster, pod, old, self._patched(pod, old, patch)["spec"]) is not pod

    def _patched(self, record: Pod | Resource, old: Json, patch: Json) -> Json:
        merged = merge(old, patch, self.kind.versions.get(old["apiVersion"], ""))
        if merged.get("kind") != old["kind"] or merged.get("apiVersion") not in tuple(self.kind.versions):
            raise ApiError(400, "the apiVersion and kind of an object cannot be changed")
        new = self._decoded(merged, record.namespace)
        if (name := new["metadata"].get("name", "")) != record.name:
            raise ApiError(
                400, f"the name of the object ({name}) does not match the name on the URL ({record.name})"
            )
        return new

    def _create(self, item: Json) -> Pod | Resource:
        if self.kind.name == "Pod":
            return pods.PodMaker(self.cluster, item["metadata"], item["spec"]).create(
                item["metadata"].get("name", "")
            )
        return resources.create(self.cluster, self.kind, item)

    def _decoded(self, item: Json, namespace: str) -> Json:
        kind, api_version = self.kind, item["apiVersion"]
        version = api_version.rpartition("/")[2]
        prefix = f'{item["kind"]} in version "{version}" cannot be handled as a {item["kind"]}'
        try:
            if type_name := kind.versions[api_version]:
                decoded, unknown = decode(item, type_name)
            else:  # only its metadata is read, and any kind with a schema has the same
                envelope, unknown = decode({"metadata": item.get("metadata")}, "v1.ConfigMap")
                decoded = item | envelope
        except DecodingError as error:
            raise ApiError(400, f"{prefix}: {error}") from None
        complaints = [f'unknown field "{path}"' for path in unknown]
        if complaints and self.like_kubectl:
            raise ApiError(400, f"{prefix}: strict decoding error: {', '.join(complaints)}")
        decoded["metadata"].pop("namespace", None)
        if kind.namespaced:
            decoded["metadata"]["namespace"] = namespace
        self.warnings += complaints + notices(kind, decoded)
        return decoded


def _forget_with_pod(cluster: Cluster, old: Pod | None, new: Pod | None, shape: PodShape) -> None:
    if old and not new and old.key not in cluster.pods:
        cluster.forget(LastApplied, old.key)


LAST_APPLIED = Controller("LastApplied", on_pod=_forget_with_pod)
