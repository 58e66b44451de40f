"""Affinity, spread constraints, tolerations and taints."""

from sandbox.engine.admission.validation.fields import (
    Problems,
    as_go,
    check_expression,
    check_selector,
    dns_label,
    dns_subdomain,
    label_value,
    qualified_name,
)
from sandbox.engine.objects.placement import PREFERRED, REQUIRED
from sandbox.engine.records import Json

_EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")


def check_affinity(problems: Problems, path: str, affinity: Json) -> None:
    nodes = affinity.get("nodeAffinity", {})
    if REQUIRED in nodes:
        check_node_selector(problems, f"{path}.nodeAffinity.{REQUIRED}", nodes[REQUIRED])
    for position, entry in enumerate(nodes.get(PREFERRED, ())):
        at = f"{path}.nodeAffinity.{PREFERRED}[{position}]"
        _check_weight(problems, at, entry)
        _check_node_term(problems, f"{at}.preference", entry.get("preference", {}), any_value=True)
    for side in ("podAffinity", "podAntiAffinity"):
        for position, term in enumerate(affinity.get(side, {}).get(REQUIRED, ())):
            _check_pod_term(problems, f"{path}.{side}.{REQUIRED}[{position}]", term)
        for position, entry in enumerate(affinity.get(side, {}).get(PREFERRED, ())):
            at = f"{path}.{side}.{PREFERRED}[{position}]"
            _check_weight(problems, at, entry)
            _check_pod_term(problems, f"{at}.podAffinityTerm", entry.get("podAffinityTerm", {}))


def check_node_selector(problems: Problems, path: str, selector: Json) -> None:
    if "nodeSelectorTerms" not in selector:
        problems.required(f"{path}.nodeSelectorTerms", "must have at least one node selector term")
    for position, term in enumerate(selector.get("nodeSelectorTerms", ())):
        _check_node_term(problems, f"{path}.nodeSelectorTerms[{position}]", term)


def _check_weight(problems: Problems, path: str, entry: Json) -> None:
    if not 1 <= entry.get("weight", 0) <= 100:
        problems.invalid(f"{path}.weight", entry.get("weight", 0), "must be in the range 1-100")


def _check_node_term(problems: Problems, path: str, term: Json, *, any_value: bool = False) -> None:
    for position, expression in enumerate(term.get("matchExpressions", ())):
        check_expression(
            problems, f"{path}.matchExpressions[{position}]", expression, numeric=True, any_value=any_value
        )
    for position, field in enumerate(term.get("matchFields", ())):
        at = f"{path}.matchFields[{position}]"
        if field.get("operator") not in ("In", "NotIn"):
            problems.invalid(f"{at}.operator", field.get("operator", ""), "not a valid selector operator")
        elif len(field.get("values", ())) != 1:
            why = "must be only one value when `operator` is 'In' or 'NotIn' for node field selector"
            problems.required(f"{at}.values", why)
        if field.get("key") != "metadata.name":
            problems.invalid(f"{at}.key", field.get("key", ""), "not a valid field selector key")
        else:
            for number, name in enumerate(field.get("values", ())):
                problems.each(f"{at}.values[{number}]", name, dns_subdomain(name))


def _check_pod_term(problems: Problems, path: str, term: Json) -> None:
    check_selector(problems, f"{path}.labelSelector", term.get("labelSelector"))
    check_selector(problems, f"{path}.namespaceSelector", term.get("namespaceSelector"))
    for name in term.get("namespaces", ()):
        problems.each(f"{path}.namespace", name, dns_label(name))
    _check_label_keys(problems, path, term)
    key = term.get("topologyKey", "")
    if not key:
        problems.required(f"{path}.topologyKey", "can not be empty")
    problems.each(f"{path}.topologyKey", key, qualified_name(key))


