"""What the API server fills in for StatefulSets, DaemonSets, Jobs, CronJobs and autoscalers."""

from collections.abc import Callable

from sandbox.engine.records import Json

TEMPLATE_GENERATION_NOTE = "deprecated.daemonset.template.generation"
JOB_UID = "batch.kubernetes.io/controller-uid"
METRIC_SOURCES = {
    "Object": "object",
    "External": "external",
    "Pods": "pods",
    "Resource": "resource",
    "ContainerResource": "containerResource",
}
MODELLED_METRICS = ("Resource", "ContainerResource")
_JOB_CONTROLLER = "kubernetes.io/job-controller"


def _fill(holder: Json, **defaults: object) -> None:
    holder.update({field: value for field, value in defaults.items() if field not in holder})


def _stateful_set(spec: Json) -> None:
    _fill(spec, replicas=1, serviceName="", revisionHistoryLimit=10, podManagementPolicy="OrderedReady")
    _fill(
        spec.setdefault("persistentVolumeClaimRetentionPolicy", {}), whenDeleted="Retain", whenScaled="Retain"
    )
    strategy = spec.setdefault("updateStrategy", {})
    if "type" not in strategy:
        _fill(strategy, type="RollingUpdate", rollingUpdate={})
    if "rollingUpdate" in strategy:
        strategy["rollingUpdate"].pop("maxUnavailable", None)  # behind a feature gate that is off
        _fill(strategy["rollingUpdate"], partition=0)
    if "ordinals" in spec:
        _fill(spec["ordinals"], start=0)
    for claim in spec.get("volumeClaimTemplates", ()):
        claim.update(apiVersion="v1", kind="PersistentVolumeClaim", status={"phase": "Pending"})


def _daemon_set(spec: Json) -> None:
    _fill(spec, revisionHistoryLimit=10)
    strategy = spec.setdefault("updateStrategy", {})
    if strategy.setdefault("type", "RollingUpdate") == "RollingUpdate":
        _fill(strategy.setdefault("rollingUpdate", {}), maxUnavailable=1, maxSurge=0)


def _job(job: Json) -> None:
    """Of a Job itself: a CronJob's template is left as it was written."""
    spec = job["spec"]
    if "parallelism" not in spec:
        _fill(spec, completions=1, parallelism=1)
    _fill(
        spec,
        backoffLimit=2**31 - 1 if "backoffLimitPerIndex" in spec else 6,
        completionMode="NonIndexed",
        manualSelector=False,
        suspend=False,
        podReplacementPolicy="Failed" if "podFailurePolicy" in spec else "TerminatingOrFailed",
    )


def _cron_job(spec: Json) -> None:
    _fill(
        spec, concurrencyPolicy="Allow", suspend=False, successfulJobsHistoryLimit=3, failedJobsHistoryLimit=1
    )


def _cpu_metric(percent: object) -> list[Json]:
    target = {"type": "Utilization", "averageUtilization": percent}
    return [{"type": "Resource", "resource": {"name": "cpu", "target": target}}]


def _autoscaler(spec: Json) -> None:
    _fill(spec, minReplicas=1, maxReplicas=0, scaleTargetRef={}, metrics=_cpu_metric(80))
    if "behavior" in spec:
        doubling = {"type": "Percent", "value": 100, "periodSeconds": 15}
        four_more = {"type": "Pods", "value": 4, "periodSeconds": 15}
        up, down = (spec["behavior"].setdefault(direction, {}) for direction in ("scaleUp", "scaleDown"))
        _fill(up, stabilizationWindowSeconds=0, selectPolicy="Max", policies=[four_more, doubling])
        _fill(down, selectPolicy="Max", policies=[doubling])
        for rules in (up, down):
            rules.pop("tolerance", None)  # behind a feature gate that is off


def as_v2(autoscaler: Json) -> Json:
    """An autoscaling/v1 object as the version that is stored and served."""
    converted, spec = autoscaler | {"apiVersion": "autoscaling/v2"}, autoscaler.get("spec")
    if isinstance(spec, dict) and "targetCPUUtilizationPercentage" in spec:
        converted["spec"] = spec = dict(spec)
        spec["metrics"] = _cpu_metric(spec.pop("targetCPUUtilizationPercentage"))
    return converted


WORKLOAD_RULES: dict[str, Callable[[Json], None]] = {
    "v1.StatefulSetSpec": _stateful_set,
    "v1.DaemonSetSpec": _daemon_set,
    "v1.Job": _job,
    "v1.PodFailurePolicyOnPodConditionsPattern": lambda pattern: _fill(pattern, status="True"),
    "v1.CronJobSpec": _cron_job,
    "v2.HorizontalPodAutoscalerSpec": _autoscaler,
}


def generated_labels(job_name: str, uid: str) -> dict[str, str]:
    return {
        "controller-uid": uid,
        "job-name": job_name,
        JOB_UID: uid,
        "batch.kubernetes.io/job-name": job_name,
    }


def prepare(kind: str, item: Json, uid: str, old: Json | None) -> None:
    """What depends on the object's UID or on its past."""
    metadata = item["metadata"]
    if kind == "DaemonSet":
        generation = int(old["metadata"]["annotations"][TEMPLATE_GENERATION_NOTE]) if old else 0
        generation += not old or item["spec"]["template"] != old["spec"]["template"]
        metadata["annotations"] = metadata.get("annotations", {}) | {
            TEMPLATE_GENERATION_NOTE: str(generation)
        }
    elif kind == "Job":
        spec, of_pods = item["spec"], item["spec"]["template"]["metadata"]
        metadata["uid"] = uid
        if not old and not spec["manualSelector"]:
            of_pods["labels"] = generated_labels(metadata.get("name", ""), uid) | of_pods.get("labels", {})
            _fill(spec.setdefault("selector", {}).setdefault("matchLabels", {}), **{JOB_UID: uid})
        if "labels" in of_pods:
            _fill(metadata, labels=of_pods["labels"])


def managed_elsewhere(job_spec: Json) -> bool:
    return bool(job_spec.get("managedBy", _JOB_CONTROLLER) != _JOB_CONTROLLER)


def workload_notices(kind: str, item: Json) -> list[str]:
    """What is accepted in a decoded object, and not acted on."""
    if kind == "Job" and managed_elsewhere(item["spec"]):
        return [f"kept, but {item['spec']['managedBy']} does not run here, so it gets no pods"]
    if kind != "HorizontalPodAutoscaler":
        return []
    others = dict.fromkeys(
        m.get("type") for m in item["spec"]["metrics"] if m.get("type") not in MODELLED_METRICS
    )
    return [
        f"{name} metrics are not modelled: it acts as it would with no adapter to serve them"
        for name in others
    ]
