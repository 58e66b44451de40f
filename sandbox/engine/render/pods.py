from collections.abc import Iterator

from sandbox.engine.events.scheduler import failure_message
from sandbox.engine.objects.durations import timestamp
from sandbox.engine.objects.metadata import shared_metadata
from sandbox.engine.objects.readiness import Readiness
from sandbox.engine.objects.resources import is_sidecar, qos_class
from sandbox.engine.records import SECOND, Json, Pod, Resizing, Template
from sandbox.engine.render.containers import container_statuses


def render_pod(pod: Pod, template: Template) -> Json:
    metadata: Json = {"name": pod.name, **shared_metadata(template)}
    metadata |= {
        "uid": pod.uid,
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
        "status": _status(pod, template),
    }


def _status(pod: Pod, template: Template) -> Json:
    spec = template.spec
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
        readiness = Readiness.of(template)
        status |= container_statuses(pod, template, passes_probes=readiness.passes_probes)
        if template.resizing and not pod.finished:
            conditions += _resize_conditions(template.resizing)
        conditions += _kubelet_conditions(pod, template, status, readiness)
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
    if outside := pod.outside:
        own = {each["type"] for each in conditions}
        conditions += [each for each in outside.conditions if each["type"] not in own]
        if outside.nominated:
            status["nominatedNodeName"] = outside.nominated
    return status | {"conditions": conditions} if conditions else status


def _condition(name: str, holds: bool, since: int, reason: str = "", message: str = "") -> Json:
    entry = {
        "type": name,
        "status": str(holds),
        "lastProbeTime": None,
        "lastTransitionTime": timestamp(since),
    }
    return entry | {field: text for field, text in (("reason", reason), ("message", message)) if text}


def _kubelet_conditions(pod: Pod, template: Template, status: Json, readiness: Readiness) -> list[Json]:
    started, inits = pod.started or 0, status.get("initContainerStatuses", ())
    sidecars = {each["name"] for each in template.spec.get("initContainers", ()) if is_sidecar(each)}
    lasting = [*(each for each in inits if each["name"] in sidecars), *status["containerStatuses"]]
    unready = " ".join(each["name"] for each in lasting if not each["ready"])
    why = ("ContainersNotReady", f"containers with unready status: [{unready}]") if unready else ("", "")
    if pod.finished:
        why = ("PodCompleted" if pod.phase == "Succeeded" else "PodFailed", "")
    gated = ("ReadinessGatesNotReady", readiness.message) if readiness.closed_gates and not why[0] else why
    apps_began = any("resources" in each for each in status["containerStatuses"])
    incomplete = "" if apps_began else " ".join(each["name"] for each in inits if not each["ready"])
    waiting = ("ContainersNotInitialized", f"containers with incomplete status: [{incomplete}]")
    since = started if pod.ready_changed is None else pod.ready_changed
    return [
        *(_condition(name, holds, started) for name, holds in readiness.conditions.items()),
        _condition("PodReadyToStartContainers", not pod.finished, started),
        _condition("Initialized", not incomplete, started, *(waiting if incomplete else ())),
        _condition("Ready", pod.ready, since, *(() if pod.ready else gated)),
        _condition("ContainersReady", not unready, since, *why),
    ]


def _resize_conditions(resizing: Resizing) -> Iterator[Json]:
    if resizing.verdict:
        yield _condition("PodResizePending", True, resizing.asked, resizing.verdict, resizing.message)
    if resizing.allocated != resizing.actual:
        yield _condition(
            "PodResizeInProgress", True, resizing.accepted, resizing.error and "Error", resizing.error
        )
