"""How far a rollout has come, in the words of `kubectl rollout status`."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from api.console.failures import Failure
from sandbox.engine.objects.conditions import condition
from sandbox.engine.records import Json


class Progress(NamedTuple):
    words: str
    done: bool = False


def _counts(item: Json) -> defaultdict[str, int]:
    return defaultdict(int, item["status"])


def _is_observed(item: Json) -> bool:
    return bool(_counts(item)["observedGeneration"] >= item["metadata"]["generation"])


def _require_rolling(item: Json) -> None:
    if item["spec"]["updateStrategy"]["type"] != "RollingUpdate":
        raise Failure("rollout status is only available for RollingUpdate strategy type")


def _deployment(item: Json) -> Progress:
    name, wanted, counts = item["metadata"]["name"], item["spec"]["replicas"], _counts(item)
    if not _is_observed(item):
        return Progress("Waiting for deployment spec update to be observed...")
    if condition(item["status"], "Progressing").get("reason") == "ProgressDeadlineExceeded":
        raise Failure(f'deployment "{name}" exceeded its progress deadline')
    waiting = f'Waiting for deployment "{name}" rollout to finish:'
    updated, available = counts["updatedReplicas"], counts["availableReplicas"]
    if updated < wanted:
        return Progress(f"{waiting} {updated} out of {wanted} new replicas have been updated...")
    if counts["replicas"] > updated:
        return Progress(f"{waiting} {counts['replicas'] - updated} old replicas are pending termination...")
    if available < updated:
        return Progress(f"{waiting} {available} of {updated} updated replicas are available...")
    return Progress(f'deployment "{name}" successfully rolled out', done=True)


def _daemon_set(item: Json) -> Progress:
    _require_rolling(item)
    name, counts = item["metadata"]["name"], _counts(item)
    if not _is_observed(item):
        return Progress("Waiting for daemon set spec update to be observed...")
    waiting, wanted = f'Waiting for daemon set "{name}" rollout to finish:', counts["desiredNumberScheduled"]
    if (updated := counts["updatedNumberScheduled"]) < wanted:
        return Progress(f"{waiting} {updated} out of {wanted} new pods have been updated...")
    if (available := counts["numberAvailable"]) < wanted:
        return Progress(f"{waiting} {available} of {wanted} updated pods are available...")
    return Progress(f'daemon set "{name}" successfully rolled out', done=True)


def _stateful_set(item: Json) -> Progress:
    _require_rolling(item)
    spec, status, counts = item["spec"], item["status"], _counts(item)
    if not _is_observed(item):
        return Progress("Waiting for statefulset spec update to be observed...")
    if (unready := spec["replicas"] - counts["readyReplicas"]) > 0:
        return Progress(f"Waiting for {unready} pods to be ready...")
    updated = counts["updatedReplicas"]
    if rolling := spec["updateStrategy"].get("rollingUpdate"):
        if updated < (wanted := spec["replicas"] - rolling.get("partition", 0)):
            waiting = "Waiting for partitioned roll out to finish:"
            return Progress(f"{waiting} {updated} out of {wanted} new pods have been updated...")
        return Progress(f"partitioned roll out complete: {updated} new pods have been updated...", done=True)
    revision = status["updateRevision"]
    if revision != status["currentRevision"]:
        waiting = "waiting for statefulset rolling update to complete"
        return Progress(f"{waiting} {updated} pods at revision {revision}...")
    finished = f"{counts['currentReplicas']} pods at revision {revision}"
    return Progress(f"statefulset rolling update complete {finished}...", done=True)


PROGRESS: dict[str, Callable[[Json], Progress]] = {
    "Deployment": _deployment,
    "DaemonSet": _daemon_set,
    "StatefulSet": _stateful_set,
}
