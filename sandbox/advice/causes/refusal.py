"""Why admission refuses a pod or another object."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from sandbox.advice import health, rollouts, workloads
from sandbox.advice.admission import WRITTEN, Value
from sandbox.advice.case import Case
from sandbox.advice.tables import table
from sandbox.advice.types import Subject, Table
from sandbox.engine.admission.charges import POD_OBJECT, is_charged, object_charge, pod_charge, scopes_of
from sandbox.engine.cluster import Cluster
from sandbox.engine.controllers.resource_quota import covered_groups
from sandbox.engine.errors import Denial, Overdraft
from sandbox.engine.events.wording import listed, plural
from sandbox.engine.objects.kinds import KINDS
from sandbox.engine.objects.quantity import ZERO, Amounts, Quantity, add_to
from sandbox.engine.records import Pod, Resource


class _Holder(NamedTuple):
    owner: Subject
    pod: str
    note: str
    charge: Amounts


def because(case: Case, denial: Denial) -> str:
    if denial.overdrafts:
        return _overdrawn(case, denial)
    if denial.unspecified:
        return _unspecified(denial)
    if denial.code == 409 and case.workload:
        name = denial.message.split('"')[1]
        return f"a pod named {name} exists already, and is not one of its own"
    reason = " ".join(denial.because().split()).replace(". No ", ", and no ")
    if not case.pod_refused:
        return reason
    named = [value for value in case.values if value.source != WRITTEN and f" {value.amount}" in reason]
    involved = [value for value in named if value.resource in reason and value.side[:-1] in reason]
    return f"{reason} ({_origin(involved[-1])})" if involved else reason


def _origin(value: Value) -> str:
    return f"{value.container}'s {value.resource} {value.side[:-1]} of {value.amount} is {value.source}"


def _unspecified(denial: Denial) -> str:
    lacks: dict[tuple[str, ...], list[str]] = {}
    for item, containers in denial.unspecified:
        lacks.setdefault(containers, []).append(item)
    items = listed([item for item, _ in denial.unspecified])
    if len(lacks) == 1:
        (names,) = lacks
        who = f"the container {names[0]} does" if len(names) == 1 else f"the containers {listed(names)} do"
        return f"quota {denial.quota} makes every container state {items}, and {who} not"
    gaps = [f"{listed(missing)} from {listed(names)}" for names, missing in lacks.items()]
    return f"quota {denial.quota} makes every container state {items}, and it misses {'; and '.join(gaps)}"


def _overdrawn(case: Case, denial: Denial) -> str:
    holders = _holders(case, denial)
    first, *others = denial.overdrafts
    words = f"quota {denial.quota} allows {first.resource}={first.hard}, and {_sum(first, holders)}"
    inherited = [
        value
        for value in (case.values if case.pod_refused else ())
        if value.source != WRITTEN
        and first.resource in (f"{value.side}.{value.resource}", value.side == "requests" and value.resource)
    ]
    if inherited:
        words += f", since {_origin(max(inherited, key=lambda value: value.amount.milli))}"
    if others:
        words += f" (it would also exceed {listed([f'{each.resource}={each.hard}' for each in others])})"
    return words


def _sum(overdraft: Overdraft, holders: list[_Holder]) -> str:
    used = Quantity.parse(overdraft.used)
    if not used.milli:
        return f"it alone needs {overdraft.requested}"
    shares = [
        (owner.name, held[overdraft.resource])
        for owner, held in _by_owner(holders).items()
        if held.get(overdraft.resource, ZERO).milli
    ]
    shares.sort(key=lambda share: -share[1].milli)
    names = [f"{name} {amount}" for name, amount in shares]
    who = f"held by {shares[0][0]}" if len(shares) == 1 else f"held ({listed(names)})" if shares else "held"
    total = used.plus(Quantity.parse(overdraft.requested))
    return f"{overdraft.used} {who} plus {overdraft.requested} more makes {total}"


def _by_owner(holders: list[_Holder]) -> dict[Subject, Amounts]:
    sums: dict[Subject, Amounts] = {}
    for holder in holders:
        add_to(sums.setdefault(holder.owner, {}), holder.charge)
    return sums


def _holders(case: Case, denial: Denial) -> list[_Holder]:
    cluster = case.cluster
    quota = cluster.get("ResourceQuota", case.subject.namespace, denial.quota)
    if not quota:
        return []
    items = [each.resource for each in denial.overdrafts]
    holders = [*_pods_charged(cluster, quota), *_objects_charged(cluster, quota)]
    return [each for each in holders if any(each.charge.get(item, ZERO).milli for item in items)]


def _pods_charged(cluster: Cluster, quota: Resource) -> Iterator[_Holder]:
    by_owner: dict[Subject, list[tuple[Pod, Amounts]]] = {}
    for group in covered_groups(cluster, quota):
        pods, charge = list(group.pods.values()), pod_charge(group.shape)
        by_owner.setdefault(health.subject_of(cluster, pods[0]), []).extend((pod, charge) for pod in pods)
    for owner, charges in sorted(by_owner.items(), key=lambda entry: entry[0].name):
        charges.sort(key=lambda entry: entry[0].serial)
        notes = _notes(cluster, owner, [pod for pod, _ in charges])
        for pod, charge in charges:
            yield _Holder(
                owner, pod.name, notes[pod.key], charge if is_charged(pod, cluster.now) else POD_OBJECT
            )


def _notes(cluster: Cluster, owner: Subject, pods: list[Pod]) -> dict[str, str]:
    workload = health.workload_of(cluster, owner)
    old = workloads.outdated(cluster, workload) if workload else set()
    notes = {}
    for pod in pods:
        state = "Terminating" if pod.deleted is not None and not pod.finished else pod.phase
        notes[pod.key] = f"{state}, old template" if pod.key in old else state
    if workload and rollouts.rolling(workload):
        for pod in [pod for pod in pods if pod.active][workloads.counts(workload).wanted :]:
            notes[pod.key] += ", surge"
    return notes


def _objects_charged(cluster: Cluster, quota: Resource) -> Iterator[_Holder]:
    kinds = [] if scopes_of(quota) else sorted(cluster.index.by_kind.keys() & KINDS.keys())
    for kind in kinds:
        for each in cluster.of_kind(kind, quota.namespace):
            yield _Holder(
                Subject(kind, each.namespace, each.name), "", "", object_charge(KINDS[kind], each.spec)
            )


def evidence(case: Case, denial: Denial) -> Iterator[Table]:
    if denial.overdrafts:
        yield from _quota_tables(case, denial)
    if case.pod_refused:
        yield from amounts_table(case, denial)


def _quota_tables(case: Case, denial: Denial) -> Iterator[Table]:
    rows = []
    for item, requested, used, hard in map(_fields, denial.overdrafts):
        over = Quantity.parse(used).plus(Quantity.parse(requested)).plus(Quantity.parse(hard), -1)
        rows.append((item, hard, used, requested, str(over)))
    yield table(f"Quota {denial.quota}", ("Item", "Allowed", "Held", "Asked for", "Over by"), rows)
    holders, items = _holders(case, denial), [each.resource for each in denial.overdrafts]

    def cells(charge: Amounts) -> list[str]:
        return [str(charge.get(item, ZERO)) for item in items]

    counts = Counter(each.owner for each in holders if each.pod)
    sums = sorted(_by_owner(holders).items(), key=lambda entry: -entry[1].get(items[0], ZERO).milli)
    owners = [
        (f"{o.kind} {o.name}", plural(counts[o], "pod") if counts[o] else "", *cells(held))
        for o, held in sums
    ]
    if any(each.owner.kind != "Pod" for each in holders):
        yield table("Who holds it", ("Holder", "Pods", *items), owners)
    # In a long list, the pods that are there only for a while are the ones not to leave out.
    pods = sorted(
        (each for each in holders if each.pod),
        key=lambda each: each.note.startswith("Running") and "surge" not in each.note,
    )
    if pods:
        lines = [(each.pod, each.note, *cells(each.charge)) for each in pods]
        yield table("Pod by pod", ("Pod", "State", *items), lines)


def _fields(overdraft: Overdraft) -> tuple[str, str, str, str]:
    return overdraft.resource, overdraft.requested, overdraft.used, overdraft.hard


def amounts_table(case: Case, denial: Denial | None) -> Iterator[Table]:
    rows = [(v.container, f"{v.side}.{v.resource}", str(v.amount), v.source) for v in case.values]
    for item, containers in denial.unspecified if denial else ():
        rows += [(name, item if "." in item else f"requests.{item}", "missing", "") for name in containers]
    if rows:
        yield table(
            "What each container asks for", ("Container", "Field", "Value", "From"), sorted(set(rows))
        )
