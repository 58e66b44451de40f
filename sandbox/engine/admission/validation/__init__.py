"""Is a decoded object valid? Covers what users get wrong and all that the engine relies on."""

from collections.abc import Callable
from contextlib import suppress

from sandbox.engine.admission.capacity import check_counts, check_size
from sandbox.engine.admission.validation import (
    autoscalers,
    companions,
    configuration,
    fields,
    jobs,
    placement,
    pods,
    policies,
    resources,
    sets,
    workloads,
)
from sandbox.engine.admission.validation.fields import Problems
from sandbox.engine.errors import invalid
from sandbox.engine.objects.kinds import Kind
from sandbox.engine.records import Json

_MOST_PROBLEMS, _LONGEST_PROBLEM = 100, 20_000
_LONGEST_KEY = 2000  # that PostgreSQL can index


class _Enough(Exception):
    """Ends a validation. Each problem may quote a large value, and nobody reads so many."""


class _FewProblems(Problems):
    def append(self, problem: str) -> None:
        if len(self) >= _MOST_PROBLEMS:
            raise _Enough
        super().append(problem if len(problem) <= _LONGEST_PROBLEM else f"{problem[:_LONGEST_PROBLEM]}…")


def _check_pod(problems: Problems, item: Json, old: Json | None) -> None:
    pods.check_pod_spec(problems, "spec", item["spec"])
    pods.check_usage_targets(
        problems, "metadata.annotations", item["metadata"].get("annotations", {}), item["spec"]
    )
    if old:
        pods.check_pod_update(problems, item["spec"], old["spec"])
    else:
        pods.check_new_pod(problems, item["spec"])


def _check_node(problems: Problems, item: Json, old: Json | None) -> None:
    placement.check_taints(problems, item["spec"].get("taints", []))
    for field in ("capacity", "allocatable"):
        for name, text in item.get("status", {}).get(field, {}).items():
            resources.check_amount(problems, f"status.{field}.{name}", name, text)


_CHECKS: dict[str, Callable[[Problems, Json, Json | None], None]] = {
    "Pod": _check_pod,
    "Node": _check_node,
    "Settings": configuration.check_settings,
    **configuration.SCHEDULING_CHECKS,
    "Deployment": workloads.check_deployment,
    "ReplicaSet": workloads.check_replica_set,
    "StatefulSet": sets.check_stateful_set,
    "DaemonSet": sets.check_daemon_set,
    "ControllerRevision": sets.check_revision,
    "Job": jobs.check_job,
    "CronJob": jobs.check_cron_job,
    "HorizontalPodAutoscaler": autoscalers.check_autoscaler,
    "Service": companions.check_service,
    "ConfigMap": companions.check_keys,
    "Secret": companions.check_keys,
    "RuntimeClass": companions.check_runtime_class,
    "ResourceQuota": policies.check_quota,
    "LimitRange": policies.check_limit_range,
    "PriorityClass": policies.check_priority_class,
    "PodDisruptionBudget": policies.check_budget,
}


def validate(kind: Kind, item: Json, old: Json | None = None, *, metadata_only: bool = False) -> None:
    if not metadata_only:
        check_size(item)
    problems = _FewProblems()
    with suppress(_Enough):
        _check(problems, kind, item, old, metadata_only)
    if problems:
        raise invalid(kind, item["metadata"].get("name", ""), problems)
    if not metadata_only:
        check_counts(kind, item)


def _check(problems: Problems, kind: Kind, item: Json, old: Json | None, metadata_only: bool) -> None:
    metadata = item["metadata"]
    name = metadata.get("name", "")
    if not name:
        problems.required("metadata.name", "name or generateName is required")
    elif len(f"{kind.name}{name}".encode()) > _LONGEST_KEY:
        problems.append(f"metadata.name: Too long: with the kind, may not be more than {_LONGEST_KEY} bytes")
    else:
        # Kinds that are kept unread, such as RBAC roles, have looser rules of their own.
        rule = fields.dns_subdomain if kind.versions[kind.api_version] else fields.path_segment
        problems.each("metadata.name", name, fields.NAME_RULES.get(kind.name, rule)(name))
    fields.check_labels(problems, "metadata.labels", metadata.get("labels", {}))
    fields.check_annotations(problems, "metadata.annotations", kind.name, metadata.get("annotations", {}))
    if kind.name in _CHECKS and name and not metadata_only:
        _CHECKS[kind.name](problems, item, old)
