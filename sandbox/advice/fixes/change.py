"""A candidate, and the actions that carry out a chain of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

from sandbox.advice import manifests
from sandbox.advice.case import Case
from sandbox.advice.manifests import envelope, target_of, without
from sandbox.engine.controllers.job import ending
from sandbox.engine.records import Json

_CHANGEABLE_IN_A_POD = ("tolerations", "schedulingGates")


class Tier(IntEnum):
    """Fixes are offered in this order, and within a tier by how many pods they stop."""

    CAUSE = 0
    COMPROMISE = 1  # gives up a rule or an amount that someone asked for
    RETREAT = 2  # gives up the new version, or only tries again
    HARDWARE = 3


@dataclass(frozen=True)
class Change:
    type: str  # of several changes of one type, only the first that works is offered
    title: str
    tier: Tier = Tier.CAUSE
    effects: tuple[str, ...] = ()
    first: tuple[Json, ...] = ()  # actions on other objects
    manifest: Json | None = None  # the subject as it should be
    last: tuple[Json, ...] = ()  # actions on the pods that exist once the rest is done
    proof: str = ""
    commands: tuple[str, ...] = ()  # for `last`, if they take more than one for each action


def with_spec(case: Case, spec: Json) -> Json:
    """The subject with another spec for its pods."""
    return manifests.with_template(case.manifest, case.template | {"spec": spec})


def patch(kind: str, namespace: str, name: str, body: Json) -> Json:
    return {"patch": target_of(envelope(kind, name, namespace)) | {"patch": body}}


def delete(kind: str, namespace: str, name: str, **options: bool) -> Json:
    return {"delete": target_of(envelope(kind, name, namespace)) | options}


def apply(*objects: Json) -> Json:
    return {"apply": [manifests.concise(each) for each in objects]}


def final_manifest(changes: Sequence[Change]) -> Json | None:
    """Each change builds on the one before, so several edits make one rollout."""
    return next((each.manifest for each in reversed(changes) if each.manifest), None)


def actions_of(case: Case, changes: Sequence[Change]) -> list[Json]:
    return [
        *(action for change in changes for action in change.first),
        *rewriting(case, final_manifest(changes)),
        *(action for change in changes for action in change.last),
    ]


def is_made_anew(case: Case, new: Json | None) -> bool:
    """A Job's template and nearly all of a pod's spec are immutable."""
    if not new or case.as_sent or case.subject.kind not in ("Pod", "Job"):
        return False
    if new["kind"] != "Pod" or case.pods[0].node:
        return True
    return without(new["spec"], *_CHANGEABLE_IN_A_POD) != without(case.spec, *_CHANGEABLE_IN_A_POD)


def rewriting(case: Case, new: Json | None) -> Iterator[Json]:
    kind, namespace, name = case.subject.kind, case.subject.namespace, case.subject.name
    if case.as_sent:
        yield apply(new) if new else {"apply": [case.as_sent]}
    elif new and is_made_anew(case, new):
        yield delete(kind, namespace, name)
        yield apply(new)
    elif new and new != case.manifest:
        yield patch(kind, namespace, name, manifests.patch_between(case.manifest, new))
        if kind == "CronJob":
            yield from _fresh_job(case, new)


def _fresh_job(case: Case, cron_job: Json) -> Iterator[Json]:
    """The Jobs that are under way keep the template that they were made from."""
    assert case.workload
    namespace = case.subject.namespace
    under_way = [job for job in case.cluster.owned_by(case.workload, "Job") if not ending(job)]
    yield from (delete("Job", namespace, job.name) for job in under_way)
    if under_way:
        yield apply(
            envelope(
                "Job",
                under_way[-1].name[:55] + "-again",
                namespace,
                spec=cron_job["spec"]["jobTemplate"]["spec"],
            )
        )
