"""The most that a workload's containers are known to use."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from sandbox.advice.health import was_evicted
from sandbox.engine.cluster import Cluster
from sandbox.engine.events.eviction import recorded_eviction
from sandbox.engine.objects.annotations import parse_annotations
from sandbox.engine.objects.containers import in_run_order, read_empty_dirs
from sandbox.engine.objects.curves import highest
from sandbox.engine.objects.resources import STORAGE
from sandbox.engine.records import Json, Pod

MEASURED = ("memory", "cpu", STORAGE)
Peaks = dict[tuple[str, str], int]
"""By container and resource. What is only assumed from a request is left out."""


def peaks(cluster: Cluster, template: Json, pods: Sequence[Pod]) -> Peaks:
    found = _annotated(template)
    for pod in pods:
        for key, value in _seen(cluster, pod):
            found[key] = max(found.get(key, 0), value)
    return found


def _annotated(template: Json) -> Peaks:
    notes: dict[str, Any] = {}
    with suppress(ValueError):  # a refused manifest may not have passed validation
        notes = parse_annotations("Pod", template.get("metadata", {}).get("annotations", {}))
    spec, found = template["spec"], {}
    if not notes:
        return {}
    containers = [container for _, container in in_run_order(spec)]
    for container in containers:
        for resource in MEASURED:
            unnamed = notes.get(resource) if container is spec["containers"][0] else None
            if curve := notes.get(f"{resource}.{container['name']}", unnamed):
                found[container["name"], resource] = highest(curve)
    for volume in read_empty_dirs(spec, notes).values():
        if volume.usage:
            key = containers[volume.writer]["name"], "memory" if volume.in_memory else STORAGE
            found[key] = found.get(key, 0) + highest(volume.usage)
    return found


def _seen(cluster: Cluster, pod: Pod) -> Iterator[tuple[tuple[str, str], int]]:
    """What `use` has set, and what it was using when it was killed or evicted."""
    shape = cluster.shape(pod)
    for container, run in zip(shape.every_container, pod.runs or (), strict=False):
        for resource, curve in zip(MEASURED, (run.memory, run.cpu, run.storage), strict=True):
            if curve:
                yield (container.name, resource), curve[-1][1]
        if run.exit and run.exit.usage:
            yield (container.name, "memory"), run.exit.usage
    if was_evicted(pod) and pod.ending and pod.ending.resource and not pod.ending.ranking:
        for name, used, _ in recorded_eviction(pod.ending.message).containers:
            yield (name, pod.ending.resource), used
    elif was_evicted(pod) and pod.ending and pod.ending.ranking:
        # The ranking has only the pod's sum, so the excess is put down to its first container.
        line, first = pod.ending.ranking[0], shape.spec["containers"][0]["name"]
        others = [each for each in shape.containers if each.name != first]
        rest = sum(
            highest(each.memory if pod.ending.resource == "memory" else each.storage) for each in others
        )
        if line.usage > max(line.request, rest):
            yield (first, pod.ending.resource), line.usage - rest
