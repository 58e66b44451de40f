"""Running pods until enough of them have succeeded, or too many have failed."""

from sandbox.engine.admission.workloads import managed_elsewhere
from sandbox.engine.cluster import Cluster, Controller
from sandbox.engine.controllers import retries
from sandbox.engine.controllers.job import outcomes, pods
from sandbox.engine.controllers.job.tally import FAILING, SUCCEEDING, Tally, Verdict
from sandbox.engine.controllers.ownership import claim_roster
from sandbox.engine.controllers.replicas import counters
from sandbox.engine.errors import ApiError
from sandbox.engine.events.jobs import (
    JobCompleted,
    JobExpired,
    JobFailed,
    JobResumed,
    JobRetries,
    JobSuspended,
)
from sandbox.engine.events.workloads import CreateFailed
from sandbox.engine.objects.conditions import condition, holds, with_condition
from sandbox.engine.objects.durations import LONGEST, time_of, timestamp
from sandbox.engine.records import MINUTE, SECOND, Json, Resource

_ALL_DONE = Verdict(SUCCEEDING, "CompletionsReached", "Reached expected number of succeeded pods")


def ending(job: Resource) -> Json:
    """Its Complete or Failed condition, or an empty mapping."""
    return condition(job.status, "Complete") or condition(job.status, "Failed")


def sync(cluster: Cluster, key: str) -> None:
    job = cluster.resources.get(key)
    if not job:
        return
    news = outcomes.take(cluster, job)
    if managed_elsewhere(job.spec):
        return
    if ended := ending(job):
        _expire(cluster, job, time_of(ended["lastTransitionTime"]))
        return
    claim_roster(cluster, job)
    tally, spec = Tally(cluster, job), job.spec
    tally.count(news)
    status = {field: value for field, value in job.status.items() if field in ("conditions", "startTime")}
    if not spec["suspend"] and ("startTime" not in status or holds(status, "Suspended")):
        status["startTime"] = timestamp(cluster.now)
    verdict = _earlier_verdict(status) or tally.verdict(
        restarts=_restarts(cluster, job), overdue=_overdue(cluster, job, status)
    )
    if verdict:
        _wind_down(cluster, job, tally, verdict)
    else:
        if tally.failed > job.status.get("failed", 0) or any(each.action == "Ignore" for each in news):
            streak = tally.streak if tally.per_index is None else tally.streaks.get(news[-1].index)
            if streak and streak.retry_at > cluster.now:
                cluster.emit(job, JobRetries(streak.retry_at - cluster.now))
        _manage(cluster, job, tally)

    unfinished = pods.unfinished(cluster, job)
    active = [pod for pod in unfinished if pod.deleted is None]
    if not verdict and not active and tally.succeeded >= spec.get("completions", 1):
        verdict = _ALL_DONE
        pods.dismiss(cluster, job, unfinished)
    if verdict:
        status = _concluded(cluster, job, status, verdict, pods_left=bool(unfinished))
    elif spec["suspend"] != holds(status, "Suspended"):
        status = _noting_suspension(cluster, job, status)
    status |= counters(active=len(active)) | tally.status()
    ready = sum(pod.ready for pod in active)
    cluster.set_status(
        job,
        status
        | {"terminating": len(unfinished) - len(active), "uncountedTerminatedPods": {}, "ready": ready},
    )


def _earlier_verdict(status: Json) -> Verdict | None:
    found = condition(status, SUCCEEDING) or condition(status, FAILING)
    return Verdict(found["type"], found["reason"], found["message"]) if found else None


def _restarts(cluster: Cluster, job: Resource) -> int:
    in_place = job.spec["template"]["spec"]["restartPolicy"] == "OnFailure"
    return sum(map(pods.restarts, pods.unfinished(cluster, job))) if in_place else 0


def _overdue(cluster: Cluster, job: Resource, status: Json) -> bool:
    if "activeDeadlineSeconds" not in job.spec or job.spec["suspend"]:
        return False
    return _reached(cluster, job, time_of(status["startTime"]), job.spec["activeDeadlineSeconds"])


def _reached(cluster: Cluster, job: Resource, start: int, seconds: int) -> bool:
    """Whether that long has passed. If not, the Job is woken when it has."""
    at = start + min(seconds * SECOND, LONGEST)
    if at > cluster.now:
        cluster.wake_at(job.kind, job.key, at)
    return at <= cluster.now


def _expire(cluster: Cluster, job: Resource, ended: int) -> None:
    seconds = job.spec.get("ttlSecondsAfterFinished")
    if seconds is not None and _reached(cluster, job, ended, seconds):
        cluster.emit(job, JobExpired(seconds * SECOND))
        cluster.remove(job)


def _manage(cluster: Cluster, job: Resource, tally: Tally) -> None:
    try:
        pods.manage(cluster, job, tally)
    except ApiError as error:
        wait = retries.retry_later(cluster, job, error.denial, SECOND, MINUTE)
        cluster.emit(job, CreateFailed(error.denial, wait))
    else:
        retries.succeeded(cluster, job)


def _wind_down(cluster: Cluster, job: Resource, tally: Tally, verdict: Verdict) -> None:
    """Pods that are cut short count as failed, unless the Job has succeeded without them."""
    remaining = pods.unfinished(cluster, job)
    if verdict.condition == FAILING:
        cut_short = [pod for pod in remaining if outcomes.excuse(cluster, pod)]
        judged = [outcomes.judge(cluster, job, pod, cluster.shape(pod)) for pod in cut_short]
        tally.failed += sum(each.action != "Ignore" for each in judged)
    pods.dismiss(cluster, job, remaining)
    retries.succeeded(cluster, job)


def _with(status: Json, now: int, name: str, state: bool, reason: str, message: str) -> Json:
    return with_condition(status, now, name, str(state), reason, message, lastProbeTime=timestamp(now))


def _concluded(cluster: Cluster, job: Resource, status: Json, verdict: Verdict, *, pods_left: bool) -> Json:
    """The verdict is noted at once, and made final when the last pod has stopped."""
    now, (name, reason, message) = cluster.now, verdict
    if not holds(status, name):
        status = _with(status, now, name, True, reason, message)
    if pods_left:
        return status
    if name == FAILING:
        cluster.emit(job, JobFailed(reason, message))
        return _with(status, now, "Failed", True, reason, message)
    cluster.emit(job, JobCompleted())
    return _with(status, now, "Complete", True, reason, message) | {"completionTime": timestamp(now)}


def _noting_suspension(cluster: Cluster, job: Resource, status: Json) -> Json:
    suspended = job.spec["suspend"]
    cause = JobSuspended() if suspended else JobResumed()
    cluster.emit(job, cause)
    return _with(status, cluster.now, "Suspended", suspended, f"Job{cause.reason}", cause.message(job.key))


JOB = Controller("Job", sync, outcomes.on_pod, needs="Job")
