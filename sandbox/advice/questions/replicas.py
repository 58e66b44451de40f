"""How many more replicas fit?"""

from collections import Counter
from typing import NamedTuple

from sandbox.advice import workloads
from sandbox.advice.pods import standing, verdict
from sandbox.advice.questions.bench import Bench
from sandbox.advice.questions.harm import exhausted_node, is_placed
from sandbox.advice.questions.next_pod import next_pod
from sandbox.advice.questions.peaks import autoscalers_of
from sandbox.advice.questions.telling import agreeing, figure, table
from sandbox.advice.questions.types import Replicas, Unanswerable
from sandbox.advice.types import Answer, Table
from sandbox.engine.actions import Delete, Patch, Target
from sandbox.engine.admission.capacity import MOST_PODS
from sandbox.engine.cluster import Cluster, by_serial
from sandbox.engine.events.scheduler import Scheduled
from sandbox.engine.events.wording import listed, plural
from sandbox.engine.objects.kinds import SCALABLE, kind_named
from sandbox.engine.objects.resources import COMPUTE
from sandbox.engine.records import Pod, Resource
from sandbox.engine.scheduler import preemption
from sandbox.engine.scheduler.cycle import Cycle


class _Fill(NamedTuple):
    """What came of asking for some number of replicas."""

    placed: int
    limit: str  # why no more, as a clause; empty if all were placed
    casualty: str = ""  # the first pod that a kubelet killed meanwhile, as a clause
    by_quota: bool = False
    victims: tuple[str, ...] = ()  # whom the next replica would preempt
    evidence: tuple[Table, ...] = ()


def more_replicas(bench: Bench, question: Replicas) -> Answer:
    workload = _scalable(bench.cluster, question)
    scaler = _Scaler(bench, workload)
    fill = scaler.as_many_as_fit()
    replicas = workload.spec["replicas"]
    remarks = [_verdict(fill, replicas), *(_overruling(each, fill.placed) for each in scaler.autoscalers)]
    if fill.victims:
        remarks.append(f"The next would get in by preempting {listed(fill.victims)}, which is not counted.")
    if fill.by_quota:
        remarks.append(scaler.without_quotas(fill.placed))
    title = f"How many more replicas of {workload.name} fit?"
    return Answer(
        title, " ".join(filter(None, remarks)), count=max(fill.placed - replicas, 0), evidence=fill.evidence
    )


def _verdict(fill: _Fill, replicas: int) -> str:
    more, limit = fill.placed - replicas, fill.limit or "no more were tried"
    if more < 0:
        return f"None: only {fill.placed:,} of its {replicas:,} have a place as it is, and {limit}."
    if not more:
        return f"None beyond the present {replicas:,}: {limit}."
    fit = f"{plural(more, 'more replica')} {agreeing(more, 'fits', 'fit')}"
    return f"{fit}, {fill.placed:,} in all; then {limit}."


def _scalable(cluster: Cluster, question: Replicas) -> Resource:
    kind = kind_named(question.kind)
    if not kind or kind.name not in SCALABLE:
        raise Unanswerable(f"kind: only {listed(SCALABLE)} have replicas, and {question.kind!r} does not")
    workload = cluster.get(kind.name, question.namespace, question.name)
    if not workload:
        raise Unanswerable(f"name: there is no {kind.name} {question.name!r} in {question.namespace!r}")
    if workload.owner and workload.owner.kind == "Deployment":
        raise Unanswerable(f"name: its Deployment would scale it back, so ask about {workload.owner.name!r}")
    return workload


def _overruling(scaler: Resource, fitting: int) -> str:
    most = scaler.spec["maxReplicas"]
    reach = f"may ask for {most:,}, more than fit" if most > fitting else f"never asks for more than {most:,}"
    return f"The autoscaler {scaler.name} would undo scaling by hand, and {reach}."


def _target(resource: Resource) -> Target:
    return Target(resource.kind, resource.namespace, resource.name)