def _check_label_keys(problems: Problems, path: str, holder: Json) -> None:
    for field in ("matchLabelKeys", "mismatchLabelKeys"):
        if field in holder and "labelSelector" not in holder:
            problems.forbidden(f"{path}.{field}", "must not be specified when labelSelector is not set")
            continue
        for position, key in enumerate(holder.get(field, ())):
            problems.each(f"{path}.{field}[{position}]", key, qualified_name(key))
    for position, key in enumerate(holder.get("matchLabelKeys", ())):
        selector = holder.get("labelSelector", {})
        mentions = [each.get("key") for each in selector.get("matchExpressions", ())].count(key)
        # Admission has written the key into a pod's selector once already.
        if mentions > (key not in selector.get("matchLabels", ())):
            problems.invalid(f"{path}[{position}]", key, "exists in both matchLabelKeys and labelSelector")
        if key in holder.get("mismatchLabelKeys", ()):
            why = "exists in both matchLabelKeys and mismatchLabelKeys"
            problems.invalid(f"{path}.matchLabelKeys[{position}]", key, why)


def check_spreads(problems: Problems, path: str, constraints: list[Json]) -> None:
    pairs = [(each.get("topologyKey", ""), each.get("whenUnsatisfiable", "")) for each in constraints]
    last_of = {pair: position for position, pair in enumerate(pairs)}
    for position, (constraint, (key, action)) in enumerate(zip(constraints, pairs, strict=True)):
        at = f"{path}[{position}]"
        if constraint.get("maxSkew", 0) <= 0:
            problems.invalid(f"{at}.maxSkew", constraint.get("maxSkew", 0), "must be greater than zero")
        if not key:
            problems.required(f"{at}.topologyKey", "can not be empty")
        problems.one_of(f"{at}.whenUnsatisfiable", action, ("DoNotSchedule", "ScheduleAnyway"))
        if last_of[key, action] != position:
            problems.duplicate(f"{at}.{{topologyKey, whenUnsatisfiable}}", f"{{{key}, {action}}}")
        if (domains := constraint.get("minDomains")) is not None:
            if domains <= 0:
                problems.invalid(f"{at}.minDomains", domains, "must be greater than zero")
            if action != "DoNotSchedule":
                why = f"can only use minDomains if whenUnsatisfiable=DoNotSchedule, not {action}"
                problems.invalid(f"{at}.minDomains", domains, why)
        for policy in ("nodeAffinityPolicy", "nodeTaintsPolicy"):
            problems.one_of(f"{at}.{policy}", constraint.get(policy, "Honor"), ("Honor", "Ignore"))
        _check_label_keys(problems, at, constraint)
        check_selector(problems, f"{at}.labelSelector", constraint.get("labelSelector"))


def check_tolerations(problems: Problems, path: str, tolerations: list[Json]) -> None:
    for position, toleration in enumerate(tolerations):
        at = f"{path}[{position}]"
        operator, effect, value = (toleration.get(field, "") for field in ("operator", "effect", "value"))
        if "key" in toleration:
            problems.each(f"{at}.key", toleration["key"], qualified_name(toleration["key"]))
        elif operator != "Exists":
            why = 'operator must be Exists when `key` is empty, which means "match all values and all keys"'
            problems.invalid(f"{at}.operator", operator, why)
        if "tolerationSeconds" in toleration and effect != "NoExecute":
            problems.invalid(
                f"{at}.effect", effect, "effect must be 'NoExecute' when `tolerationSeconds` is set"
            )
        if operator != "Exists":
            problems.one_of(f"{at}.operator", operator or "Equal", ("Equal", "Exists"))
            problems.each(f"{at}.operator", value, label_value(value))
        elif value:
            problems.invalid(f"{at}.operator", value, "value must be empty when `operator` is 'Exists'")
        if effect and effect not in _EFFECTS:
            problems.one_of(f"{at}.effect", effect, _EFFECTS)


def check_taints(problems: Problems, taints: list[Json]) -> None:
    seen = set()
    for position, taint in enumerate(taints):
        at = f"metadata.taints[{position}]"
        key, value, effect = (taint.get(field, "") for field in ("key", "value", "effect"))
        problems.each(f"{at}.key", key, qualified_name(key))
        problems.each(f"{at}.value", value, label_value(value))
        if effect:
            problems.one_of(f"{at}.effect", effect, _EFFECTS)
        else:
            problems.required(f"{at}.effect")
        if (key, effect) in seen:
            problems.duplicate(at, as_go({"value": ""} | taint, "key", "value", "effect", "timeAdded"))
            problems[-1] += ": taints must be unique by key and effect pair"
        seen.add((key, effect))
