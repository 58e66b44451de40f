"""Objects other than pods, by kind, namespace, owner and selector."""

from collections import defaultdict
from collections.abc import Iterable
from operator import attrgetter

from sandbox.engine.indexes.labels import SelectorIndex, file_under
from sandbox.engine.objects.kinds import resource_key
from sandbox.engine.objects.selectors import Selector
from sandbox.engine.records import Labels, Resource

_SELECTING = ("Service", "PodDisruptionBudget", "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "Job")
_by_serial = attrgetter("serial")


def oldest_first(resources: Iterable[Resource]) -> list[Resource]:
    return sorted(resources, key=_by_serial)


def pod_selector(resource: Resource) -> Selector:
    written = resource.spec.get("selector")
    return Selector.of_labels(written) if resource.kind == "Service" and written else Selector.of(written)


def scale_target(autoscaler: Resource) -> str:
    reference = autoscaler.spec["scaleTargetRef"]
    return resource_key(reference["kind"], autoscaler.namespace, reference["name"])


class ResourceIndex:
    def __init__(self) -> None:
        self.by_kind: dict[str, dict[str, Resource]] = {}
        self.by_namespace: dict[tuple[str, str], dict[str, Resource]] = {}  # (kind, namespace) -> name
        self.by_owner: dict[str, dict[str, Resource]] = {}
        self.key_of: dict[str, str] = {}  # by UID
        self.orphans: dict[tuple[str, str], dict[str, Resource]] = {}  # (kind, namespace) -> key
        self.selector_of: dict[str, Selector] = {}  # by key, for the kinds that select pods
        self.autoscalers: dict[str, dict[str, bool]] = {}  # their keys, by their target's
        self._selectors: dict[str, SelectorIndex[str]] = defaultdict(SelectorIndex)

    def update(self, subject: Resource, old: Resource | None, new: Resource | None) -> None:
        key, kind, namespace = subject.key, subject.kind, subject.namespace
        file_under(self.by_kind, kind, key, new)
        file_under(self.by_namespace, (kind, namespace), subject.name, new)
        if old and new and old.body is new.body and old.uid is new.uid and old.owner is new.owner:
            self._file_by_owner(new, new)  # most changes are to a status
            return
        if old:
            self.key_of.pop(old.uid, None)
        if new:
            self.key_of[new.uid] = key
        if old and not (new and new.owner is old.owner):
            self._file_by_owner(old, None)
        if new:
            self._file_by_owner(new, new)
        if kind == "HorizontalPodAutoscaler":
            for version, entry in ((old, None), (new, True)):
                if version:
                    file_under(self.autoscalers, scale_target(version), key, entry)
        if kind in _SELECTING and not (old and new and old.spec.get("selector") == new.spec.get("selector")):
            if old:
                self._selectors[kind].file(namespace, key, self.selector_of.pop(key), present=False)
            if new:
                self.selector_of[key] = selector = pod_selector(new)
                self._selectors[kind].file(namespace, key, selector, present=True)

    def _file_by_owner(self, resource: Resource, entry: Resource | None) -> None:
        if resource.owner:
            file_under(self.by_owner, resource.owner.uid, resource.key, entry)
        else:
            file_under(self.orphans, (resource.kind, resource.namespace), resource.key, entry)

    def selecting(self, kind: str, namespace: str, labels: Labels) -> list[Resource]:
        """The objects of a kind whose pod selector matches these labels."""
        if kind not in self.by_kind:
            return []
        return oldest_first(
            self.by_kind[kind][key] for key, _ in self._selectors[kind].matching(namespace, labels)
        )
