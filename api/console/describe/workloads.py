"""Deployments and their ReplicaSets."""

from collections import Counter

from api.console.describe import parts
from api.console.describe.parts import Lines, section
from api.console.describe.pods import template
from api.console.session import Session
from api.kube.tables.layout import NONE, selector_text
from sandbox.engine.controllers.deployment.rollout import same_template, wanted
from sandbox.engine.records import Json, Resource

_COUNTS = {
    "updated": "updatedReplicas",
    "total": "replicas",
    "available": "availableReplicas",
    "unavailable": "unavailableReplicas",
}
_PHASES = {"Running": "Running", "Waiting": "Pending", "Succeeded": "Succeeded", "Failed": "Failed"}


def deployment(session: Session, item: Json) -> Lines:
    spec, status = item["spec"], item["status"]
    yield from parts.identity(item)
    yield f"CreationTimestamp:\t{parts.date(item['metadata']['creationTimestamp'])}"
    yield from parts.labels_of(item)
    yield from parts.annotations_of(item)
    yield f"Selector:\t{selector_text(spec['selector'])}"
    counts = (f"{status.get(field, 0)} {word}" for word, field in _COUNTS.items())
    yield f"Replicas:\t{spec['replicas']} desired | {' | '.join(counts)}"
    yield f"StrategyType:\t{spec['strategy']['type']}"
    yield f"MinReadySeconds:\t{spec.get('minReadySeconds', 0)}"
    if limits := spec["strategy"].get("rollingUpdate"):
        yield "RollingUpdateStrategy:\t{maxUnavailable} max unavailable, {maxSurge} max surge".format_map(
            limits
        )
    yield from template(spec["template"])
    yield from _conditions(status)
    old = session.owned_by(item, "ReplicaSet")
    new = [each for each in old if same_template(each.spec["template"], spec["template"])][:1]
    yield f"OldReplicaSets:\t{_replica_sets([each for each in old if each not in new])}"
    yield f"NewReplicaSet:\t{_replica_sets(new)}"


def _replica_sets(records: list[Resource]) -> str:
    shown = (f"{each.name} ({each.status['replicas']}/{wanted(each)} replicas created)" for each in records)
    return ", ".join(shown) or NONE


def replica_set(session: Session, item: Json) -> Lines:
    spec, status = item["spec"], item["status"]
    yield from parts.identity(item)
    yield f"Selector:\t{selector_text(spec['selector'])}"
    yield from parts.labels_of(item)
    yield from parts.annotations_of(item)
    yield from parts.controller(item)
    yield f"Replicas:\t{status['replicas']} current / {spec['replicas']} desired"
    phases = Counter[str](pod.phase for pod in session.cluster.pods_of(item["metadata"]["uid"]))
    yield f"Pods Status:\t{' / '.join(f'{phases[phase]} {word}' for word, phase in _PHASES.items())}"
    yield from template(spec["template"])
    yield from _conditions(status)


def _conditions(status: Json) -> Lines:
    if conditions := status.get("conditions"):
        rows = (f"{each['type']} \t{each['status']}\t{each.get('reason', '')}" for each in conditions)
        yield from section("Conditions", [*parts.ruled("Type", "Status", "Reason"), *rows])
