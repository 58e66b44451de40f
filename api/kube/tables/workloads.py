"""The controllers of pods."""

from api.kube.tables.ages import Clock, between
from api.kube.tables.layout import (
    AGE,
    NAME,
    NONE,
    Cells,
    Layout,
    age,
    columns,
    integers,
    is_terminating,
    joined,
    labels_text,
    name,
    parts,
    selector_text,
    wide,
)
from sandbox.engine.objects.conditions import holds
from sandbox.engine.records import Json

_TEMPLATE = wide("Containers", "Images", "Selector")
_DAEMON_COUNTS = {
    "Desired": "desiredNumberScheduled",
    "Current": "currentNumberScheduled",
    "Ready": "numberReady",
    "Up-to-date": "updatedNumberScheduled",
    "Available": "numberAvailable",
}


def _containers(spec: Json) -> Cells:
    containers = spec["template"]["spec"]["containers"]
    return [joined((each.get(field, "") for each in containers), "") for field in ("name", "image")]


def _template(spec: Json) -> Cells:
    return [*_containers(spec), selector_text(spec.get("selector"))]


def _ready(spec: Json, status: Json) -> str:
    return f"{status.get('readyReplicas', 0)}/{spec['replicas']}"


def _deployment(item: Json, clock: Clock) -> Cells:
    spec, status = parts(item)
    counts = [status.get("updatedReplicas", 0), status.get("availableReplicas", 0)]
    return [name(item), _ready(spec, status), *counts, age(item, clock), *_template(spec)]


def _replica_set(item: Json, clock: Clock) -> Cells:
    spec, status = parts(item)
    counts = [spec["replicas"], status.get("replicas", 0), status.get("readyReplicas", 0)]
    return [name(item), *counts, age(item, clock), *_template(spec)]


def _stateful_set(item: Json, clock: Clock) -> Cells:
    spec, status = parts(item)
    return [name(item), _ready(spec, status), age(item, clock), *_containers(spec)]


def _daemon_set(item: Json, clock: Clock) -> Cells:
    spec, status = parts(item)
    counts = [status.get(field, 0) for field in _DAEMON_COUNTS.values()]
    nodes = labels_text(spec["template"]["spec"].get("nodeSelector"))
    return [name(item), *counts, nodes, age(item, clock), *_template(spec)]


def _job(item: Json, clock: Clock) -> Cells:
    spec, status = parts(item)
    completions = f"{status.get('succeeded', 0)}/{spec.get('completions', 1)}"
    if "completions" not in spec and spec.get("parallelism", 0) > 1:
        completions += f" of {spec['parallelism']}"
    duration = ""
    if start := status.get("startTime"):
        end = status.get("completionTime")
        duration = between(start, end) if end else clock.since(start)
    return [name(item), _job_state(item, status), completions, duration, age(item, clock), *_template(spec)]


def _job_state(job: Json, status: Json) -> str:
    for ending in ("Complete", "Failed"):
        if holds(status, ending):
            return ending
    if is_terminating(job):
        return "Terminating"
    stages = ("Suspended", "FailureTarget", "SuccessCriteriaMet")
    return next((stage for stage in stages if holds(status, stage)), "Running")


def _cron_job(item: Json, clock: Clock) -> Cells:
    spec, status = parts(item)
    last = status.get("lastScheduleTime")
    return [
        name(item),
        spec["schedule"],
        spec.get("timeZone", NONE),
        str(spec.get("suspend", False)),
        len(status.get("active", ())),
        clock.since(last) if last else NONE,
        age(item, clock),
        *_template(spec["jobTemplate"]["spec"]),
    ]


def _revision(item: Json, clock: Clock) -> Cells:
    controller = NONE
    for owner in item["metadata"].get("ownerReferences", ()):
        if owner.get("controller"):
            group = owner["apiVersion"].rpartition("/")[0]
            controller = f"{owner['kind'].lower()}{group and '.'}{group}/{owner['name']}"
    return [name(item), controller, item.get("revision", 0), age(item, clock)]


LAYOUTS = {
    "Deployment": Layout([NAME, *columns("Ready", "Up-to-date", "Available"), AGE, *_TEMPLATE], _deployment),
    "ReplicaSet": Layout([NAME, *integers("Desired", "Current", "Ready"), AGE, *_TEMPLATE], _replica_set),
    "StatefulSet": Layout([NAME, *columns("Ready"), AGE, *wide("Containers", "Images")], _stateful_set),
    "DaemonSet": Layout(
        [NAME, *integers(*_DAEMON_COUNTS), *columns("Node Selector"), AGE, *_TEMPLATE], _daemon_set
    ),
    "Job": Layout([NAME, *columns("Status", "Completions", "Duration"), AGE, *_TEMPLATE], _job),
    "CronJob": Layout(
        [
            NAME,
            *columns("Schedule", "Timezone"),
            *columns("Suspend", type="boolean"),
            *integers("Active"),
            *columns("Last Schedule"),
            AGE,
            *_TEMPLATE,
        ],
        _cron_job,
    ),
    "ControllerRevision": Layout([NAME, *columns("Controller", "Revision"), AGE], _revision),
}
