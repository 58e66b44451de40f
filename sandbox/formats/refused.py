"""Manifests that were refused. They leave nothing in the cluster, so advice has to be told of them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sandbox.engine.actions import Action, Apply, Delete, Result
from sandbox.engine.objects.kinds import WORKLOADS, kind_named, resource_key
from sandbox.engine.records import Json
from sandbox.engine.simulation import Simulation

MOST_REFUSED = 50


class Attempt(NamedTuple):
    action: Action | None
    refused: Sequence[Json]


class _Identity(NamedTuple):
    kind: str
    namespace: str
    name: str


def refused_by(action: Action, results: Sequence[Result]) -> list[Json]:
    pairs = zip(_manifests(action), results, strict=False)
    return [manifest for manifest, result in pairs if result.code >= 400][:MOST_REFUSED]


def outstanding(attempts: Iterable[Attempt], sim: Simulation) -> list[Json]:
    """Of attempts in the order they were made: what is still absent, and was not tried again or given up."""
    wanted: dict[_Identity, Json] = {}
    for action, refused in attempts:
        if wanted and action:
            for identity in _superseded_by(action):
                wanted.pop(identity, None)
        wanted |= {_identity_of(manifest): manifest for manifest in refused}
    return [manifest for identity, manifest in wanted.items() if not _exists(sim, identity)][-MOST_REFUSED:]


def _manifests(action: Action) -> Sequence[Json]:
    return action.objects if isinstance(action, Apply) else ()


def _superseded_by(action: Action) -> list[_Identity]:
    if isinstance(action, Delete):
        return [_identity(action.target.kind, action.target.namespace, action.target.name or "")]
    named = [_identity_of(manifest) for manifest in _manifests(action)]
    # A bare pod may come back as a workload of the same name.
    return named + [identity._replace(kind="Pod") for identity in named if identity.kind in WORKLOADS]


def _identity_of(manifest: Json) -> _Identity:
    written = manifest.get("metadata")
    metadata = written if isinstance(written, dict) else {}
    name = metadata.get("name") or metadata.get("generateName")
    return _identity(str(manifest.get("kind")), str(metadata.get("namespace") or "default"), str(name))


def _identity(word: str, namespace: str, name: str) -> _Identity:
    kind = kind_named(word)
    if kind is None:
        return _Identity(word, namespace, name)
    return _Identity(kind.name, namespace if kind.namespaced else "", name)


def _exists(sim: Simulation, identity: _Identity) -> bool:
    if identity.kind == "Pod":
        return sim.pod(f"{identity.namespace}/{identity.name}") is not None
    return sim.resource(resource_key(*identity)) is not None
