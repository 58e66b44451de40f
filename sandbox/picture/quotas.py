"""Quota meters, and the pods that hold each item."""

from sandbox.engine.admission.charges import POD_OBJECT, covers, is_charged, pod_charge
from sandbox.engine.admission.queueing import as_admitted, opted_in
from sandbox.engine.cluster import Cluster
from sandbox.engine.controllers.quota_queue import in_line
from sandbox.engine.controllers.resource_quota import covered_groups
from sandbox.engine.objects.quantity import ZERO, Amounts, Quantity
from sandbox.engine.records import Pod, Resource
from sandbox.picture.types import Holder, QueuedPod, QuotaItem, QuotaMeter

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
    queues = opted_in(cluster, quota.namespace)
    return QuotaMeter(quota.namespace, quota.name, tuple(items), _queue(cluster, quota), queues)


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
