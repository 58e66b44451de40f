from __future__ import annotations

from sandbox.engine.events.scheduler import failure_message
from sandbox.engine.identity import uid_of
from sandbox.engine.objects.durations import format_duration, timestamp
from sandbox.engine.objects.metadata import shared_metadata
from sandbox.engine.objects.resources import is_sidecar, qos_class
from sandbox.engine.records import SECOND, Exit, Json, Pod, Run, Template


def render_pod(pod: Pod, template: Template) -> Json:
    metadata: Json = {"name": pod.name, **shared_metadata(template)}
    metadata |= {
        "uid": uid_of(pod.entropy),
        "resourceVersion": str(pod.version),
        "generation": pod.generation,
        "creationTimestamp": timestamp(pod.created),
    }
    if pod.deleted is not None:
        metadata["deletionTimestamp"] = timestamp(pod.deleted + pod.grace * SECOND)
        metadata["deletionGracePeriodSeconds"] = pod.grace
    spec = template.spec | {"nodeName": pod.node} if pod.node else template.spec
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": metadata,
        "spec": spec,
        "status": _status(pod, spec),
    }


def _status(pod: Pod, spec: Json) -> Json:
    status: Json = {"phase": pod.phase, "qosClass": qos_class(spec)}
    conditions = []
    if ending := pod.ending:
        if pod.finished and ending.reason:
            status |= {"reason": ending.reason, "message": ending.message}
        if ending.disruption:
            conditions.append(
                _condition("DisruptionTarget", True, ending.at, ending.disruption, ending.disruption_message)
            )
    if pod.started is not None:
        status["startTime"] = timestamp(pod.started)
        status |= _container_statuses(pod, spec, pod.started)
        conditions += _kubelet_conditions(pod, status, pod.started)
    if pod.bound is not None:
        conditions.append(_condition("PodScheduled", True, pod.bound))
    elif "schedulingGates" in spec:
        why = "Scheduling is blocked due to non-empty scheduling gates"
        conditions.append(_condition("PodScheduled", False, pod.created, "SchedulingGated", why))
    elif pod.decision:
        conditions.append(
            _condition("PodScheduled", False, pod.created, "Unschedulable", failure_message(pod.decision))
        )
    if pod.waiting and pod.waiting.nominated:
        status["nominatedNodeName"] = pod.waiting.nominated
    return status | {"conditions": conditions} if conditions else status


def _condition(name: str, holds: bool, since: int, reason: str = "", message: str = "") -> Json:
    entry = {
        "type": name,
        "status": str(holds),
        "lastProbeTime": None,
        "lastTransitionTime": timestamp(since),
    }
    return entry | {field: text for field, text in (("reason", reason), ("message", message)) if text}


def _kubelet_conditions(pod: Pod, status: Json, started: int) -> list[Json]:
    unready = [each["name"] for each in status["containerStatuses"] if not each["ready"]]
    why = ("", "")
    if pod.finished:
        why = ("PodCompleted" if pod.phase == "Succeeded" else "PodFailed", "")
    elif unready:
        why = ("ContainersNotReady", f"containers with unready status: [{' '.join(unready)}]")
    since = started if pod.ready_changed is None else pod.ready_changed
    return [
        _condition("PodReadyToStartContainers", not pod.finished, started),
        _condition("Initialized", True, started),
        _condition("Ready", pod.ready, since, *why),
        _condition("ContainersReady", not unready, since, *why),
    ]


def _container_statuses(pod: Pod, spec: Json, started: int) -> Json:
    runs, undisturbed = iter(pod.runs or ()), Run(started)
    completed = Run(None, exit=Exit(0, "Completed", started, started))
    statuses = {}
    if "initContainers" in spec:
        statuses["initContainerStatuses"] = [
            _container(pod, each, next(runs, undisturbed))
            if is_sidecar(each)
            else _container(pod, each, completed) | {"ready": True}
            for each in spec["initContainers"]
        ]
    statuses["containerStatuses"] = [
        _container(pod, each, next(runs, undisturbed)) for each in spec["containers"]
    ]
    return statuses


def _container(pod: Pod, container: Json, run: Run) -> Json:
    state: Json
    last = run.exit
    if run.started is not None:
        state = {"running": {"startedAt": timestamp(run.started)}}
    elif not run.exit:
        state = {"waiting": {"reason": "ContainerCreating"}}
    elif run.restart_at is not None and run.restart_at - run.exit.at > SECOND:
        where = f"container={container['name']} pod={pod.name}_{pod.namespace}({uid_of(pod.entropy)})"
        message = f"back-off {format_duration(run.restart_at - run.exit.at)} restarting failed {where}"
        state = {"waiting": {"reason": "CrashLoopBackOff", "message": message}}
    else:
        state, last = _terminated(run.exit), run.earlier_exit
    running = run.started is not None
    # One dead container leaves the others ready, though it makes the pod unready.
    others_to_blame = any(each.started is None for each in pod.runs or ())
    return {
        "name": container["name"],
        "image": container["image"],
        "imageID": "",
        "ready": running and (pod.ready or others_to_blame),
        "started": running,
        "restartCount": run.restarts,
        "state": state,
        "lastState": _terminated(last) if last else {},
    }


def _terminated(end: Exit) -> Json:
    times = {"startedAt": timestamp(end.started), "finishedAt": timestamp(end.at)}
    return {"terminated": {"exitCode": end.code, "reason": end.reason, **times}}
