"""Jobs and CronJobs."""

from sandbox.engine.admission.validation import job_policies
from sandbox.engine.admission.validation.fields import Problems, check_selector, dns_label, dns_subdomain
from sandbox.engine.admission.validation.workloads import check_template
from sandbox.engine.admission.workloads import generated_labels
from sandbox.engine.objects.schedules import Schedule, zone_names
from sandbox.engine.objects.selectors import Selector
from sandbox.engine.records import Json

_MOST_INDEXES, _MOST_TRACKED = 100_000, 10_000
_LONGEST_CRON_NAME = 52  # leaves room for the time in its Jobs' names


def check_job(problems: Problems, item: Json, old: Json | None) -> None:
    spec, name = item["spec"], item["metadata"]["name"]
    selector, labels = spec.get("selector"), spec["template"]["metadata"].get("labels")
    if not spec["manualSelector"] and selector is not None:
        generated = generated_labels(name, item["metadata"]["uid"])
        for label, value in generated.items():
            path = f"spec.template.metadata.labels[{label}]"
            if label not in (labels or {}):
                problems.required(path, f"must be '{value}'")
            elif labels[label] != value:
                problems.invalid(path, labels, f"must be '{value}'")
        if not Selector.of(selector).matches(generated):
            problems.invalid("spec.selector", selector, "`selector` not auto-generated")
    _check_spec(problems, "spec", spec)
    if selector is None:
        problems.required("spec.selector")
    check_selector(problems, "spec.selector", selector)
    if not Selector.of(selector).matches(labels or {}):
        problems.invalid(
            "spec.template.metadata.labels", labels, "`selector` does not match template `labels`"
        )
    if spec["completionMode"] == "Indexed" and spec.get("completions", 0) > 0:
        hostname = f"{name}-{spec['completions'] - 1}"
        if dns_label(hostname):
            problems.invalid(
                "metadata.name", name, f"will not able to create pod with invalid DNS label: {hostname}"
            )
    if old:
        _check_update(problems, spec, old)


def _check_spec(problems: Problems, path: str, spec: Json) -> None:
    counts = (
        "parallelism",
        "completions",
        "activeDeadlineSeconds",
        "backoffLimit",
        "ttlSecondsAfterFinished",
    )
    problems.not_negative(path, spec, *counts, "backoffLimitPerIndex", "maxFailedIndexes")
    if "maxFailedIndexes" in spec and "backoffLimitPerIndex" not in spec:
        problems.required(f"{path}.backoffLimitPerIndex", "when maxFailedIndexes is specified")
    if manager := spec.get("managedBy"):
        domain, _, rest = manager.partition("/")
        prefixed = (
            dns_subdomain(domain)
            if domain and rest
            else ['must be a domain-prefixed path (such as "acme.io/foo")']
        )
        problems.each(f"{path}.managedBy", manager, prefixed)
    mode = spec.get("completionMode", "NonIndexed")
    problems.one_of(f"{path}.completionMode", mode, ("NonIndexed", "Indexed"))
    if mode == "Indexed":
        _check_indexed(problems, path, spec)
    else:
        for field in ("backoffLimitPerIndex", "maxFailedIndexes"):
            if field in spec:
                problems.invalid(f"{path}.{field}", spec[field], "requires indexed completion mode")
    job_policies.check_policies(problems, path, spec)
    check_template(problems, f"{path}.template", spec["template"])
    at, restarts = f"{path}.template.spec.restartPolicy", spec["template"]["spec"]["restartPolicy"]
    if restarts == "Always":
        problems.required(at, 'valid values: "OnFailure", "Never"')
    elif restarts == "OnFailure" and "podFailurePolicy" in spec:
        problems.invalid(at, restarts, 'only "Never" is supported when podFailurePolicy is specified')
    else:
        problems.one_of(at, restarts, ("OnFailure", "Never"))


