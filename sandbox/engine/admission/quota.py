"""ResourceQuota admission: refuse what does not fit, and charge what does."""

from sandbox.engine.admission.charges import covers, object_charge, pod_charge, scopes_of
from sandbox.engine.cluster import Cluster
from sandbox.engine.errors import ApiError, Denial, Overdraft, forbidden
from sandbox.engine.objects.kinds import KINDS, Kind
from sandbox.engine.objects.quantity import Amounts, Quantity, add_to
from sandbox.engine.objects.resources import COMPUTE, all_containers, has_pod_level_resources
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Json, Resource

_MUST_BE_STATED = {
    prefix + name: (side, name)
    for prefix, side in (("", "requests"), ("requests.", "requests"), ("limits.", "limits"))
    for name in COMPUTE
}


def quotas_over(cluster: Cluster, shape: PodShape) -> list[Resource]:
    return [quota for quota in cluster.of_kind("ResourceQuota", shape.namespace) if covers(quota, shape)]


def check_specified(quotas: list[Resource], shape: PodShape, name: str) -> None:
    if has_pod_level_resources(shape.spec):
        return
    for quota in quotas:
        unspecified = []
        for item in sorted(quota.status.get("hard", {}).keys() & _MUST_BE_STATED.keys()):
            side, resource = _MUST_BE_STATED[item]
            lacking = [
                c["name"] for c in all_containers(shape.spec) if resource not in c["resources"].get(side, ())
            ]
            if lacking:
                unspecified.append((item, tuple(sorted(lacking))))
        if unspecified:
            words = "; ".join(f"{item} for: {','.join(names)}" for item, names in unspecified)
            message = str(forbidden(KINDS["Pod"], name, f"failed quota: {quota.name}: must specify {words}"))
            raise ApiError(403, message, Denial(403, message, quota.name, unspecified=tuple(unspecified)))


def charge(cluster: Cluster, quotas: list[Resource], kind: Kind, name: str, cost: Amounts) -> None:
    _charge_all_or_none(cluster, kind, name, [(quota, cost) for quota in quotas])


def check_room(quotas: list[Resource], kind: Kind, name: str, cost: Amounts) -> None:
    for quota in quotas:
        _used_with(quota, kind, name, cost)


def _charge_all_or_none(
    cluster: Cluster, kind: Kind, name: str, costs: list[tuple[Resource, Amounts]]
) -> None:
    totals = [(quota, _used_with(quota, kind, name, cost)) for quota, cost in costs]
    for quota, used in totals:
        cluster.set_status(quota, quota.status | {"used": used})


def charge_change(cluster: Cluster, name: str, old: PodShape, new: PodShape) -> None:
    """A changed pod pays for its growth, and in full where it has only now come into scope."""
    growth = pod_charge(new)
    add_to(growth, pod_charge(old), -1)
    costs = [
        (quota, growth if covers(quota, old) else pod_charge(new)) for quota in quotas_over(cluster, new)
    ]
    _charge_all_or_none(cluster, KINDS["Pod"], name, costs)


def charge_object(cluster: Cluster, kind: Kind, item: Json, old: Json | None) -> None:
    metadata = item["metadata"]
    if quotas := [
        quota
        for quota in cluster.of_kind("ResourceQuota", metadata.get("namespace", ""))
        if not scopes_of(quota)
    ]:
        cost = object_charge(kind, item.get("spec", {}))
        if old:
            add_to(cost, object_charge(kind, old.get("spec", {})), -1)
        charge(cluster, quotas, kind, metadata["name"], cost)


def _used_with(quota: Resource, kind: Kind, name: str, cost: Amounts) -> dict[str, str]:
    hard, used = quota.status.get("hard", {}), dict(quota.status.get("used", {}))
    overdrafts = []
    for item in sorted(hard.keys() & cost.keys()):
        if cost[item].milli > 0:
            before = used.get(item, "0")
            after = Quantity.parse(before).plus(cost[item])
            if after.milli > Quantity.parse(hard[item]).milli:
                overdrafts.append(Overdraft(item, str(cost[item]), before, hard[item]))
            used[item] = str(after)
    if overdrafts:
        requested, in_use, limited = (
            ",".join(f"{each.resource}={getattr(each, field)}" for each in overdrafts)
            for field in ("requested", "used", "hard")
        )
        why = f"exceeded quota: {quota.name}, requested: {requested}, used: {in_use}, limited: {limited}"
        message = str(forbidden(kind, name, why))
        raise ApiError(403, message, Denial(403, message, quota.name, tuple(overdrafts)))
    return used
