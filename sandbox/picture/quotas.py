"""Quota meters, and the pods that hold each item."""

from __future__ import annotations

from sandbox.engine.admission.charges import POD_OBJECT, is_charged, pod_charge
from sandbox.engine.cluster import Cluster
from sandbox.engine.controllers.resource_quota import covered_groups
from sandbox.engine.objects.quantity import ZERO, Amounts, Quantity
from sandbox.engine.records import Pod, Resource
from sandbox.picture.types import Holder, QuotaItem, QuotaMeter

_MOST_HOLDERS = 24


def meter(cluster: Cluster, quota: Resource) -> QuotaMeter:
    charges = []
    for group in covered_groups(cluster, quota):
        charge = pod_charge(group.shape)
        charges += [
            (pod, charge if is_charged(pod, cluster.now) else POD_OBJECT) for pod in group.pods.values()
        ]
    charges.sort(key=lambda entry: entry[0].serial)
    items = []
    for item, hard in sorted(quota.status.get("hard", {}).items()):
        used = quota.status["used"].get(item, "0")
        holders = _holders(cluster, item, charges)
        items.append(
            QuotaItem(item, _number(Quantity.parse(used)), _number(Quantity.parse(hard)), used, hard, holders)
        )
    return QuotaMeter(quota.namespace, quota.name, tuple(items))


def _number(value: Quantity) -> float:
    return value.milli / 1000


def _holders(cluster: Cluster, item: str, charges: list[tuple[Pod, Amounts]]) -> tuple[Holder, ...]:
    holding = [(pod, charge[item]) for pod, charge in charges if item in charge and charge[item].milli]
    holders = [
        Holder(pod.name, cluster.shape(pod).workload, _number(value), str(value), pod.deleted is not None)
        for pod, value in holding[:_MOST_HOLDERS]
    ]
    if others := holding[_MOST_HOLDERS:]:
        rest = ZERO
        for _, value in others:
            rest = rest.plus(value)
        holders.append(Holder(f"+{len(others):,} more", "", _number(rest), str(rest), terminating=False))
    return tuple(holders)