def _check_indexed(problems: Problems, path: str, spec: Json) -> None:
    def at_most(field: str, most: int, limit: str) -> None:
        if spec.get(field, most) > most:
            problems.invalid(f"{path}.{field}", spec[field], f"must be less than or equal to {limit}")

    if "completions" not in spec:
        problems.required(f"{path}.completions", "when completion mode is Indexed")
    at_most("parallelism", _MOST_INDEXES, f"{_MOST_INDEXES} when completion mode is Indexed")
    at_most("maxFailedIndexes", spec.get("completions", 2**31), "completions")
    at_most("maxFailedIndexes", _MOST_INDEXES, str(_MOST_INDEXES))
    if spec.get("completions", 0) > _MOST_INDEXES and "backoffLimitPerIndex" in spec:
        if "maxFailedIndexes" not in spec:
            why = f"must be specified when completions is above {_MOST_INDEXES}"
            problems.required(f"{path}.maxFailedIndexes", why)
        when = f"when completions are above {_MOST_INDEXES} and used with backoff limit per index"
        for field in ("parallelism", "maxFailedIndexes"):
            at_most(field, _MOST_TRACKED, f"{_MOST_TRACKED} {when}")


def _check_update(problems: Problems, spec: Json, old: Json) -> None:
    was, completions = old["spec"], spec.get("completions")
    if spec["completionMode"] != "Indexed":
        problems.immutable("spec.completions", completions, was.get("completions"))
    elif completions not in (was.get("completions"), None, spec["parallelism"]):
        problems.invalid(
            "spec.completions", completions, "can only be modified in tandem with spec.parallelism"
        )
    problems.immutable("spec.selector", spec.get("selector"), was.get("selector"))
    steerable = was["suspend"] and "startTime" not in old["status"]
    if not (steerable and _unsteered(spec["template"]["spec"]) == _unsteered(was["template"]["spec"])):
        problems.immutable("spec.template", spec["template"], was["template"])
    for field in ("completionMode", "podFailurePolicy", "backoffLimitPerIndex", "managedBy", "successPolicy"):
        problems.immutable(
            f"spec.{field}",
            job_policies.shown(field, spec.get(field)),
            job_policies.shown(field, was.get(field)),
        )


def _unsteered(pod_spec: Json) -> Json:
    """Without what a queue may change, to steer a Job that has never run towards some nodes."""
    steering = dict.fromkeys(("nodeSelector", "tolerations", "schedulingGates"))
    return pod_spec | steering | {"affinity": pod_spec.get("affinity", {}) | {"nodeAffinity": None}}


def check_cron_job(problems: Problems, item: Json, old: Json | None) -> None:
    spec, name = item["spec"], item["metadata"]["name"]
    _check_schedule(problems, spec.get("schedule", ""))
    problems.not_negative("spec", spec, "startingDeadlineSeconds")
    if (zone := spec.get("timeZone", "")).lower() == "local":
        why = "timeZone must be an explicit time zone as defined in https://www.iana.org/time-zones"
        problems.invalid("spec.timeZone", zone, why)
    elif zone and (zone not in zone_names() or zone == "localtime"):
        problems.invalid("spec.timeZone", zone, f"unknown time zone {zone}")
    problems.one_of("spec.concurrencyPolicy", spec["concurrencyPolicy"], ("Allow", "Forbid", "Replace"))
    path, job = "spec.jobTemplate.spec", spec["jobTemplate"]["spec"]
    _check_spec(problems, path, job)
    if "selector" in job:
        problems.invalid(f"{path}.selector", job["selector"], "`selector` will be auto-generated")
    if job.get("manualSelector"):
        problems.one_of(f"{path}.manualSelector", True, ("nil", "false"))
    problems.not_negative("spec", spec, "successfulJobsHistoryLimit", "failedJobsHistoryLimit")
    if len(name) > _LONGEST_CRON_NAME:
        problems.invalid("metadata.name", name, f"must be no more than {_LONGEST_CRON_NAME} characters")


def _check_schedule(problems: Problems, text: str) -> None:
    if not text:
        problems.required("spec.schedule")
    elif "TZ" in text:
        problems.invalid(
            "spec.schedule", text, "cannot use TZ or CRON_TZ in schedule, use timeZone field instead"
        )
    else:
        try:
            Schedule.parse(text)
        except ValueError as error:
            problems.invalid("spec.schedule", text, str(error))
