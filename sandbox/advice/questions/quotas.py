"""Which quotas would fit?"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sandbox.advice import workloads
from sandbox.advice.admission import SIDES
from sandbox.advice.questions import policies
from sandbox.advice.questions.bench import Bench
from sandbox.advice.questions.peaks import Peak, loose_peaks, peak_of, total
from sandbox.advice.questions.telling import figure, share, table, title_of
from sandbox.advice.questions.types import QuotaPlan, Unanswerable
from sandbox.advice.types import Answer, Table
from sandbox.engine.actions import Apply
from sandbox.engine.admission.charges import pod_charge
from sandbox.engine.cluster import Cluster
from sandbox.engine.events.wording import amount, bare, listed
from sandbox.engine.kubelet.cpu import cpu_in_use
from sandbox.engine.kubelet.heartbeat import live_node
from sandbox.engine.kubelet.usage import pod_memory
from sandbox.engine.objects.curves import value_at
from sandbox.engine.objects.quantity import Quantity, whole_units
from sandbox.engine.objects.resources import COMPUTE
from sandbox.engine.objects.selectors import EVERYTHING
from sandbox.engine.records import Json, Resource
from sandbox.formats.yaml_out import to_yaml

_QUESTION = "Which quotas would fit?"
_SUMS = (
    "A pod whose usage is not stated is taken to use what it requests. Peaks include the proposed defaults."
)
_PEAKS = (
    "All peaks are taken to fall together. Terminating pods are charged too, so at the peak a rollout may "
    "wait for them. Quotas on objects other than pods, such as claims and Jobs, are left as they are."
)


class _Plan(NamedTuple):
    namespace: str
    used: Counter[str]  # millicores and bytes
    charged: Counter[str]  # like `peak`, by quota item, in thousandths
    peak: Counter[str]
    peaks: list[Peak]
    capped: list[str]  # the resources whose limits the quota holds
    objects: list[Json]


def quota_plan(bench: Bench, question: QuotaPlan) -> Answer:
    cluster = bench.cluster
    if question.namespace is not None and not cluster.get("Namespace", "", question.namespace):
        raise Unanswerable(f"namespace: there is no namespace {question.namespace!r}")
    tenants: dict[str, list[Resource]] = {
        each.name: [] for each in cluster.of_kind("Namespace") if not each.deleted
    }
    for workload in workloads.top_workloads(cluster):
        tenants.get(workload.namespace, []).append(workload)
    everyone = []
    for done, (namespace, owners) in enumerate(sorted(tenants.items())):
        bench.tell(done, len(tenants), f"Planning {namespace}")
        if plan := _plan(bench, namespace, owners):
            everyone.append(plan)
    asked = [plan for plan in everyone if question.namespace in (None, plan.namespace)]
    if not asked:
        return Answer(
            _QUESTION, f"There is nothing to plan for: {question.namespace or 'the cluster'} has no pods."
        )
    capacity = _capacity(cluster)
    peak = {name: sum(_units(plan.peak, name) for plan in everyone) for name in capacity}
    short = [name for name in capacity if peak[name] > capacity[name]]
    verdict = _verdict(peak, capacity, short)
    if question.namespace:
        own = listed([amount(name, _units(asked[0].peak, name)) for name in COMPUTE])
        verdict = f"At its peak, {question.namespace} requests {own}. {verdict}"
    if refused := [bare(each.key) for plan in asked for each in plan.peaks if _refusal(each)]:
        verdict += f" Whatever the quota, the pods of {listed(refused)} would be refused."
    evidence = (
        *(each for name in COMPUTE for each in _sums(name, asked, everyone, capacity[name])),
        *table(
            "What makes up the peak", ("Workload", "Pods", "CPU", "Memory", "Why"), _peak_rows(asked), _PEAKS
        ),
        *table("Quotas that change", ("Quota", "Item", "Now", "Proposed"), _changes(cluster, asked)),
    )
    documents = "---\n".join(to_yaml(item) for plan in asked for item in plan.objects)
    return Answer(_QUESTION, verdict, holds=not short, evidence=evidence, yaml=documents)


def _plan(bench: Bench, namespace: str, owners: Sequence[Resource]) -> _Plan | None:
    cluster = bench.cluster
    peaks = _peaks(bench, namespace, owners)
    if not peaks:
        return None
    capped = policies.capped_limits(cluster, namespace, peaks)
    objects = []
    if defaults := policies.limit_range(cluster, namespace, peaks, capped):
        objects.append(defaults)
        with bench.experiment():
            bench.act(Apply([defaults]))
            peaks = _peaks(bench, namespace, owners)
    objects += policies.quotas(cluster, namespace, peaks, capped)
    charged: Counter[str] = Counter()
    for shape, count in Counter(shape for peak in peaks for shape in peak.present).items():
        charged.update({item: value.milli * count for item, value in pod_charge(shape).items()})
    return _Plan(namespace, _usage(bench, namespace), charged, total(peaks), peaks, capped, objects)


def _peaks(bench: Bench, namespace: str, owners: Sequence[Resource]) -> list[Peak]:
    found = []
    for workload in owners:
        bench.pulse()
        found.append(peak_of(bench.cluster, workload))
    return [peak for peak in found if peak.pods] + loose_peaks(bench.cluster, namespace)


def _usage(bench: Bench, namespace: str) -> Counter[str]:
    cluster, used = bench.cluster, Counter[str]()
    for pod in cluster.pods_matching(namespace, EVERYTHING):
        if pod.started is not None and not pod.finished and live_node(cluster, pod.node):
            bench.pulse()
            used["cpu"] += sum(cpu_in_use(cluster, pod))
            used["memory"] += value_at(pod_memory(pod, cluster.shape(pod), cluster.now), cluster.now)
    return used


def _capacity(cluster: Cluster) -> dict[str, int]:
    capacity = Counter(dict.fromkeys((*COMPUTE, "pods"), 0))
    for name, node in sorted(cluster.nodes.by_name.items()):
        if live_node(cluster, name):
            capacity.update(node.allocatable)
    return capacity


def _units(charge: Counter[str], resource: str, side: str = "requests") -> int:
    return whole_units(resource, Quantity(charge["pods" if resource == "pods" else f"{side}.{resource}"]))


def _refusal(peak: Peak) -> str:
    denial = peak.next.denial
    return denial.because() if denial and not denial.quota else ""


def _verdict(peak: dict[str, int], capacity: dict[str, int], short: Sequence[str]) -> str:
    def against(name: str) -> str:
        return f"{amount(name, peak[name])}, against {figure(name, capacity[name])}"

    if short:
        return f"Together the peaks exceed the nodes: they request {'; and '.join(map(against, short))} allocatable."
    sums = "; and ".join(map(against, COMPUTE))
    return f"Together the peaks add up to no more than the nodes have: they request {sums} allocatable."


def _sums(resource: str, asked: Sequence[_Plan], everyone: Sequence[_Plan], capacity: int) -> list[Table]:
    def amounts(plan: _Plan) -> list[int]:
        charges = [_units(charge, resource, side) for charge in (plan.charged, plan.peak) for side in SIDES]
        return [plan.used[resource], *charges]

    def row(title: str, figures: Sequence[int]) -> list[str]:
        return [title, *(figure(resource, each) for each in figures)]

    totals = [sum(column) for column in zip(*map(amounts, everyone), strict=True)]
    rows = [
        row(plan.namespace, amounts(plan))
        for plan in sorted(asked, key=lambda plan: -_units(plan.peak, resource))
    ]
    summary = [
        row("All namespaces", totals),
        [f"Of {figure(resource, capacity)} allocatable", *(share(each, capacity) for each in totals)],
    ]
    note = _SUMS
    if uncapped := [plan.namespace for plan in asked if resource not in plan.capped]:
        note += (
            f" Some containers in {listed(uncapped)} have no limit, so no quota on limits is proposed there."
        )
    columns = ("Namespace", "Used", "Requests", "Limits", "Peak requests", "Peak limits")
    return table("CPU" if resource == "cpu" else "Memory", columns, [*summary, *rows], note)


def _peak_rows(plans: Sequence[_Plan]) -> list[tuple[str, ...]]:
    charged = [(peak, peak.charge()) for plan in plans for peak in plan.peaks]
    charged.sort(key=lambda each: (not _refusal(each[0]), -each[1]["requests.memory"]))
    return [
        (
            title_of(peak.key),
            f"{peak.pods:,}",
            *(figure(name, _units(charge, name)) for name in COMPUTE),
            f"{peak.why}; refused: {_refusal(peak)}" if _refusal(peak) else peak.why,
        )
        for peak, charge in charged
    ]


def _changes(cluster: Cluster, plans: Sequence[_Plan]) -> Iterator[tuple[str, ...]]:
    for plan in plans:
        for item in plan.objects:
            quota = cluster.get(item["kind"], plan.namespace, item["metadata"]["name"])
            for name, proposed in item["spec"]["hard"].items() if quota else ():
                if quota and (present := quota.spec.get("hard", {}).get(name, "-")) != proposed:
                    yield f"{plan.namespace}/{quota.name}", name, present, proposed
