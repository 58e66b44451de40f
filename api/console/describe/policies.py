"""Namespaces, and the rules that hold in them."""

from api.console.describe import parts
from api.console.describe.parts import Lines, fields, indented, ruled
from api.console.session import Session
from api.kube.tables.layout import UNSET, selector_text
from sandbox.engine.objects.kinds import KINDS
from sandbox.engine.records import Json

_BOUNDS = {
    "Min": "min",
    "Max": "max",
    "Default Request": "defaultRequest",
    "Default Limit": "default",
    "Max Limit/Request Ratio": "maxLimitRequestRatio",
}
_BUDGET_COUNTS = {
    "Allowed disruptions": "disruptionsAllowed",
    "Current": "currentHealthy",
    "Desired": "desiredHealthy",
    "Total": "expectedPods",
}


def namespace(session: Session, item: Json) -> Lines:
    name = item["metadata"]["name"]
    yield from parts.identity(item)
    yield from parts.labels_of(item)
    yield from parts.annotations_of(item)
    yield f"Status:\t{item['status']['phase']}"
    quotas = [each.item for each in session.listed(KINDS["ResourceQuota"], name)]
    ranges = [each.item for each in session.listed(KINDS["LimitRange"], name)]
    yield from ("", "Resource Quotas" if quotas else "No resource quota.")
    for each in quotas:
        heading = [f"Name:\t{each['metadata']['name']}", *_scopes(each)]
        yield from indented([*heading, "Resource\tUsed\tHard", "--------\t---\t---", *_usage(each)])
    yield from ("", "Resource Limits" if ranges else "No LimitRange resource.")
    if ranges:
        yield from (f" {line}" for line in _limits(ranges))


def quota(session: Session, item: Json) -> Lines:
    yield from parts.identity(item)
    yield from _scopes(item)
    yield from ruled("Resource", "Used", "Hard")
    yield from _usage(item)


def _scopes(item: Json) -> Lines:
    if scopes := item["spec"].get("scopes"):
        yield f"Scopes:\t{', '.join(sorted(scopes))}"


def _usage(item: Json) -> Lines:
    status = item.get("status", {})
    for resource, hard in sorted(status.get("hard", {}).items()):
        yield f"{resource}\t{status.get('used', {}).get(resource, 0)}\t{hard}"


def limit_range(session: Session, item: Json) -> Lines:
    yield from parts.identity(item)
    yield from _limits([item])


def _limits(ranges: list[Json]) -> Lines:
    yield from ruled("Type", "Resource", *_BOUNDS)
    for limit in (limit for each in ranges for limit in each["spec"].get("limits", ())):
        bounds = [limit.get(field, {}) for field in _BOUNDS.values()]
        for resource in sorted(set().union(*bounds)):
            yield "\t".join([limit["type"], resource, *(bound.get(resource, "-") for bound in bounds)])


def budget(session: Session, item: Json) -> Lines:
    spec = item["spec"]
    yield from parts.identity(item)
    yield from fields(spec, {"Min available": "minAvailable", "Max unavailable": "maxUnavailable"})
    yield f"Selector:\t{selector_text(spec['selector']) if 'selector' in spec else UNSET}"
    yield "Status:"
    yield from indented(fields(item["status"], _BUDGET_COUNTS), 2)
