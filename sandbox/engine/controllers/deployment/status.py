"""A Deployment's counters and conditions."""

from operator import gt

from sandbox.engine.controllers.deployment.rollout import Rollout, counted, wanted
from sandbox.engine.controllers.replicas import counters
from sandbox.engine.events.workloads import TimedOut
from sandbox.engine.objects.conditions import condition, renewed, without_condition
from sandbox.engine.objects.durations import time_of, timestamp
from sandbox.engine.records import SECOND, Json

_DONE = "NewReplicaSetAvailable"


def _set(rollout: Rollout, name: str, state: str, reason: str, message: str, *, again: bool = False) -> None:
    present = condition(rollout.status, name)
    if again or present.get("reason") != reason or present.get("status") != state:
        now = rollout.cluster.now
        new = renewed(present, now, name, state, reason, message, lastUpdateTime=timestamp(now))
        others = [each for each in rollout.status.get("conditions", ()) if each is not present]
        rollout.status = rollout.status | {"conditions": [*others, new]}  # the latest to change comes last


def set_progress(rollout: Rollout, state: str, reason: str, message: str, *, again: bool = False) -> None:
    _set(rollout, "Progressing", state, reason, message, again=again)


def _progress(rollout: Rollout) -> str:
    reason: str = condition(rollout.status, "Progressing").get("reason", "")
    return reason


def note_pause(rollout: Rollout) -> None:
    """Time spent paused does not count against the progress deadline."""
    if rollout.spec.get("paused"):
        if _progress(rollout) != TimedOut.reason:
            set_progress(rollout, "Unknown", "DeploymentPaused", "Deployment is paused")
    elif _progress(rollout) == "DeploymentPaused":
        set_progress(rollout, "Unknown", "DeploymentResumed", "Deployment is resumed")


def count(rollout: Rollout) -> None:
    replicas = ready = available = asked = 0
    for each in rollout.all:
        replicas += counted(each, "replicas")
        ready += counted(each, "readyReplicas")
        available += counted(each)
        asked += wanted(each)
    rollout.status = counters(
        observedGeneration=rollout.deployment.generation,
        replicas=replicas,
        updatedReplicas=counted(rollout.new, "replicas") if rollout.new else 0,
        readyReplicas=ready,
        availableReplicas=available,
        unavailableReplicas=max(asked - available, 0),
        collisionCount=rollout.status.get("collisionCount", 0),
    ) | {"conditions": rollout.status.get("conditions", [])}
    if available >= rollout.replicas - rollout.max_unavailable:
        _set(rollout, "Available", "True", "MinimumReplicasAvailable", "Deployment has minimum availability.")
    else:
        _set(
            rollout,
            "Available",
            "False",
            "MinimumReplicasUnavailable",
            "Deployment does not have minimum availability.",
        )


def is_complete(rollout: Rollout) -> bool:
    status = rollout.status
    return bool(
        rollout.replicas
        == status.get("replicas", 0)
        == status.get("updatedReplicas", 0)
        == status.get("availableReplicas", 0)
    )


def count_and_judge(rollout: Rollout) -> None:
    before, new = rollout.status, rollout.new
    if new and (rollout.just_created or not _progress(rollout)):
        reason, verb = (
            ("NewReplicaSetCreated", "Created") if rollout.just_created else ("FoundNewReplicaSet", "Found")
        )
        set_progress(rollout, "True", reason, f'{verb} new replica set "{new.name}"', again=True)
    count(rollout)
    # A rollout that has finished is not timed again, whatever becomes of its pods.
    if _progress(rollout) != _DONE or rollout.status.get("replicas") != rollout.status.get("updatedReplicas"):
        _judge(
            rollout, before, f'ReplicaSet "{new.name}"' if new else f'Deployment "{rollout.deployment.name}"'
        )
    failures = [failure for each in rollout.all if (failure := condition(each.status, "ReplicaFailure"))]
    if failures:
        _set(rollout, "ReplicaFailure", "True", failures[-1]["reason"], failures[-1]["message"])
    else:
        rollout.status = without_condition(rollout.status, "ReplicaFailure")


def _judge(rollout: Rollout, before: Json, subject: str) -> None:
    cluster, deployment = rollout.cluster, rollout.deployment
    if is_complete(rollout):
        set_progress(rollout, "True", _DONE, f"{subject} has successfully progressed.")
        cluster.cancel_timer(deployment.kind, deployment.key)
        return
    if any(map(gt, _advance(rollout.status), _advance(before), strict=True)):
        set_progress(rollout, "True", "ReplicaSetUpdated", f"{subject} is progressing.", again=True)
    progress = condition(rollout.status, "Progressing")
    if progress.get("reason", "") in ("", _DONE, TimedOut.reason):
        return
    allowed = rollout.spec["progressDeadlineSeconds"] * SECOND
    deadline = time_of(progress["lastUpdateTime"]) + allowed
    if cluster.now > deadline:
        set_progress(rollout, "False", TimedOut.reason, f"{subject} has timed out progressing.")
        cluster.emit(deployment, TimedOut(allowed))
    else:
        cluster.wake_at(deployment.kind, deployment.key, deadline + SECOND)


def _advance(status: Json) -> tuple[int, ...]:
    """Any of these rising is progress."""
    updated = status.get("updatedReplicas", 0)
    return (
        updated,
        updated - status.get("replicas", 0),
        status.get("readyReplicas", 0),
        status.get("availableReplicas", 0),
    )
