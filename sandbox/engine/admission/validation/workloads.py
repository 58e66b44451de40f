"""Deployments and ReplicaSets, and the parts that every workload shares."""

from sandbox.engine.admission.validation.fields import (
    Problems,
    as_go,
    check_annotations,
    check_count_or_percent,
    check_labels,
    check_selector,
)
from sandbox.engine.admission.validation.pods import check_pod_spec, check_usage_targets
from sandbox.engine.objects.selectors import Selector
from sandbox.engine.records import Json


def check_template(
    problems: Problems, path: str, template: Json, claimed_volumes: tuple[str, ...] = ()
) -> None:
    annotations = template["metadata"].get("annotations", {})
    check_labels(problems, f"{path}.labels", template["metadata"].get("labels", {}))
    check_annotations(problems, f"{path}.annotations", "Pod", annotations)
    check_pod_spec(problems, f"{path}.spec", template["spec"], claimed_volumes)
    check_usage_targets(problems, f"{path}.annotations", annotations, template["spec"])


def check_replicated(
    problems: Problems, spec: Json, kind: str, claimed_volumes: tuple[str, ...] = ()
) -> None:
    """The selector and template of a workload whose pods run for ever."""
    selector = spec.get("selector")
    if selector is None:
        if kind != "DaemonSet":
            problems.required("spec.selector")
    elif not selector:
        noun = "deployment" if kind == "ReplicaSet" else kind.lower()
        problems.invalid("spec.selector", selector, f"empty selector is invalid for {noun}")
    before = len(problems)
    check_selector(problems, "spec.selector", selector)
    if len(problems) > before:
        problems.invalid("spec.selector", selector, "invalid label selector")
        return
    template = spec["template"]
    labels = template["metadata"].get("labels")
    if not Selector.of(selector).matches(labels or {}):
        problems.invalid(
            "spec.template.metadata.labels", labels, "`selector` does not match template `labels`"
        )
    check_template(problems, "spec.template", template, claimed_volumes)
    problems.one_of("spec.template.spec.restartPolicy", template["spec"]["restartPolicy"], ("Always",))
    if "activeDeadlineSeconds" in template["spec"]:
        why = f"activeDeadlineSeconds in {kind} is not Supported"
        problems.forbidden("spec.template.spec.activeDeadlineSeconds", why)


def check_replica_set(problems: Problems, item: Json, old: Json | None) -> None:
    spec = item["spec"]
    problems.not_negative("spec", spec, "replicas", "minReadySeconds")
    check_replicated(problems, spec, "ReplicaSet")
    if old:
        problems.immutable("spec.selector", spec.get("selector"), old["spec"].get("selector"))


def check_deployment(problems: Problems, item: Json, old: Json | None) -> None:
    spec = item["spec"]
    check_replica_set(problems, item, old)
    strategy = spec["strategy"]
    if strategy["type"] == "RollingUpdate":
        path, rolling = "spec.strategy.rollingUpdate", strategy["rollingUpdate"]
        check_count_or_percent(
            problems, f"{path}.maxUnavailable", rolling["maxUnavailable"], at_most_all=True
        )
        check_count_or_percent(problems, f"{path}.maxSurge", rolling["maxSurge"], at_most_all=False)
        if {rolling["maxUnavailable"], rolling["maxSurge"]} <= {0, "0", "0%"}:
            problems.invalid(
                f"{path}.maxUnavailable", rolling["maxUnavailable"], "may not be 0 when `maxSurge` is 0"
            )
    elif strategy["type"] != "Recreate":
        problems.one_of(
            "spec.strategy", as_go(strategy, "type", "rollingUpdate"), ("Recreate", "RollingUpdate")
        )
    elif "rollingUpdate" in strategy:
        problems.forbidden(
            "spec.strategy.rollingUpdate", "may not be specified when strategy `type` is 'Recreate'"
        )
    problems.not_negative("spec", spec, "revisionHistoryLimit", "progressDeadlineSeconds")
    if (deadline := spec["progressDeadlineSeconds"]) <= spec.get("minReadySeconds", 0):
        problems.invalid("spec.progressDeadlineSeconds", deadline, "must be greater than minReadySeconds")