class _Scaler:
    def __init__(self, bench: Bench, workload: Resource) -> None:
        self._bench, self._cluster, self._workload = bench, bench.cluster, workload
        cluster = bench.cluster
        self._before = Counter(pod.node for pod in self._placed())
        self._profiles = cluster.pod_index.profiles
        self.autoscalers = autoscalers_of(cluster, workload)
        for each in self.autoscalers:
            bench.act(Delete(_target(each)))
        bench.forbid_preemption()
        bench.keep()

    def _placed(self) -> list[Pod]:
        pods = workloads.pods_of(self._cluster, self._workload)
        return [pod for pod in pods if is_placed(self._cluster, pod) and pod.started is not None]

    def as_many_as_fit(self) -> _Fill:
        fill = self._scale_to(self._too_many())
        if not fill.casualty:
            return fill
        # Requests allow more than real usage does, so the largest harmless number has to be searched for.
        enough, too_many = self._before.total(), fill.placed + 1
        while too_many - enough > 1:
            middle = (enough + too_many) // 2
            attempt = self._scale_to(middle)
            if attempt.limit or attempt.casualty:
                too_many, fill = middle, attempt
            else:
                enough = middle
        if not fill.casualty:
            return fill
        return _Fill(enough, f"real usage outgrows a node, and with one more {fill.casualty}")

    def _too_many(self) -> int:
        """One more than the nodes have room for by requests alone."""
        cluster, nodes = self._cluster, self._cluster.nodes
        nodes.refresh()
        room = nodes.allocatable("pods") - nodes.booked("pods")
        if shape := next_pod(cluster, self._workload).shape:
            for resource in shape.requests.keys() & COMPUTE:
                free = nodes.allocatable(resource) - nodes.booked(resource)
                room = room.clip(max=free // shape.requests[resource])
        present: int = max(self._workload.spec["replicas"], self._before.total())
        return min(present + int(room.clip(min=0).sum()) + 1, MOST_PODS)

    def _scale_to(self, replicas: int) -> _Fill:
        bench = self._bench
        bench.tell(0, 1, f"Scaling {self._workload.name} to {replicas:,}")
        with bench.experiment():
            refusal = bench.act(Patch(_target(self._workload), {"spec": {"replicas": replicas}}))
            if refusal:
                return _Fill(self._before.total(), f"scaling is refused: {refusal.message}")
            bench.settle()
            return self._outcome(replicas)._replace(casualty=self._casualty())

    def _casualty(self) -> str:
        """Only on a node that got a replica and ran out. A pod outgrows its own limit at any scale."""
        events = self._cluster.events
        own = {pod.key for pod in workloads.pods_of(self._cluster, self._workload)}
        grown = {e.cause.node for e in events if isinstance(e.cause, Scheduled) and e.key in own}
        for event in events:
            if (node := exhausted_node(event)) and node in grown:
                return event.cause.sentence(event.name).removesuffix(".")
        return ""

    def _outcome(self, replicas: int) -> _Fill:
        cluster, placed = self._cluster, self._placed()
        count = min(len(placed), replicas)
        pods = workloads.pods_of(cluster, self._workload)
        pending = next((pod for pod in pods if pod.active and not pod.node), None)
        evidence = tuple(self._by_node(placed, pending))
        if count == replicas:
            return _Fill(count, "", evidence=evidence)
        if pending:
            limit = f"the next stays Pending: {standing(cluster, pending).because}"
            return _Fill(count, limit, victims=self._victims(pending), evidence=evidence)
        if retry := workloads.retry(cluster, self._workload):
            limit = f"the next is refused: {retry.denial.because()}"
            return _Fill(count, limit, by_quota=bool(retry.denial.overdrafts), evidence=evidence)
        ailing = max((pod for pod in pods if not (pod.ready and pod.active)), key=by_serial, default=None)
        why = verdict(cluster, ailing).removesuffix(".") if ailing else "its controller makes no more"
        return _Fill(count, why, evidence=evidence)

    def _victims(self, pending: Pod) -> tuple[str, ...]:
        profile = self._profiles.get(self._cluster.shape(pending).scheduler)
        if not (profile and profile.preempts and pending.decision and self._cluster.nodes.names):
            return ()
        cycle = Cycle(self._cluster, pending)
        plan = preemption.ineligible(cycle) or preemption.plan(cycle)
        return () if isinstance(plan, str) else tuple(pod.name for pod in plan.victims)

    def _by_node(self, placed: list[Pod], pending: Pod | None) -> list[Table]:
        cluster, nodes = self._cluster, self._cluster.nodes
        nodes.refresh()
        after = Counter(pod.node for pod in placed)
        reasons: dict[int, list[str]] = {}
        if pending and pending.decision:
            for _, failure in Cycle(cluster, pending).verdict.failures:
                for row in failure.where.nonzero()[0].tolist():
                    reasons.setdefault(row, []).append(failure.reason)
        free = {resource: nodes.allocatable(resource) - nodes.booked(resource) for resource in COMPUTE}
        rows = [
            (
                name,
                f"{self._before[name]:,}",
                f"{after[name] - self._before[name]:+,}",
                *(figure(resource, max(free[resource].item(row), 0)) for resource in COMPUTE),
                ", ".join(reasons.get(row, "-")),
            )
            for name, row in sorted(nodes.row_of.items())
        ]
        columns = ("Node", "Replicas now", "More", "CPU left", "Memory left", "Why not one more")
        return table("Where they go", columns, rows)

    def without_quotas(self, fitting: int) -> str:
        for quota in self._cluster.of_kind("ResourceQuota", self._workload.namespace):
            self._bench.act(Delete(_target(quota)))
        self._bench.keep()
        room = self.as_many_as_fit().placed
        if room <= fitting:
            return "The nodes have no room for another either."
        return f"Without quotas, the nodes would hold {room:,} in all."
