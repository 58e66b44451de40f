"""Keeps a quota's `used` true. Admission only ever adds to it."""

from collections.abc import Iterator

from sandbox.engine.admission.charges import (
    POD_OBJECT,
    charged_until,
    covers,
    is_charged,
    is_tracked,
    object_charge,
    pod_charge,
    scopes_of,
)
from sandbox.engine.cluster import ANY_KIND, Cluster, Controller
from sandbox.engine.indexes.pods import Group
from sandbox.engine.objects.kinds import KINDS, custom_kind
from sandbox.engine.objects.quantity import ZERO, Amounts, Quantity, add_to, amounts
from sandbox.engine.objects.selectors import EVERYTHING
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import MINUTE, Memo, Pod, Resource

_RESYNC = 5 * MINUTE


class Unseen(Memo, frozen=True):
    """What an imported quota counted for objects that were not in the export."""

    used: dict[str, str]


def covered_groups(cluster: Cluster, quota: Resource) -> list[Group]:
    groups = cluster.pod_index.matching(quota.namespace, EVERYTHING)
    return sorted(
        (group for group in groups if covers(quota, group.shape)), key=lambda group: group.shape.template.id
    )


def _charges(cluster: Cluster, quota: Resource) -> Iterator[tuple[Amounts, int]]:
    for group in covered_groups(cluster, quota):
        charged = sum(is_charged(pod, cluster.now) for pod in group.pods.values())
        yield pod_charge(group.shape), charged
        yield POD_OBJECT, len(group.pods) - charged
    for name in () if scopes_of(quota) else sorted(cluster.index.by_kind):
        for each in cluster.of_kind(name, quota.namespace):
            yield (
                object_charge(
                    KINDS.get(name) or custom_kind(name.partition(".")[0], each.api_version), each.spec
                ),
                1,
            )


def sync(cluster: Cluster, key: str) -> None:
    quota = cluster.resources.get(key)
    if not quota:
        return
    hard, before = quota.spec.get("hard", {}), quota.status.get("used", {})
    total = amounts(unseen.used) if (unseen := cluster.recall(Unseen, key)) else {}
    for charge, times in _charges(cluster, quota):
        add_to(total, charge, times)
    used = {}
    for item in filter(is_tracked, hard):
        value = ZERO.plus(total.get(item, ZERO))  # even one term is respelled, as a sum is
        used[item] = (
            before[item]
            if item in before and Quantity.parse(before[item]).milli == value.milli
            else str(value)
        )
    cluster.set_status(quota, {"hard": hard, "used": used} if hard else {})


def _on_pod(cluster: Cluster, old: Pod | None, new: Pod | None, shape: PodShape) -> None:
    if not old or QUOTA.name not in cluster.index.by_kind:
        return
    for quota in cluster.of_kind(QUOTA.name, shape.namespace):
        if not new or new.finished:
            cluster.wake(QUOTA.name, quota.key)
        elif (until := charged_until(new)) is not None:
            cluster.wake_at(QUOTA.name, quota.key, (until // _RESYNC + 1) * _RESYNC)


def _on_resource(cluster: Cluster, old: Resource | None, new: Resource | None) -> None:
    if old and old.namespace and (not new or (new.kind == "Service" and new.body != old.body)):
        for quota in cluster.of_kind(QUOTA.name, old.namespace):
            cluster.wake(QUOTA.name, quota.key)


QUOTA = Controller("ResourceQuota", sync, _on_pod, ((ANY_KIND, _on_resource),), needs="ResourceQuota")
