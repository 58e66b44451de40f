"""Which quotas would fit?"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sandbox.advice import workloads
from sandbox.advice.admission import SIDES
from sandbox.advice.questions import policies
from sandbox.advice.questions.bench import Bench
from sandbox.advice.questions.peaks import Peak, loose_peaks, peak_of, total
from sandbox.advice.questions.telling import figure, phrase, share, table, title_of
from sandbox.advice.questions.types import QuotaPlan, Unanswerable
from sandbox.advice.types import Answer, Table
from sandbox.engine.actions import Apply
from sandbox.engine.admission.charges import pod_charge
from sandbox.engine.cluster import Cluster
from sandbox.engine.events.wording import bare, listed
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
_SUMS = "A pod whose usage is not stated is taken to use what it requests. Peaks count the proposed defaults."
_TOTALS = "These are sums: whether each pod finds a node with room for it is another question."
_PEAKS = (
    "All peaks are taken to fall together, and the quota leaves nothing beyond them. Terminating pods are "
    "charged too, so a rollout at the peak may wait for them. Quotas on other objects are left as they are."
)
_FIGURES = ("Used", "Requests", "Limits", "Peak requests", "Peak limits")


class _Plan(NamedTuple):
    namespace: str
    used: Counter[str]  # millicores and bytes
    charged: Counter[str]  # like `peak`, by quota item, in thousandths
    peak: Counter[str]
    peaks: list[Peak]
    capped: list[str]  # the resources whose limits the quota holds
    objects: list[Json]

    def figures(self, resource: str) -> list[int]:
        charges = [_units(charge, resource, side) for charge in (self.charged, self.peak) for side in SIDES]
        return [self.used[resource], *charges]


def quota_plan(bench: Bench, question: QuotaPlan) -> Answer:
    cluster = bench.cluster
    if question.namespace is not None and not cluster.get("Namespace", "", question.namespace):
        raise Unanswerable(f"namespace: there is no namespace {question.namespace!r}")
    everyone = _plans(bench)
    asked = [plan for plan in everyone if question.namespace in (None, plan.namespace)]
    if not asked:
        return Answer(_QUESTION, f"There are no pods to plan for in {question.namespace or 'the cluster'}.")
    capacity = _capacity(cluster)
    peak = {name: sum(_units(plan.peak, name) for plan in everyone) for name in capacity}
    short = [name for name in capacity if peak[name] > capacity[name]]
    remarks = [_own_peak(asked[0]) if question.namespace else "", _verdict(peak, capacity, short)]
    if refused := [bare(each.key) for plan in asked for each in plan.peaks if _refusal(each)]:
        remarks.append(f"Even so, the pods of {listed(refused)} are refused for another reason than quota.")
    evidence = (
        *table(
            "All namespaces", ("Resource", "Allocatable", *_FIGURES), _totals(everyone, capacity), _TOTALS
        ),
        *(each for name in COMPUTE for each in _by_namespace(name, asked)),
        *table("The peak", ("Workload", "Pods", "CPU", "Memory", "Why"), _peak_rows(asked), _PEAKS),
        *table("Quotas that change", ("Quota", "Item", "Now", "Proposed"), _changes(cluster, asked)),
    )
    documents = "---\n".join(to_yaml(item) for plan in asked for item in plan.objects)
    verdict = " ".join(filter(None, remarks))
    return Answer(_QUESTION, verdict, holds=not short, evidence=evidence, yaml=documents)


def _plans(bench: Bench) -> list[_Plan]:
    owners: dict[str, list[Resource]] = {}
    for workload in workloads.top_workloads(bench.cluster):
        owners.setdefault(workload.namespace, []).append(workload)
    namespaces = sorted(each.name for each in bench.cluster.of_kind("Namespace") if each.deleted is None)
    plans = []
    for done, namespace in enumerate(namespaces):
        bench.tell(done, len(namespaces), f"Planning {namespace}")
        if plan := _plan(bench, namespace, owners.get(namespace, ())):
            plans.append(plan)
    return plans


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
    for peak in loose_peaks(bench.cluster, namespace):
        bench.pulse()
        found.append(peak)
    return [peak for peak in found if peak.pods]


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


def _own_peak(plan: _Plan) -> str:
    requests = listed([phrase(name, _units(plan.peak, name)) for name in COMPUTE])
    return f"At its peak, {plan.namespace} requests {requests}."


def _verdict(peak: dict[str, int], capacity: dict[str, int], short: Sequence[str]) -> str:
    names = short or COMPUTE
    wanted, offered = (listed([phrase(name, each[name]) for name in names]) for each in (peak, capacity))
    if short:
        return f"The peaks of all namespaces come to {wanted}, but the nodes have only {offered}."
    return f"The peaks of all namespaces come to {wanted}, within the nodes' {offered}."


def _totals(plans: Sequence[_Plan], capacity: dict[str, int]) -> Iterator[tuple[str, ...]]:
    for name in COMPUTE:
        sums = map(sum, zip(*(plan.figures(name) for plan in plans), strict=True))
        cells = (f"{figure(name, each)} ({share(each, capacity[name])})" for each in sums)
        yield name, figure(name, capacity[name]), *cells


def _by_namespace(resource: str, plans: Sequence[_Plan]) -> list[Table]:
    largest_first = sorted(plans, key=lambda plan: -_units(plan.peak, resource))
    rows = [
        (plan.namespace, *(figure(resource, n) for n in plan.figures(resource))) for plan in largest_first
    ]
    note = _SUMS
    if uncapped := listed([plan.namespace for plan in plans if resource not in plan.capped]):
        note += f" No quota on limits is proposed for {uncapped}, where some containers have none."
    return table("CPU" if resource == "cpu" else "Memory", ("Namespace", *_FIGURES), rows, note)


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
            if quota := cluster.get(item["kind"], plan.namespace, item["metadata"]["name"]):
                hard, title = quota.spec.get("hard", {}), f"{plan.namespace}/{quota.name}"
                changed = {name: new for name, new in item["spec"]["hard"].items() if hard.get(name) != new}
                yield from ((title, name, hard.get(name, "-"), new) for name, new in changed.items())
