"""The sentence and the tables for a case, from whichever reason holds it up."""

from collections.abc import Iterator

from sandbox.advice import health, pods, rollouts, workloads
from sandbox.advice.admission import WRITTEN
from sandbox.advice.case import Case
from sandbox.advice.causes import endings, preemption, refusal, scheduling
from sandbox.advice.causes.preemption import Preemption
from sandbox.advice.types import Table
from sandbox.engine.controllers.job import ending
from sandbox.engine.errors import Denial
from sandbox.engine.events.jobs import why_failed
from sandbox.engine.records import Pod


def summary(case: Case, lost: Preemption | None = None) -> str:
    name, workload = case.subject.name, case.workload
    if case.as_sent:
        what = f"{case.subject.kind} {name}".strip() if case.subject.kind != "Pod" else name
        if case.refusal:
            return f"{what} was refused: {refusal.because(case, case.refusal)}."
        return f"{what} was refused and would be accepted now, but nothing tries a refused request again."
    if not workload:
        assert case.pod
        return f"{name} {_predicate(case, case.pod)}."
    since = f" since {lost.victim} was preempted for {lost.preemptor.name}" if lost and case.pending else ""
    return f"{name} {_progress(case)}{since}{_holdup(case)}."


def _progress(case: Case) -> str:
    assert case.workload
    if case.workload.kind == "CronJob":
        return "is held up"
    if case.workload.kind == "Job" and (ended := ending(case.workload)):
        return f"has failed, as {why_failed(ended['reason'])}"
    wanted, ready, _ = workloads.counts(case.workload)
    if case.old_pods and (case.stuck or case.denial or case.paused):
        updated = sum(pod.ready and pod.key not in case.outdated for pod in case.pods)
        return f"is stuck mid-rollout, with {ready:,} of {wanted:,} pods ready and {updated:,} of them new"
    return f"has {workloads.progress(case.workload).replace(' ready', ' pods ready')}"


def _holdup(case: Case) -> str:
    if case.paused and not case.pod and not case.denial:
        return ", because its rollout is paused"
    if case.denial and not (case.pod and case.cluster.shape(case.pod).queued):
        return (
            f", and its {_refused_thing(case, case.denial)} is refused: {refusal.because(case, case.denial)}"
        )
    if not case.pod:
        return "" if case.subject.kind == "Job" else ", and its controller has not caught up"
    if case.wedged:
        return f", and waits for ever on the old pod {case.pod.name}, which {_predicate(case, case.pod)}"
    joint = ", but" if health.runs_well(case.cluster, case.subject) else ", and"
    return f"{joint} {case.pod.name} {_predicate(case, case.pod)}"


def _refused_thing(case: Case, denial: Denial) -> str:
    if case.pod_refused or denial.code == 409:
        full = sum(pod.active for pod in case.pods) >= case.wanted
        return "surge pod" if full and case.workload and rollouts.rolling(case.workload) else "next pod"
    nouns = {
        "persistentvolumeclaims": "next claim",
        "replicasets.apps": "new ReplicaSet",
        "jobs.batch": "next Job",
    }
    return nouns.get(denial.message.partition(" ")[0], "next object")


def _predicate(case: Case, pod: Pod) -> str:
    if case.obstacles and pod.decision:
        return f"is Pending: {scheduling.because(case.obstacles, pod.decision)}"
    if case.denial:
        return f"waits for quota, which is not stock Kubernetes: {refusal.because(case, case.denial)}"
    if health.was_evicted(pod) or health.oom_kill(pod):
        return endings.what_befell(case.cluster, pod)
    return pods.verdict(case.cluster, pod).removeprefix(f"{pod.name} ").removesuffix(".")


def message(case: Case) -> str:
    """Kubernetes' own words."""
    if case.denial:
        return case.denial.message
    if case.workload and (ended := case.workload.kind == "Job" and ending(case.workload)):
        return str(ended["message"])
    if not case.pod:
        return ""
    return pods.standing(case.cluster, case.pod).message or ("OOMKilled" if health.oom_kill(case.pod) else "")


def evidence(case: Case, lost: Preemption | None = None) -> Iterator[Table]:
    if case.denial:
        yield from refusal.evidence(case, case.denial)
    elif case.obstacles and case.pod and case.pod.decision:
        yield from scheduling.evidence(case.obstacles, case.pod.decision)
        if any(value.source != WRITTEN and value.side == "requests" for value in case.values):
            yield from refusal.amounts_table(case, None)
    if case.casualty:
        yield from endings.evidence(case.casualty)
    if lost:
        yield from preemption.evidence(lost)
