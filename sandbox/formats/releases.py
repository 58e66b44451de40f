"""Manifests as the actions that `helm upgrade --install` takes. Without Helm's marks, that is one apply."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from sandbox.engine.actions import Action, Apply, Delete, Target
from sandbox.engine.apiserver.lookup import text_in
from sandbox.engine.events.wording import listed
from sandbox.engine.objects.annotations import PREFIX
from sandbox.engine.objects.kinds import KINDS, is_custom
from sandbox.engine.records import Json, Labels

HOOK, _RELEASE = "helm.sh/hook", ("meta.helm.sh/release-namespace", "meta.helm.sh/release-name")
_HOOK_RUNS_FOR = "10s"


class Identity(NamedTuple):
    kind: str
    namespace: str
    name: str

    @staticmethod
    def of(item: Json) -> Identity:
        kind, metadata = item["kind"], item.get("metadata")
        if is_custom(item["apiVersion"]):
            kind += f".{item['apiVersion'].rpartition('/')[0]}"
        namespaced = kind not in KINDS or KINDS[kind].namespaced
        return Identity(
            kind, namespaced * (text_in(metadata, "namespace") or "default"), text_in(metadata, "name")
        )

    def __str__(self) -> str:
        return f"{self.kind.partition('.')[0]} {self.name}"


Known = dict[Identity, Labels]
"""The objects that are in the cluster and that no other owns, with their annotations."""


def annotations_of(item: Json) -> Labels:
    match item:
        case {"metadata": {"annotations": dict(annotations)}}:
            return {key: str(value) for key, value in annotations.items()}
    return {}


def release(objects: Sequence[Json], known: Known, notices: list[str]) -> Iterator[list[Action]]:
    """In groups, between which the cluster is to settle."""
    hooks = [item for item in objects if HOOK in annotations_of(item)]
    rest = [item for item in objects if HOOK not in annotations_of(item)]
    occasion = (
        "upgrade"
        if any(Identity.of(item) in known and item["kind"] != "Namespace" for item in rest)
        else "install"
    )
    before, after = (_hooks_for(hooks, f"{when}-{occasion}") for when in ("pre", "post"))
    if skipped := [str(Identity.of(item)) for item in hooks if item not in before and item not in after]:
        notices.append(
            f"Skipped, as hooks for tests or for something other than an {occasion}: {listed(skipped)}."
        )
    yield from _run_hooks(before, known)
    if dropped := _dropped(objects, known):
        notices.append(f"Deleted, as the release no longer has them: {listed(list(map(str, dropped)))}.")
    if rest:
        yield [*(Delete(Target(*each)) for each in dropped), Apply(rest, like_kubectl=True, replacing=True)]
    yield from _run_hooks(after, known | {Identity.of(item): {} for item in before})


def _hooks_for(hooks: list[Json], event: str) -> list[Json]:
    def order(item: Json) -> tuple[int, bool, str]:
        weight = 0
        with suppress(ValueError):
            weight = int(annotations_of(item).get(f"{HOOK}-weight", "0"))
        return weight, item["kind"] in ("Pod", "Job"), Identity.of(item).name

    wanted = [item for item in hooks if event in annotations_of(item)[HOOK].replace(" ", "").split(",")]
    return sorted(wanted, key=order)


def _run_hooks(hooks: list[Json], known: Known) -> Iterator[list[Action]]:
    for item in hooks:
        earlier = [Delete(Target(*Identity.of(item)), force=True)] if Identity.of(item) in known else []
        yield [*earlier, Apply([_with_an_end(item)], like_kubectl=True)]


def _with_an_end(item: Json) -> Json:
    def ending(template: Json) -> Json:
        annotations = {f"{PREFIX}run-for": _HOOK_RUNS_FOR} | annotations_of(template)
        return template | {"metadata": (template.get("metadata") or {}) | {"annotations": annotations}}

    with suppress(AttributeError, KeyError, TypeError):  # what is malformed is refused when it is applied
        if item["kind"] == "Pod":
            return ending(item)
        if item["kind"] == "Job":
            return item | {"spec": item["spec"] | {"template": ending(item["spec"]["template"])}}
    return item


def _dropped(objects: Sequence[Json], known: Known) -> list[Identity]:
    """The release is known by the objects that it replaces, and only if Helm rendered it."""
    if not any(text_in(_labels(item), "app.kubernetes.io/managed-by") == "Helm" for item in objects):
        return []
    new = set(map(Identity.of, objects))

    def release_of(identity: Identity) -> tuple[str, ...]:
        return tuple(known[identity].get(key, "") for key in _RELEASE)

    releases = {release_of(each) for each in new if each in known} - {("", "")}
    return [
        each
        for each in known
        if each not in new
        and release_of(each) in releases
        and known[each].get("helm.sh/resource-policy") != "keep"
    ]


def _labels(item: Json) -> object:
    return item["metadata"].get("labels") if isinstance(item.get("metadata"), dict) else None
