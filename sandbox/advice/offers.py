"""A proven chain of changes, as it is shown to the user."""

from collections.abc import Iterator, Sequence

from sandbox.advice import manifests, workloads
from sandbox.advice.attempts import subject_in
from sandbox.advice.case import Case
from sandbox.advice.commands import guarded, kubectl
from sandbox.advice.fixes.change import Change, final_manifest, is_made_anew
from sandbox.advice.search import Proven
from sandbox.advice.trial import Outcome
from sandbox.advice.types import Fix, Subject
from sandbox.engine.cluster import Cluster
from sandbox.engine.events.wording import listed, plural, span
from sandbox.engine.records import MINUTE, Json

_MOST_DIFFS = 6


def title_of(changes: Sequence[Change]) -> str:
    first, *rest = [change.title for change in changes]
    return ", then ".join([first, *(title[0].lower() + title[1:] for title in rest)])


def offer(case: Case | None, proven: Proven) -> Fix:
    changes, actions, outcome = proven
    own = [effect for change in changes for effect in change.effects]
    effects = [*own, *(_on_subject(case, changes) if case else ()), *_on_the_rest(case, outcome)]
    return Fix(
        type="+".join(dict.fromkeys(change.type for change in changes)),
        title=title_of(changes),
        disrupted=len(outcome.stopped),
        actions=tuple(actions),
        side_effects=tuple(dict.fromkeys(effects)),
        diff="".join(_diffs(case, proven)),
        commands=tuple(guarded(list(_commands(proven)))),
        proof=" ".join(change.proof for change in changes if change.proof),
    )


def _commands(proven: Proven) -> Iterator[str]:
    changes, actions, outcome = proven
    for action in actions[: len(actions) - sum(len(change.last) for change in changes)]:
        yield from kubectl(outcome.origin, action)
    for change in changes:
        yield from change.commands or [line for each in change.last for line in kubectl(outcome.origin, each)]


def _on_subject(case: Case, changes: Sequence[Change]) -> Iterator[str]:
    new, kind = final_manifest(changes), case.subject.kind
    if new and is_made_anew(case, new) and new["kind"] == kind:
        if kind == "Job":
            yield "The Job is deleted and made again, so it starts from the beginning."
        elif new != case.manifest:
            yield "A pod's spec cannot be changed, so the pod is deleted and made again."
    if new and kind == "Pod" and case.pods and (owner := case.cluster.shape(case.pods[0]).owner):
        yield f"On a real cluster, make the change in the {owner.kind} {owner.name}, which owns the pod."
    retry = workloads.retry(case.cluster, case.workload) if case.workload and not new else None
    if retry and retry.at and retry.at - case.cluster.now > MINUTE:
        yield f"Its controller notices only at its next retry, in {span(retry.at - case.cluster.now)}."


def _on_the_rest(case: Case | None, outcome: Outcome) -> Iterator[str]:
    if stopped := [pod.name for pod in outcome.stopped]:
        yield f"It stops {plural(len(stopped), 'running pod')}: {listed(stopped)}."
    if cured := [each.name for each in outcome.gone if not case or each.name != case.subject.name]:
        yield f"It gets {listed(cured)} running too."


def _diffs(case: Case | None, proven: Proven) -> Iterator[str]:
    """The pods that a plan or a clean-up touches have no YAML of their own to keep in step."""
    origin, fork = proven.outcome.origin.cluster, proven.outcome.fork.cluster
    touched: dict[Subject, Json | None] = {}
    for action in (action for change in proven.changes for action in change.first):
        touched |= {subject_in(item): item for item in action.get("apply", ())}
        if target := action.get("patch") or action.get("resize"):
            touched[Subject(target.get("kind", "Pod"), target.get("namespace", ""), target["name"])] = None
    for subject, applied in list(touched.items())[:_MOST_DIFFS]:
        old = _manifest(origin, subject)
        if new := _manifest(fork, subject) if old else applied:
            yield manifests.diff(old, new)
    if case and (new := final_manifest(proven.changes)):
        yield manifests.diff(case.manifest, new)


def _manifest(cluster: Cluster, subject: Subject) -> Json | None:
    if subject.kind == "Pod":
        pod = cluster.pods.get(f"{subject.namespace}/{subject.name}")
        return manifests.of_pod(cluster, pod) if pod else None
    resource = cluster.get(subject.kind, subject.namespace, subject.name)
    return manifests.of_resource(resource) if resource else None
