"""Quota meters, and the pods that hold each item."""

from heapq import nsmallest
from typing import NamedTuple

from sandbox.engine.admission.charges import POD_OBJECT, covers, is_charged, pod_charge
from sandbox.engine.admission.queueing import as_admitted, opted_in
from sandbox.engine.cluster import Cluster, by_serial
from sandbox.engine.controllers.quota_queue import in_line
from sandbox.engine.controllers.resource_quota import covered_groups
from sandbox.engine.objects.quantity import Amounts, Quantity
from sandbox.engine.records import Pod, Resource
from sandbox.picture.types import Holder, QueuedPod, QuotaItem, QuotaMeter

_MOST_HOLDERS = 24


class _Lot(NamedTuple):
    """Pods that are each charged the same."""

    charge: Amounts
    pods: list[Pod]  # oldest first


def meter(cluster: Cluster, quota: Resource) -> QuotaMeter:
    lots = _lots(cluster, quota)
    items = []
    for item, hard in sorted(quota.status.get("hard", {}).items()):
        used = quota.status["used"].get(item, "0")
        holders = _holders(cluster, item, lots)
        items.append(
            QuotaItem(item, _number(Quantity.parse(used)), _number(Quantity.parse(hard)), used, hard, holders)
        )
    queues = opted_in(cluster, quota.namespace)
    return QuotaMeter(quota.namespace, quota.name, tuple(items), _queue(cluster, quota), queues)


def _lots(cluster: Cluster, quota: Resource) -> list[_Lot]:
    lots, now = [], cluster.now
    for group in covered_groups(cluster, quota):
        charged, let_off = _Lot(pod_charge(group.shape), []), _Lot(POD_OBJECT, [])
        for pod in sorted(group.pods.values(), key=by_serial):
            (charged if is_charged(pod, now) else let_off).pods.append(pod)
        lots += [lot for lot in (charged, let_off) if lot.pods]
    return lots


def _queue(cluster: Cluster, quota: Resource) -> tuple[QueuedPod, ...]:
    wants = {}
    for template, group in cluster.pod_index.queued.get(quota.namespace, {}).items():
        charge = pod_charge(group.shape)
        items = sorted(charge.keys() & quota.status.get("hard", {}).keys())
        if items and covers(quota, as_admitted(cluster, group.shape)):
            wants[template] = ", ".join(f"{item}={charge[item]}" for item in items)
    waiting = [pod for pod in in_line(cluster, quota.namespace) if pod.template in wants]
    line = [
        QueuedPod(pod.name, cluster.shape(pod).workload, cluster.shape(pod).priority, wants[pod.template])
        for pod in waiting[:_MOST_HOLDERS]
    ]
    if others := waiting[_MOST_HOLDERS:]:
        line.append(QueuedPod(f"+{len(others):,} more", "", 0, ""))
    return tuple(line)


def _number(value: Quantity) -> float:
    return value.milli / 1000


def _holders(cluster: Cluster, item: str, lots: list[_Lot]) -> tuple[Holder, ...]:
    holding = [(pods, charge[item]) for charge, pods in lots if item in charge and charge[item].milli]
    oldest_lots = nsmallest(_MOST_HOLDERS + 1, holding, key=lambda lot: lot[0][0].serial)
    oldest = [(pod, value) for pods, value in oldest_lots for pod in pods[: _MOST_HOLDERS + 1]]
    oldest.sort(key=lambda entry: entry[0].serial)
    named = oldest[:_MOST_HOLDERS]
    holders = [
        Holder(pod.name, cluster.shape(pod).workload, _number(value), str(value), pod.deleted is not None)
        for pod, value in named
    ]
    if others := sum(len(pods) for pods, _ in holding) - len(named):
        whole = sum(len(pods) * value.milli for pods, value in holding)
        # A sum is written like its first term.
        rest = Quantity(whole - sum(value.milli for _, value in named), oldest[_MOST_HOLDERS][1].notation)
        holders.append(Holder(f"+{others:,} more", "", _number(rest), str(rest), terminating=False))
    return tuple(holders)
