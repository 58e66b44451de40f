"""Telling a controller which of its pods have its present template, whose hash only Kubernetes can make."""

from contextlib import suppress

from msgspec.structs import replace

from sandbox.engine.admission.workloads import TEMPLATE_GENERATION_NOTE
from sandbox.engine.apiserver.pods import rewrite
from sandbox.engine.cluster import Cluster
from sandbox.engine.controllers.deployment import rollout
from sandbox.engine.errors import ApiError
from sandbox.engine.identity import template_hash
from sandbox.engine.importing.loading import infer
from sandbox.engine.importing.templates import could_be_from, is_observed, template_from
from sandbox.engine.indexes.rosters import REVISION, TEMPLATE_GENERATION
from sandbox.engine.objects.metadata import owner_of, owner_reference, shared_metadata
from sandbox.engine.records import Json, Pod, Resource

_KIND = "ControllerRevision"


def match_replica_sets(cluster: Cluster, deployment: Resource) -> None:
    sets, template = cluster.owned_by(deployment, "ReplicaSet"), deployment.spec["template"]
    if not (current := _current_set(cluster, deployment, sets)):
        return
    for each in sets:
        own, spec = each.spec["template"], each.spec
        if each is current and not rollout.same_template(own, template):
            hashed = {key: value for key, value in own["metadata"]["labels"].items() if key == rollout.HASH}
            labels = template["metadata"]["labels"] | hashed
            spec = spec | {"template": template | {"metadata": template["metadata"] | {"labels": labels}}}
            if each.origin == "inferred":
                selector = deployment.spec["selector"]
                spec["selector"] = selector | {"matchLabels": selector.get("matchLabels", {}) | hashed}
        elif each is not current and rollout.same_template(own, template):
            # They differed in something that is masked, or that 1.34 does not have.
            marked = own["metadata"].get("annotations", {}) | {rollout.REVISION: "earlier"}
            spec = spec | {"template": own | {"metadata": own["metadata"] | {"annotations": marked}}}
        if spec is not each.spec:
            cluster.put(replace(each, body=each.body | {"spec": spec}))


def _current_set(cluster: Cluster, deployment: Resource, sets: list[Resource]) -> Resource | None:
    if not is_observed(deployment):
        return None
    template, number = deployment.spec["template"], rollout.noted(deployment, rollout.REVISION)
    numbered = [each for each in sets if number and rollout.noted(each, rollout.REVISION) == number]
    if numbered and not deployment.spec.get("paused"):
        return numbered[0]
    if equal := [each for each in sets if rollout.same_template(each.spec["template"], template)]:
        return max(equal, key=rollout.wanted)
    guesses = [each for each in sets if each.origin == "inferred" and rollout.wanted(each)]
    if len(guesses) == 1 and 0 < deployment.status.get("updatedReplicas", 0) == deployment.status.get(
        "replicas"
    ):
        return guesses[0]
    alike = [
        each for each in guesses if could_be_from(cluster.shape(cluster.pods_of(each.uid)[-1]), template)
    ]
    return alike[-1] if alike else None


def match_revisions(cluster: Cluster, owner: Resource) -> None:
    """For a StatefulSet or DaemonSet."""
    prefix = "" if owner.kind == "StatefulSet" else f"{owner.name}-"
    template, pods = owner.spec["template"], cluster.pods_of(owner.uid)
    by_name: dict[str, list[Pod]] = {}
    for pod in pods:
        label = cluster.shape(pod).labels.get(REVISION)
        by_name.setdefault(prefix + label if label else "", []).append(pod)
    known = sorted(cluster.owned_by(owner, _KIND), key=lambda each: each.body.get("revision", 0))
    current = _current_revision(cluster, owner, known, by_name)
    if unlabelled := [pod for pod in by_name.pop("", ()) if could_be_from(cluster.shape(pod), template)]:
        current = current or f"{owner.name}-{template_hash(template)}"
        for pod in unlabelled:
            metadata = shared_metadata(cluster.shape(pod).template)
            metadata["labels"] = metadata.get("labels", {}) | {REVISION: current.removeprefix(prefix)}
            rewrite(cluster, pod, metadata, cluster.shape(pod).spec)
    number = max((each.body.get("revision", 0) for each in known), default=0)
    for name, of_revision in by_name.items():
        if name != current and not cluster.get(_KIND, owner.namespace, name):
            number += 1
            _store(cluster, owner, name, template_from(cluster, of_revision), number)
    if current:
        is_last = known and known[-1].name == current and known[-1].body.get("revision") == number
        _store(cluster, owner, current, template, number + (not is_last))


def _current_revision(
    cluster: Cluster, owner: Resource, known: list[Resource], by_name: dict[str, list[Pod]]
) -> str:
    if not is_observed(owner):
        return ""
    newest_first = sorted(filter(None, by_name), key=lambda name: -by_name[name][-1].serial)
    generation = owner.annotations.get(TEMPLATE_GENERATION_NOTE, "")
    if owner.origin == "inferred":
        return max(newest_first, key=lambda name: _generation(cluster, by_name[name]), default="")
    if name := owner.status.get("updateRevision") or (
        known and known[-1].origin == "exported" and known[-1].name
    ):
        return str(name)
    if stamped := [name for name in newest_first if str(_generation(cluster, by_name[name])) == generation]:
        return stamped[0]
    updated = owner.status.get("updatedNumberScheduled", 0)
    if len(newest_first) == 1 and updated:
        return newest_first[0]
    if (
        "desiredNumberScheduled" in owner.status
        and owner.status.get("currentNumberScheduled")
        and not updated
    ):
        return ""
    template = owner.spec["template"]
    return next(
        (name for name in newest_first if could_be_from(cluster.shape(by_name[name][-1]), template)), ""
    )


def _generation(cluster: Cluster, pods: list[Pod]) -> int:
    """Of a DaemonSet's template, when the last of these was made from it."""
    label = cluster.shape(pods[-1]).labels.get(TEMPLATE_GENERATION, "")
    return int(label) if label.isdecimal() else -1


def _store(cluster: Cluster, owner: Resource, name: str, template: Json, number: int) -> None:
    body = {"data": {"spec": {"template": {"$patch": "replace", **template}}}, "revision": number}
    if old := cluster.get(_KIND, owner.namespace, name):
        if old.body != body:
            cluster.put(replace(old, body=body))
        return
    labels = template["metadata"].get("labels", {}) | {REVISION: name.rpartition("-")[2]}
    metadata = {"name": name, "namespace": owner.namespace, "labels": labels}
    with suppress(ApiError):  # no revision can have that name
        infer(
            cluster,
            _KIND,
            {"metadata": metadata | {"ownerReferences": [owner_reference(owner_of(owner))]}, **body},
            "",
        )
