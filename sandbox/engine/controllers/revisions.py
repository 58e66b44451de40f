"""ControllerRevisions: the pod templates that a StatefulSet or DaemonSet has had."""

from collections.abc import Callable
from functools import cached_property

from msgspec.structs import replace

from sandbox.engine.apiserver import resources
from sandbox.engine.cluster import Cluster
from sandbox.engine.identity import template_hash
from sandbox.engine.objects.kinds import KINDS
from sandbox.engine.objects.metadata import owner_of, owner_reference
from sandbox.engine.records import Json, Resource

_KIND = KINDS["ControllerRevision"]


def template_in(revision: Resource) -> Json:
    template: Json = revision.body["data"]["spec"]["template"]
    return template


def _number(revision: Resource) -> int:
    number: int = revision.body.get("revision", 0)
    return number


class History:
    def __init__(self, cluster: Cluster, owner: Resource, hash_label: str) -> None:
        self.cluster, self.owner, self._hash_label = cluster, owner, hash_label
        self.revisions = sorted(cluster.owned_by(owner, _KIND.name), key=_number)
        self.collisions: int = owner.status.get("collisionCount", 0)

    @cached_property
    def latest(self) -> Resource:
        """Of the owner's template. Going back to an earlier one renumbers its revision. Raises ApiError."""
        data = {"spec": {"template": {"$patch": "replace", **self.owner.spec["template"]}}}
        same = next((each for each in reversed(self.revisions) if each.body.get("data") == data), None)
        if same and same is self.revisions[-1]:
            return same
        number = 1 + max(map(_number, self.revisions), default=0)
        if not same:
            return self._create(data, number)
        return self.cluster.put(replace(same, body=same.body | {"revision": number}))

    def named(self, name: str) -> Resource | None:
        return next((each for each in self.revisions if each.name == name), None)

    def _create(self, data: Json, number: int) -> Resource:
        owner, template = self.owner, self.owner.spec["template"]
        while True:
            digest = template_hash(template, self.collisions)
            name = f"{owner.name[:223]}-{digest}"
            if not self.cluster.get(_KIND.name, owner.namespace, name):
                break
            self.collisions += 1
        metadata = {
            "name": name,
            "namespace": owner.namespace,
            "labels": template["metadata"].get("labels", {}) | {self._hash_label: digest},
            "annotations": owner.annotations,
            "ownerReferences": [owner_reference(owner_of(owner))],
        }
        item = {"apiVersion": _KIND.api_version, "metadata": metadata, "data": data, "revision": number}
        return resources.create(self.cluster, _KIND, item, validated=True)

    def forget_oldest(self, in_use: Callable[[Resource], bool]) -> None:
        limit = self.owner.spec["revisionHistoryLimit"]
        if 0 <= limit < len(self.revisions):
            idle = [each for each in self.revisions if each.name != self.latest.name and not in_use(each)]
            for each in idle[: max(len(idle) - limit, 0)]:
                self.cluster.remove(each)
