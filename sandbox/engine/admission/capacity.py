"""How much one sandbox simulates. Kubernetes has none of these limits, so each refusal says whose it is."""

from itertools import takewhile

import msgspec

from sandbox.engine.cluster import Cluster
from sandbox.engine.errors import ApiError, forbidden
from sandbox.engine.objects.kinds import KINDS, Kind
from sandbox.engine.objects.schedules import Schedule, zone_named
from sandbox.engine.records import HOUR, MINUTE, Json

MOST_PODS = 300_000  # the largest cluster that Kubernetes supports, with all of it being replaced at once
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


def check_work(cluster: Cluster) -> None:
    """Events are held until a slice, a look ahead or a scenario's step ends, so they measure its size."""
    if len(cluster.events) > MOST_EVENTS_AT_ONCE:
        raise TooMuchWork(f"over {MOST_EVENTS_AT_ONCE:,} events in one go")
