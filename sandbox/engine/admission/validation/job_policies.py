"""A Job's podFailurePolicy, successPolicy and podReplacementPolicy."""

import re
from typing import Any

from sandbox.engine.admission.validation.fields import Problems, as_go, qualified_name
from sandbox.engine.objects.resources import all_containers
from sandbox.engine.records import Json

_MOST_RULES = 20


def shown(field: str, value: Any) -> Any:
    """A field of a Job's spec as messages print it."""
    if value is None or field not in ("successPolicy", "podFailurePolicy"):
        return value
    if field == "successPolicy":
        rules = [as_go(rule, "succeededIndexes", "succeededCount") for rule in value.get("rules", ())]
    else:
        rules = [
            {
                "Action": rule.get("action", ""),
                "OnExitCodes": (codes := rule.get("onExitCodes"))
                and as_go(codes, "containerName", "operator", "values"),
                "OnPodConditions": [as_go(each, "type", "status") for each in rule.get("onPodConditions", ())]
                or None,
            }
            for rule in value.get("rules", ())
        ]
    return {"Rules": rules or None}


def check_policies(problems: Problems, path: str, spec: Json) -> None:
    for position, rule in enumerate(_rules(problems, path, spec, "podFailurePolicy")):
        _check_failure_rule(problems, f"{path}.podFailurePolicy.rules[{position}]", rule, spec)
    if "successPolicy" in spec and spec.get("completionMode") != "Indexed":
        policy = shown("successPolicy", spec["successPolicy"])
        problems.invalid(f"{path}.successPolicy", policy, "requires indexed completion mode")
    elif "successPolicy" in spec:
        if not (rules := _rules(problems, path, spec, "successPolicy")):
            why = "at least one rules must be specified when the successPolicy is specified"
            problems.required(f"{path}.successPolicy.rules", why)
        for position, rule in enumerate(rules if "completions" in spec else ()):
            _check_success_rule(
                problems, f"{path}.successPolicy.rules[{position}]", rule, spec["completions"]
            )
    supported = ("Failed",) if "podFailurePolicy" in spec else ("Failed", "TerminatingOrFailed")
    problems.one_of(f"{path}.podReplacementPolicy", spec.get("podReplacementPolicy", "Failed"), supported)


def _rules(problems: Problems, path: str, spec: Json, policy: str) -> list[Json]:
    rules: list[Json] = spec.get(policy, {}).get("rules", [])
    if len(rules) > _MOST_RULES:
        problems.append(
            f"{path}.{policy}.rules: Too many: {len(rules)}: must have at most {_MOST_RULES} items"
        )
    return rules


def _check_choice(problems: Problems, path: str, value: str | None, choices: tuple[str, ...]) -> None:
    if value:
        problems.one_of(path, value, choices)
    else:
        quoted = " ".join(f'"{each}"' for each in choices)
        problems.required(path, f"valid values: [{quoted}]")


def _check_failure_rule(problems: Problems, path: str, rule: Json, spec: Json) -> None:
    _check_choice(problems, f"{path}.action", rule.get("action"), ("Count", "FailIndex", "FailJob", "Ignore"))
    if rule.get("action") == "FailIndex" and "backoffLimitPerIndex" not in spec:
        problems.invalid(f"{path}.action", "FailIndex", "requires the backoffLimitPerIndex to be set")
    if "onExitCodes" in rule:
        _check_exit_codes(problems, f"{path}.onExitCodes", rule["onExitCodes"], spec["template"]["spec"])
    for position, pattern in enumerate(rule.get("onPodConditions", ())):
        at, name = f"{path}.onPodConditions[{position}]", pattern.get("type", "")
        problems.each(f"{at}.type", name, qualified_name(name))
        problems.one_of(f"{at}.status", pattern["status"], ("False", "True", "Unknown"))
    if "onExitCodes" in rule and "onPodConditions" in rule:
        problems.append(
            f"{path}: Invalid value: specifying both OnExitCodes and OnPodConditions is not supported"
        )
    elif "onExitCodes" not in rule and "onPodConditions" not in rule:
        problems.append(
            f"{path}: Invalid value: specifying one of OnExitCodes and OnPodConditions is required"
        )


def _check_exit_codes(problems: Problems, path: str, codes: Json, pod_spec: Json) -> None:
    _check_choice(problems, f"{path}.operator", codes.get("operator"), ("In", "NotIn"))
    if (name := codes.get("containerName")) and all(
        each.get("name") != name for each in all_containers(pod_spec)
    ):
        why = "must be one of the container or initContainer names in the pod template"
        problems.invalid(f"{path}.containerName", name, why)
    values, seen = codes.get("values", []), set()
    if not values:
        problems.invalid(f"{path}.values", values, "at least one value is required")
    for position, value in enumerate(values):
        if not value and codes.get("operator") == "In":
            problems.invalid(f"{path}.values[{position}]", value, "must not be 0 for the In operator")
        if value in seen:
            problems.duplicate(f"{path}.values[{position}]", value)
        seen.add(value)
    if values != sorted(values):
        problems.invalid(f"{path}.values", values, "must be ordered")


def _check_success_rule(problems: Problems, path: str, rule: Json, completions: int) -> None:
    if not rule:
        problems.required(path, "at least one of succeededCount or succeededIndexes must be specified")
    limits = [(completions, "the number of specified completions")]
    if indexes := rule.get("succeededIndexes"):
        try:
            named = _count_indexes(indexes, completions)
            limits.append((named, "the number of indexes in the specified succeededIndexes field"))
        except ValueError as error:
            problems.invalid(f"{path}.succeededIndexes", indexes, f"error parsing succeededIndexes: {error}")
    problems.not_negative(path, rule, "succeededCount")
    for most, what in limits:
        if (count := rule.get("succeededCount", most)) > most:
            problems.invalid(
                f"{path}.succeededCount", count, f"must be less than or equal to {most} ({what})"
            )


def _count_indexes(text: str, completions: int) -> int:
    total, previous = 0, -1
    for fragment in text.split(","):
        ends = fragment.split("-")
        if len(ends) > 2:
            rule = "an index interval can have at most two parts separated by '-'"
            raise ValueError(f'the fragment "{fragment}" violates the requirement that {rule}')
        for end in ends:
            if not re.fullmatch("[0-9]{1,18}", end):
                raise ValueError(f'cannot convert string to integer for index: "{end}"')
            if int(end) >= completions:
                raise ValueError(f'too large index: "{end}"')
            if int(end) <= previous:
                raise ValueError(f"non-increasing order, previous: {previous}, current: {int(end)}")
            previous = int(end)
        total += int(ends[-1]) - int(ends[0]) + 1
    return total
