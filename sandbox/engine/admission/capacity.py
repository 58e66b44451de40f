"""How much one sandbox simulates. Kubernetes has none of these limits, so each refusal says whose it is."""

from itertools import takewhile

import msgspec

from sandbox.engine.cluster import Cluster
from sandbox.engine.errors import ApiError, forbidden
from sandbox.engine.objects.kinds import KINDS, Kind
from sandbox.engine.objects.schedules import Schedule, zone_named
from sandbox.engine.records import HOUR, MINUTE, Json, Resource

MOST_PODS = 300_000  # the largest cluster that Kubernetes supports, with all of it being replaced at once
MOST_OBJECTS = 300_000
MOST_NODES = 10_000
MOST_SPEC_BYTES = 2**30
MOST_JOBS_OF_A_CRON_JOB = 1500  # more than a day of one a minute
MOST_EVENTS_AT_ONCE = 3_000_000
LARGEST_OBJECT = 3 * 2**20  # the API server's

_POD = KINDS["Pod"]
_POD_COUNTS = {
    "Deployment": ("replicas",),
    "ReplicaSet": ("replicas",),
    "StatefulSet": ("replicas",),
    "Job": ("parallelism", "completions"),
    "HorizontalPodAutoscaler": ("minReplicas", "maxReplicas"),
}


class TooMuchWork(Exception):
    """Ends a run, where a refusal would only be retried. `str()` is for users."""

    def __init__(self, what: str) -> None:
        super().__init__(
            f"This is more than kubesandbox simulates: {what}. Run for less time, or with fewer pods or Jobs."
        )


def _refusal(kind: Kind, name: str, why: str) -> ApiError:
    return forbidden(kind, name, f"{why} (a limit of kubesandbox, not of Kubernetes)")


def check_size(item: Json) -> None:
    if len(msgspec.msgpack.encode(item)) > LARGEST_OBJECT:
        raise ApiError(413, f"Request entity too large: limit is {LARGEST_OBJECT}")


def check_counts(kind: Kind, item: Json) -> None:
    """For a valid object. A count is refused even if a quota would hold it down, and never lowered."""
    for what, count in _pod_counts(kind.name, item).items():
        if count > MOST_PODS:
            why = f"{what} is {count:,}, and a sandbox holds at most {MOST_PODS:,} pods"
            raise _refusal(kind, item["metadata"]["name"], why)


def _pod_counts(kind: str, item: Json) -> dict[str, int]:
    if kind != "CronJob":
        return {f"spec.{field}": item["spec"].get(field, 0) for field in _POD_COUNTS.get(kind, ())}
    counts = _pod_counts("Job", item["spec"]["jobTemplate"])
    counts = {f"spec.jobTemplate.{field}": count for field, count in counts.items()}
    # Running until settled looks an hour ahead in one go.
    each = max(counts.values())
    if each * (HOUR // MINUTE) > MOST_PODS:
        counts["the number of pods that it starts in an hour"] = each * _starts_in_an_hour(item["spec"])
    return counts


def _starts_in_an_hour(spec: Json) -> int:
    starts = Schedule.parse(spec["schedule"]).after(-1, zone_named(spec.get("timeZone")))
    first = next(starts, 0)
    return len({at // MINUTE for at in (first, *takewhile(lambda at: at < first + HOUR, starts))})


def check_room_for_pod(cluster: Cluster, name: str) -> None:
    check_work(cluster)
    if len(cluster.pods) >= MOST_PODS:
        raise _refusal(_POD, name, f"a sandbox holds at most {MOST_PODS:,} pods")
    # Each pod of a StatefulSet, a DaemonSet or an Indexed Job has its own copy of the template.
    if cluster.pod_index.template_bytes >= MOST_SPEC_BYTES:
        raise _refusal(_POD, name, f"a sandbox holds at most {MOST_SPEC_BYTES // 2**30} GiB of pod specs")


def check_room_for(cluster: Cluster, kind: Kind, name: str) -> None:
    if kind.name == "Pod":
        check_room_for_pod(cluster, name)
    elif len(cluster.resources) >= MOST_OBJECTS:
        raise _refusal(kind, name, f"a sandbox holds at most {MOST_OBJECTS:,} objects besides pods")
    elif kind.name == "Node" and len(cluster.index.by_kind.get("Node", ())) >= MOST_NODES:
        raise _refusal(kind, name, f"a sandbox holds at most {MOST_NODES:,} nodes")


def check_backlog(cluster: Cluster, cron_job: Resource) -> None:
    """Each of its starts looks at all of its Jobs, so a year of them piling up would never end."""
    check_work(cluster)
    if len(cluster.index.by_owner.get(cron_job.uid, ())) >= MOST_JOBS_OF_A_CRON_JOB:
        raise TooMuchWork(f"CronJob {cron_job.name} has piled up {MOST_JOBS_OF_A_CRON_JOB:,} Jobs")


def check_work(cluster: Cluster) -> None:
    """Events are held until a slice, a look ahead or a scenario's step ends, so they measure its size."""
    if len(cluster.events) > MOST_EVENTS_AT_ONCE:
        raise TooMuchWork(f"over {MOST_EVENTS_AT_ONCE:,} events in one go")
