"""Starting a Job at each time of a schedule. Of the starts it has missed, only the latest is made up for."""

from datetime import timedelta, tzinfo
from functools import lru_cache
from itertools import islice

from sandbox.engine.admission.capacity import check_backlog
from sandbox.engine.admission.decoding import decode
from sandbox.engine.apiserver import resources
from sandbox.engine.cluster import Cluster, Controller
from sandbox.engine.controllers import retries
from sandbox.engine.controllers.job import ending
from sandbox.engine.errors import ApiError
from sandbox.engine.events.jobs import (
    JobCreated,
    JobDeleted,
    JobMissing,
    JobRefused,
    JobSeenFinished,
    JobStillActive,
    ManyStartsMissed,
)
from sandbox.engine.objects.durations import EPOCH, time_of, timestamp
from sandbox.engine.objects.kinds import KINDS
from sandbox.engine.objects.metadata import owner_of, owner_reference
from sandbox.engine.objects.schedules import Schedule, zone_named
from sandbox.engine.records import SECOND, Json, Memo, Resource

_JOB = KINDS["Job"]
_MANY_MISSED = 100


class Skipped(Memo, frozen=True):
    """The latest start that was put off, so that it is reported once."""

    at: int


def sync(cluster: Cluster, key: str) -> None:
    cron = cluster.resources.get(key)
    if not cron:
        return
    status = dict(cron.status)
    active = _still_active(cluster, cron, status.pop("active", []))
    _keep_history(cluster, cron, status)
    if cron.spec["suspend"]:
        cluster.cancel_timer(cron.kind, key)
        retries.succeeded(cluster, cron)
    else:
        try:
            _start_if_due(cluster, cron, status, active)
        except ApiError as error:
            cluster.emit(cron, JobRefused(error.denial))
            retries.retry_later(cluster, cron, error.denial)
        else:
            retries.succeeded(cluster, cron)
    cluster.set_status(cron, {"active": active, **status} if active else status)


def _still_active(cluster: Cluster, cron: Resource, references: list[Json]) -> list[Json]:
    active = []
    for reference in references:
        job = cluster.get(_JOB.name, cron.namespace, reference["name"])
        if not job or job.uid != reference["uid"]:
            cluster.emit(cron, JobMissing(reference["name"]))
        elif ended := ending(job):
            cluster.emit(cron, JobSeenFinished(job.name, ended["type"]))
        else:
            active.append(reference)
    return active


def _keep_history(cluster: Cluster, cron: Resource, status: Json) -> None:
    jobs = cluster.owned_by(cron, _JOB.name)
    if successes := [job.status["completionTime"] for job in jobs if "completionTime" in job.status]:
        status["lastSuccessfulTime"] = max(*successes, status.get("lastSuccessfulTime", ""))
    for outcome, limit in (("Complete", "successfulJobsHistoryLimit"), ("Failed", "failedJobsHistoryLimit")):
        ended = [job for job in jobs if ending(job).get("type") == outcome]
        for job in ended[: max(len(ended) - cron.spec[limit], 0)]:
            cluster.emit(cron, JobDeleted(job.name))
            cluster.remove(job)


@lru_cache(maxsize=1024)
def _first_after(schedule: Schedule, start: int, zone: tzinfo) -> int | None:
    return next(schedule.after(start, zone), None)


def _start_if_due(cluster: Cluster, cron: Resource, status: Json, active: list[Json]) -> None:
    now, spec = cluster.now, cron.spec
    schedule, zone = Schedule.parse(spec["schedule"]), zone_named(spec.get("timeZone"))
    last = time_of(status["lastScheduleTime"]) if "lastScheduleTime" in status else cron.created
    missed, following = [], _first_after(schedule, last, zone)
    if following is not None and following <= now:
        missed = list(islice(schedule.between(last, now, zone), _MANY_MISSED + 2))
        following = _first_after(schedule, missed[0] if missed else last, zone)
    cluster.cancel_timer(cron.kind, cron.key)
    if following is not None:
        cluster.wake_at(cron.kind, cron.key, following)
    if "startingDeadlineSeconds" in spec:
        missed = [at for at in missed if now - at < spec["startingDeadlineSeconds"] * SECOND]
    if not missed:
        return
    if active and spec["concurrencyPolicy"] == "Forbid":
        if cluster.recall(Skipped, cron.key) != Skipped(missed[0]):
            cluster.remember(cron.key, Skipped(missed[0]))
            cluster.emit(cron, JobStillActive())
        return
    if len(missed) - 1 > _MANY_MISSED:
        cluster.emit(cron, ManyStartsMissed())
    name = f"{cron.name}-{(int(EPOCH.timestamp()) + missed[0] // SECOND) // 60}"
    while active and spec["concurrencyPolicy"] == "Replace" and active[0]["name"] != name:
        running = cluster.resources[f"{_JOB.name}/{cron.namespace}/{active.pop(0)['name']}"]
        cluster.emit(cron, JobDeleted(running.name, replaced=True))
        cluster.remove(running)
    # Jobs are named by the minute, so `@every 10s` starts no more than one in each.
    if not cluster.get(_JOB.name, cron.namespace, name):
        check_backlog(cluster, cron)
        job = _create(cluster, cron, name, missed[0], zone)
        cluster.emit(cron, JobCreated(name))
        identity = {"namespace": job.namespace, "name": name, "uid": job.uid}
        active.append({"kind": job.kind, **identity, "apiVersion": job.api_version})
    status["lastScheduleTime"] = timestamp(missed[0])


def _create(cluster: Cluster, cron: Resource, name: str, at: int, zone: tzinfo) -> Resource:
    template = cron.spec["jobTemplate"]
    local = (EPOCH + timedelta(milliseconds=at)).astimezone(zone).isoformat().replace("+00:00", "Z")
    metadata = {
        "name": name,
        "namespace": cron.namespace,
        "labels": template["metadata"].get("labels"),
        "annotations": template["metadata"].get("annotations", {})
        | {"batch.kubernetes.io/cronjob-scheduled-timestamp": local},
        "ownerReferences": [owner_reference(owner_of(cron))],
    }
    item = {"apiVersion": _JOB.api_version, "metadata": metadata, "spec": template["spec"]}
    return resources.create(cluster, _JOB, decode(item, _JOB.versions[_JOB.api_version])[0])


CRON_JOB = Controller("CronJob", sync)
