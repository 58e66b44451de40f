"""Owners: waking them, claiming pods for them, and collecting what they leave behind."""

from sandbox.engine.apiserver import resources
from sandbox.engine.apiserver.pods import delete_pod, rewrite
from sandbox.engine.cluster import ANY_KIND, Cluster, Controller, by_serial
from sandbox.engine.indexes.resources import oldest_first
from sandbox.engine.indexes.rosters import ROSTERED, STAMPED, ordinal
from sandbox.engine.objects.kinds import KINDS, resource_key
from sandbox.engine.objects.metadata import owner_of, owner_reference, shared_metadata
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Owner, Pod, Resource

_CLAIMANTS = ("ReplicaSet", "StatefulSet", "DaemonSet", "Job")


def owner_key(owner: Owner, namespace: str) -> str:
    kind = KINDS.get(owner.kind)
    return resource_key(owner.kind, namespace if not kind or kind.namespaced else "", owner.name)


def find_owner(cluster: Cluster, owner: Owner | None, namespace: str) -> Resource | None:
    found = cluster.resources.get(owner_key(owner, namespace)) if owner else None
    return found if found and owner and found.uid == owner.uid else None


def claim_pods(cluster: Cluster, owner: Resource) -> None:
    """Adopt orphans that the selector matches, and let go of pods that it no longer does."""
    selector, index = cluster.index.selector_of[owner.key], cluster.pod_index
    strays = [g for g in index.by_owner.get(owner.uid, {}).values() if not selector.matches(g.shape.labels)]
    if "" in index.by_owner:
        strays += [group for group in index.matching(owner.namespace, selector) if not group.shape.owner]
    for pod in (
        sorted([pod for group in strays for pod in group.pods.values()], key=by_serial) if strays else ()
    ):
        template = cluster.shape(pod).template
        if not _claimable(owner, pod) and not (template.owner and owner.kind in ROSTERED):
            continue
        metadata = shared_metadata(template)
        others = [each for each in metadata.get("ownerReferences", ()) if not each.get("controller")]
        metadata["ownerReferences"] = (
            others if template.owner else [owner_reference(owner_of(owner)), *others]
        )
        rewrite(cluster, pod, metadata, template.spec)


def _claimable(owner: Resource, pod: Pod) -> bool:
    if owner.kind == "StatefulSet":
        return pod.deleted is None and ordinal(pod.name, owner.name) >= 0
    return pod.active


def claim_roster(cluster: Cluster, owner: Resource) -> None:
    """The same for an owner with a roster, without reading every pod when there is nothing to do."""
    selector, index = cluster.index.selector_of[owner.key], cluster.pod_index
    roster, bare = index.rosters.get(owner.uid), index.by_owner.get("", {})
    # A selector on a label that the controller stamps would have it disown each pod as it made it.
    labels = owner.spec["template"]["metadata"].get("labels", {})
    unstamped = {label: labels[label] for label in STAMPED if label in labels}
    few_bare = len(bare) <= len(index.by_owner.get(owner.uid, ()))
    shapes = [
        each.shape for each in (bare.values() if few_bare else index.matching(owner.namespace, selector))
    ]
    if any(
        not each.owner and each.namespace == owner.namespace and selector.matches(each.labels)
        for each in shapes
    ) or (roster and not all(selector.matches(dict(each) | unstamped) for each in roster.labellings)):
        claim_pods(cluster, owner)


def _wake_owner(cluster: Cluster, owner: Owner, namespace: str) -> None:
    if owner.kind in cluster.controllers:
        cluster.wake(owner.kind, f"{owner.kind}/{namespace}/{owner.name}")


def _on_pod(cluster: Cluster, old: Pod | None, new: Pod | None, shape: PodShape) -> None:
    if not new and old and "PersistentVolumeClaim" in cluster.index.by_kind and old.key not in cluster.pods:
        _collect_if_owner(cluster, old.uid)
    if shape.owner_task:
        # Nearly always, and this runs for every change to a pod.
        if shape.owner_task in cluster.state.queue.rows:
            return
        assert shape.owner
        _wake_owner(cluster, shape.owner, shape.namespace)
        if new and not old and not new.real_uid:
            _collect_if_orphaned(cluster, shape.owner, shape.namespace)
    elif not old:
        for kind in _CLAIMANTS:
            for claimant in cluster.index.selecting(kind, shape.namespace, shape.labels):
                _wake_owner(cluster, owner_of(claimant), shape.namespace)


def _on_resource(cluster: Cluster, old: Resource | None, new: Resource | None) -> None:
    """A controller named after a kind looks after the objects of that kind, and hears of what they own."""
    subject = new or old
    assert subject
    if new and new.kind in cluster.controllers:
        cluster.wake(new.kind, new.key)
    if subject.owner:
        _wake_owner(cluster, subject.owner, subject.namespace)
        if not old and not subject.origin:  # an export need not hold the owner
            _collect_if_orphaned(cluster, subject.owner, subject.namespace)
    if not new:
        _collect_if_owner(cluster, subject.uid)


def _collect_if_owner(cluster: Cluster, uid: str) -> None:
    if uid in cluster.index.by_owner or uid in cluster.pod_index.by_owner:
        cluster.wake(OWNERSHIP.name, uid)


def _collect_if_orphaned(cluster: Cluster, owner: Owner, namespace: str) -> None:
    # An owner of an unknown kind cannot be looked for, so upstream leaves its dependents alone too.
    if (
        owner.uid
        and owner.kind in KINDS
        and owner.kind != "Pod"
        and not find_owner(cluster, owner, namespace)
    ):
        cluster.wake(OWNERSHIP.name, owner.uid)


def _collect(cluster: Cluster, owner_uid: str) -> None:
    for dependent in oldest_first(cluster.index.by_owner.get(owner_uid, {}).values()):
        if not resources.undeletable(dependent):
            resources.delete(cluster, dependent)
    for pod in cluster.pods_of(owner_uid):
        delete_pod(cluster, pod)


OWNERSHIP = Controller("GarbageCollector", _collect, _on_pod, ((ANY_KIND, _on_resource),))
