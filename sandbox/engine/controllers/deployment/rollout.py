"""A Deployment with its ReplicaSets, for the length of one sync."""

from msgspec.structs import replace

from sandbox.engine.apiserver import resources
from sandbox.engine.cluster import Cluster
from sandbox.engine.events.workloads import Scaled
from sandbox.engine.identity import template_hash
from sandbox.engine.indexes.resources import oldest_first
from sandbox.engine.objects.applied import LAST_APPLIED
from sandbox.engine.objects.kinds import KINDS
from sandbox.engine.objects.metadata import owner_of, owner_reference, scaled
from sandbox.engine.records import Json, Labels, Resource

HASH = "pod-template-hash"
_OWN = "deployment.kubernetes.io/"
REVISION, HISTORY, DESIRED, MOST = (
    _OWN + name for name in ("revision", "revision-history", "desired-replicas", "max-replicas")
)


def wanted(replica_set: Resource) -> int:
    replicas: int = replica_set.body["spec"]["replicas"]
    return replicas


def counted(replica_set: Resource, field: str = "availableReplicas") -> int:
    count: int = replica_set.status.get(field, 0)
    return count


def noted(resource: Resource, annotation: str) -> int | None:
    text = resource.annotations.get(annotation, "")
    return int(text) if text.isdecimal() and len(text) < 12 else None


def same_template(one: Json, other: Json) -> bool:
    return bool(one["spec"] == other["spec"] and _unhashed(one["metadata"]) == _unhashed(other["metadata"]))


def _unhashed(metadata: Json) -> Json:
    return metadata | {"labels": metadata.get("labels", {}) | {HASH: ""}}


class Rollout:
    def __init__(self, cluster: Cluster, deployment: Resource) -> None:
        self.cluster, self.deployment, self.spec = cluster, deployment, deployment.spec
        self.status, self.annotations = deployment.status, deployment.annotations
        self.replicas: int = self.spec["replicas"]
        self.rolls: bool = self.spec["strategy"]["type"] == "RollingUpdate"
        self.max_surge = self.max_unavailable = 0
        if self.rolls:
            limits = self.spec["strategy"]["rollingUpdate"]
            self.max_surge = scaled(limits["maxSurge"], self.replicas, round_up=True)
            # Both can round to zero, which would leave no way to move at all.
            unavailable = scaled(limits["maxUnavailable"], self.replicas, round_up=False) or int(
                not self.max_surge
            )
            self.max_unavailable = min(unavailable, self.replicas)
        self.new: Resource | None = None
        self.old: list[Resource] = []  # oldest first
        self.just_created, self.new_name = False, ""
        for each in self._claim():
            if not self.new and same_template(each.spec["template"], self.spec["template"]):
                self.new = each
            else:
                self.old.append(each)
        if self.new:
            self._make_current(self.new)

    def _claim(self) -> list[Resource]:
        cluster, deployment = self.cluster, self.deployment
        owned = cluster.owned_by(deployment, "ReplicaSet")
        orphans = cluster.index.orphans.get(("ReplicaSet", deployment.namespace), {})
        selector = cluster.index.selector_of[deployment.key]
        for each in oldest_first([*owned, *orphans.values()]) if orphans else owned:
            if selector.matches(each.labels) != bool(each.owner):
                cluster.put(replace(each, owner=None if each.owner else owner_of(deployment)))
                owned = cluster.owned_by(deployment, "ReplicaSet")
        return owned

    @property
    def all(self) -> list[Resource]:
        return [*self.old, self.new] if self.new else self.old

    def was_rescaled(self) -> bool:
        return any(wanted(each) and noted(each, DESIRED) not in (None, self.replicas) for each in self.all)

    def _sizes(self) -> Labels:
        return {DESIRED: str(self.replicas), MOST: str(self.replicas + self.max_surge)}

    def _handed_down(self) -> Labels:
        return {
            key: text
            for key, text in self.annotations.items()
            if not key.startswith(_OWN) and key != LAST_APPLIED
        }

    def _next_revision(self) -> int:
        return 1 + max([noted(each, REVISION) or 0 for each in self.old] or [0])

    def _make_current(self, new: Resource) -> None:
        """Going back to an earlier template reuses its ReplicaSet, under the next revision."""
        annotations, revision = new.annotations | self._handed_down(), noted(new, REVISION) or 0
        if revision < (next_revision := self._next_revision()):
            annotations[REVISION] = str(next_revision)
            if revision:
                annotations[HISTORY] = f"{annotations.get(HISTORY, '')},{revision}".removeprefix(",")
        wait = self.spec.get("minReadySeconds", 0)
        if annotations != new.annotations or wait != new.spec.get("minReadySeconds", 0):
            spec = {
                field: value
                for field, value in (new.spec | {"minReadySeconds": wait}).items()
                if value or field == "replicas"
            }
            self.new = self.cluster.set_spec(new, spec, annotations=annotations)
        self.annotations = self.annotations | {REVISION: annotations[REVISION]}

    def create_new(self, replicas: int) -> Resource:
        cluster, deployment, template = self.cluster, self.deployment, self.spec["template"]
        while True:
            digest = template_hash(template, self.status.get("collisionCount", 0))
            self.new_name = f"{deployment.name[: 252 - len(digest)]}-{digest}"
            if not cluster.get("ReplicaSet", deployment.namespace, self.new_name):
                break
            self.status = self.status | {"collisionCount": self.status.get("collisionCount", 0) + 1}
        labels, selector = template["metadata"].get("labels", {}) | {HASH: digest}, self.spec["selector"]
        revision = {REVISION: str(self._next_revision())}
        metadata = {
            "name": self.new_name,
            "namespace": deployment.namespace,
            "labels": labels,
            "annotations": self._handed_down() | self._sizes() | revision,
            "ownerReferences": [owner_reference(owner_of(deployment))],
        }
        spec = {
            "replicas": replicas,
            "selector": selector | {"matchLabels": selector.get("matchLabels", {}) | {HASH: digest}},
            "template": template | {"metadata": template["metadata"] | {"labels": labels}},
        }
        if "minReadySeconds" in self.spec:
            spec["minReadySeconds"] = self.spec["minReadySeconds"]
        item = {"apiVersion": "apps/v1", "metadata": metadata, "spec": spec}
        self.new = resources.create(cluster, KINDS["ReplicaSet"], item, validated=True)
        self.annotations, self.just_created = self.annotations | revision, True
        if replicas:
            cluster.emit(deployment, Scaled(self.new_name, 0, replicas))
        return self.new

    def resize(self, replica_set: Resource, replicas: int) -> bool:
        before, annotations = wanted(replica_set), replica_set.annotations | self._sizes()
        if before == replicas and annotations == replica_set.annotations:
            return False
        resized = self.cluster.set_spec(
            replica_set, replica_set.spec | {"replicas": replicas}, annotations=annotations
        )
        if replica_set is self.new:
            self.new = resized
        self.old = [resized if each is replica_set else each for each in self.old]
        if before != replicas:
            self.cluster.emit(self.deployment, Scaled(replica_set.name, before, replicas))
        return before != replicas

    def forget_oldest(self) -> None:
        surplus = len(self.old) - self.spec["revisionHistoryLimit"]
        if surplus <= 0:
            return
        for each in sorted(self.old, key=lambda each: noted(each, REVISION) or 0)[:surplus]:
            if not wanted(each) and not counted(each, "replicas"):
                self.cluster.remove(each)

    def save(self) -> None:
        if self.status != self.deployment.status or self.annotations != self.deployment.annotations:
            self.cluster.put(replace(self.deployment, status=self.status, annotations=self.annotations))
