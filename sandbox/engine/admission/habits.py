"""What an import saw of a workload's pods and their template does not say. Its new pods get the same."""

from sandbox.engine.cluster import Cluster
from sandbox.engine.objects.annotations import PREFIX
from sandbox.engine.objects.kinds import WORKLOADS, resource_key
from sandbox.engine.objects.resources import all_containers
from sandbox.engine.records import Json, Labels, Memo, Resource

_REVISION_LABELS = ("pod-template-hash", "controller-revision-hash")


class Habits(Memo, frozen=True):
    """Under the key of the workload that its user made."""

    injected: Json = {}  # noqa: RUF012 - a webhook's containers, initContainers and volumes
    injected_first: bool = False  # its init containers come before the pod's own
    notes: Labels = {}  # noqa: RUF012 - annotations for every new pod
    faults: dict[str, Labels] = {}  # noqa: RUF012 - annotations for the new pods of one revision


class Injections(Memo, frozen=True):
    """Under the key of a Namespace: the containers that a webhook added to pods there."""

    names: tuple[str, ...]


def habits_key(owner: Resource) -> str:
    above = owner.owner
    if above and above.kind in WORKLOADS:
        return resource_key(above.kind, owner.namespace, above.name)
    return owner.key


def revision_in(labels: Labels) -> str:
    return next((labels[label] for label in _REVISION_LABELS if label in labels), "")


def with_habits(cluster: Cluster, owner: Resource, metadata: Json, spec: Json) -> tuple[Json, Json]:
    habits = cluster.recall(Habits, habits_key(owner))
    if not habits:
        return metadata, spec
    spec = dict(spec)
    for field, added in habits.injected.items():
        own = spec.get(field, [])
        taken = {each["name"] for each in (own if field == "volumes" else all_containers(spec))}
        if added := [each for each in added if each["name"] not in taken]:
            spec[field] = added + own if field == "initContainers" and habits.injected_first else own + added
    own_notes = metadata.get("annotations", {})
    stated = {key.partition(".")[0] for key in own_notes if key.startswith(PREFIX)}
    names = {"", *(each["name"] for each in all_containers(spec))}
    seen = habits.notes | habits.faults.get(revision_in(metadata.get("labels", {})), {})
    notes = {
        key: text
        for key, text in seen.items()
        if key.partition(".")[0] not in stated and key.partition(".")[2] in names
    }
    return metadata | {"annotations": own_notes | notes} if notes else metadata, spec
