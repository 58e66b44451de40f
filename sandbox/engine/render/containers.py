"""Containers' statuses."""

from sandbox.engine.events.images import waiting_message
from sandbox.engine.objects.containers import Role, in_run_order, undisturbed
from sandbox.engine.objects.durations import format_duration, timestamp
from sandbox.engine.records import Exit, Json, Pod, Run, Template


def container_statuses(pod: Pod, template: Template, *, passes_probes: bool) -> Json:
    spec, by_name = template.spec, {}
    for position, (role, container) in enumerate(in_run_order(spec)):
        run = pod.runs[position] if pod.runs else undisturbed(role, pod.started)
        ready = _is_ready(role, run, passes_probes=passes_probes)
        by_name[container["name"]] = _status(pod, template, container, run) | {"ready": ready}
    return {
        f"{field[:-1]}Statuses": [by_name[container["name"]] for container in spec[field]]
        for field in ("initContainers", "containers")
        if field in spec
    }


def _is_ready(role: Role, run: Run, *, passes_probes: bool) -> bool:
    if role == "init":
        return run.started is None and run.restart_at is None and run.exit is not None and not run.exit.code
    return run.started is not None and not run.crashing and (passes_probes or role == "sidecar")


def _status(pod: Pod, template: Template, container: Json, run: Run) -> Json:
    state: Json
    name, last = container["name"], run.exit
    if run.started is not None:
        state = {"running": {"startedAt": timestamp(run.started)}}
    elif run.pull and run.pull.reason:
        state = _waiting(run.pull.reason, waiting_message(run.pull.reason, container["image"]))
    elif not run.exit:
        usual = "PodInitializing" if "initContainers" in template.spec else "ContainerCreating"
        state = _waiting(pod.held_by or usual)
    elif run.crash_wait:
        where = f"container={name} pod={pod.name}_{pod.namespace}({pod.uid})"
        state = _waiting(
            "CrashLoopBackOff", f"back-off {format_duration(run.crash_wait)} restarting failed {where}"
        )
    else:
        state, last = _terminated(run.exit), run.earlier_exit
    status = {
        "name": name,
        "image": run.old_image or container["image"],
        "imageID": "",
        "started": run.started is not None,
        "restartCount": run.restarts,
        "state": state,
        "lastState": _terminated(last) if last else {},
    }
    resizing, written = template.resizing, container["resources"]
    if requests := (resizing.allocated[name] if resizing else written).get("requests"):
        status["allocatedResources"] = requests
    if run.started is not None or run.exit:
        status["resources"] = resizing.actual[name] if resizing else written
    return status


def _waiting(reason: str, message: str = "") -> Json:
    return {"waiting": {"reason": reason, "message": message} if message else {"reason": reason}}


def _terminated(end: Exit) -> Json:
    times = {"startedAt": timestamp(end.started), "finishedAt": timestamp(end.at)}
    return {"terminated": {"exitCode": end.code, "reason": end.reason, **times}}
