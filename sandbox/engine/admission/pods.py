"""The admission plugins that change a new pod, in the API server's order."""

from sandbox.engine.admission import limit_range
from sandbox.engine.cluster import Cluster
from sandbox.engine.errors import ApiError, aggregate, forbidden
from sandbox.engine.objects.kinds import KINDS
from sandbox.engine.objects.placement import PREFERRED, REQUIRED
from sandbox.engine.records import Json, Labels

_NODE_LOSS_TOLERATIONS = [
    {
        "key": f"node.kubernetes.io/{trouble}",
        "operator": "Exists",
        "effect": "NoExecute",
        "tolerationSeconds": 300,
    }
    for trouble in ("not-ready", "unreachable")
]


def _refusal(metadata: Json, why: str) -> ApiError:
    return forbidden(KINDS["Pod"], metadata.get("name") or metadata.get("generateName", ""), why)


def mutate(cluster: Cluster, metadata: Json, spec: Json) -> None:
    """Change the top level of `metadata` and `spec`, and the spec's containers."""
    for each in cluster.of_kind("LimitRange", metadata["namespace"]):
        if note := limit_range.fill_in(each, spec):
            metadata["annotations"] = metadata.get("annotations", {}) | note
    _set_priority(cluster, metadata, spec)
    tolerate_node_loss(spec)
    _apply_runtime_class(cluster, metadata, spec)
    if "affinity" in spec:
        spec["affinity"] = {
            side: rules if side == "nodeAffinity" else _with_label_keys(rules, metadata.get("labels", {}))
            for side, rules in spec["affinity"].items()
        }
    if spreads := spec.get("topologySpreadConstraints"):
        spec["topologySpreadConstraints"] = [_narrowed(each, metadata.get("labels", {})) for each in spreads]


def has_label_keys(spec: Json) -> bool:
    """Whether `mutate` may have made an invalid selector out of a valid template."""
    rules = spec.get("affinity"), spec.get("topologySpreadConstraints")
    return any(rules) and "matchLabelKeys" in repr(rules)


def check_limits(cluster: Cluster, metadata: Json, spec: Json) -> None:
    for each in cluster.of_kind("LimitRange", metadata["namespace"]):
        if breaches := list(limit_range.pod_breaches(each, spec)):
            raise _refusal(metadata, aggregate(breaches))


def _set_priority(cluster: Cluster, metadata: Json, spec: Json) -> None:
    if name := spec.get("priorityClassName"):
        chosen = cluster.get("PriorityClass", "", name)
        if not chosen:
            raise _refusal(metadata, f"no PriorityClass with name {name} was found")
    else:
        chosen = next(
            (each for each in cluster.of_kind("PriorityClass") if each.body.get("globalDefault")), None
        )
    if chosen:
        spec["priorityClassName"] = chosen.name
    value, policy = (
        (chosen.body["value"], chosen.body["preemptionPolicy"]) if chosen else (0, "PreemptLowerPriority")
    )
    for field, computed, words in (
        ("priority", value, "integer value of priority"),
        ("preemptionPolicy", policy, "string value of PreemptionPolicy"),
    ):
        if spec.setdefault(field, computed) != computed:
            raise _refusal(
                metadata,
                f"the {words} ({spec[field]}) must not be provided in pod spec; "
                f"priority admission controller computed {computed} from the given PriorityClass name",
            )


def tolerate_node_loss(spec: Json) -> None:
    own = spec.get("tolerations", [])
    covered = {each.get("key") for each in own if each.get("effect", "NoExecute") == "NoExecute"}
    if None not in covered:
        spec["tolerations"] = own + [each for each in _NODE_LOSS_TOLERATIONS if each["key"] not in covered]


def _apply_runtime_class(cluster: Cluster, metadata: Json, spec: Json) -> None:
    overhead = None
    if name := spec.get("runtimeClassName"):
        runtime = cluster.get("RuntimeClass", "", name)
        if not runtime:
            raise _refusal(metadata, f'pod rejected: RuntimeClass "{name}" not found')
        if (overhead := runtime.body.get("overhead", {}).get("podFixed")) and spec.setdefault(
            "overhead", overhead
        ) != overhead:
            raise _refusal(
                metadata, "pod rejected: Pod's Overhead doesn't match RuntimeClass's defined Overhead"
            )
        scheduling = runtime.body.get("scheduling", {})
        for key, value in scheduling.get("nodeSelector", {}).items():
            spec["nodeSelector"] = {key: value} | spec.get("nodeSelector", {})
            if (own := spec["nodeSelector"][key]) != value:
                theirs = f"runtimeClass.scheduling.nodeSelector[{key}] = {value}"
                raise _refusal(metadata, f"conflict: {theirs}; pod.spec.nodeSelector[{key}] = {own}")
        if more := [each for each in scheduling.get("tolerations", ()) if each not in spec["tolerations"]]:
            spec["tolerations"] = spec["tolerations"] + more
    if "overhead" in spec and not overhead:
        raise _refusal(
            metadata, "pod rejected: Pod Overhead set without corresponding RuntimeClass defined Overhead"
        )


def _narrowed(term: Json, labels: Labels) -> Json:
    """Write the pod's own values of matchLabelKeys and mismatchLabelKeys into the term's selector."""
    more = [
        {"key": key, "operator": operator, "values": [labels[key]]}
        for field, operator in (("matchLabelKeys", "In"), ("mismatchLabelKeys", "NotIn"))
        for key in term.get(field, ())
        if key in labels
    ]
    if not more or "labelSelector" not in term:
        return term
    selector = term["labelSelector"]
    return term | {
        "labelSelector": selector | {"matchExpressions": selector.get("matchExpressions", []) + more}
    }


def _with_label_keys(rules: Json, labels: Labels) -> Json:
    changed = {
        REQUIRED: [_narrowed(term, labels) for term in rules.get(REQUIRED, ())],
        PREFERRED: [
            each | {"podAffinityTerm": _narrowed(each.get("podAffinityTerm", {}), labels)}
            for each in rules.get(PREFERRED, ())
        ],
    }
    return {field: changed[field] for field in rules}
