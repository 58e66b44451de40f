"""Manifests that were refused. They leave nothing in the cluster, so advice has to be told of them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from sandbox.advice.types import Subject
from sandbox.engine.actions import Action, Apply, Create, Delete, Result, Target
from sandbox.engine.objects.kinds import WORKLOADS, kind_named
from sandbox.engine.records import Json
from sandbox.engine.simulation import Simulation


class Attempt(NamedTuple):
    action: Action | None
    refused: Sequence[Json]


def refused_by(action: Action, results: Sequence[Result]) -> list[Json]:
    pairs = zip(_manifests(action), results, strict=False)
    return [manifest for manifest, result in pairs if result.code >= 400]


def outstanding(attempts: Iterable[Attempt]) -> list[Json]:
    """Of attempts in the order they were made: what was refused, and not tried again or given up."""
    wanted: dict[Subject, Json] = {}
    for action, refused in attempts:
        if wanted and action:
            for subject in _superseded_by(action):
                wanted.pop(subject, None)
        wanted |= {subject_in(manifest): manifest for manifest in refused}
    return list(wanted.values())


def exists(sim: Simulation, subject: Subject) -> bool:
    return bool(subject.name and sim.find(Target(subject.kind, subject.namespace, subject.name)))


def subject_in(item: Json) -> Subject:
    """Of a manifest that may be malformed in any way."""
    metadata = item["metadata"] if isinstance(item.get("metadata"), dict) else {}
    name = metadata.get("name") or metadata.get("generateName") or ""
    return subject_named(str(item.get("kind", "")), str(metadata.get("namespace") or "default"), str(name))


def subject_named(word: str, namespace: str, name: str) -> Subject:
    """`word` is a kind as people write it: `Deployment`, `deployment` or `deployments`."""
    kind = kind_named(word)
    if kind is None:
        return Subject(word, namespace, name)
    return Subject(kind.name, namespace if kind.namespaced else "", name)


def _manifests(action: Action) -> Sequence[Json]:
    if isinstance(action, Create):
        return [action.item]
    return action.objects if isinstance(action, Apply) else []


def _superseded_by(action: Action) -> list[Subject]:
    if isinstance(action, Delete):
        return [subject_named(action.target.kind, action.target.namespace, action.target.name or "")]
    named = [subject_in(manifest) for manifest in _manifests(action)]
    # A bare pod may come back as a workload of the same name.
    return named + [replace(subject, kind="Pod") for subject in named if subject.kind in WORKLOADS]
