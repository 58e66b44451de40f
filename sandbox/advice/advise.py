"""Everything that is wrong or is about to be, each with its cause and its proven fixes."""

from collections.abc import Callable, Container, Iterator, Sequence
from functools import partial

from sandbox.advice import budgets, forecasts, health, problems, workloads
from sandbox.advice.attempts import subject_in
from sandbox.advice.case import Case
from sandbox.advice.causes.preemption import Preemption, preemptions
from sandbox.advice.refusals import refused_case
from sandbox.advice.search import Bench
from sandbox.advice.types import Advice, Problem, Report, Subject, unheard
from sandbox.engine.records import Json
from sandbox.engine.simulation import Simulation

MOST_PROBLEMS = 30
MOST_FORECASTS = 10
Lead = tuple[Subject, Callable[[], Problem | None]]
"""Something to look into, and the work of doing so."""


def advise(
    sim: Simulation,
    *,
    about: Subject | None = None,
    refused: Sequence[Json] = (),
    only: Container[Subject] | None = None,
    report: Report = unheard,
) -> Advice:
    """`refused` holds manifests that an apply was refused for. `sim` is never changed.

    With `only`, other problems are passed over, and so is what has yet to happen.
    """
    bench = Bench(sim, report)
    lost = preemptions(bench.settled.cluster)
    focus = about and _focus(bench, about, lost)
    wrong = [lead for lead in _wrong(bench, refused, lost, focus) if focus in (None, lead[0])]
    wrong = [lead for lead in wrong if only is None or lead[0] in only]
    known = {subject for subject, _ in wrong}
    coming = (
        [lead for lead in _coming(bench, known, focus) if focus in (None, lead[0])] if only is None else []
    )
    leads = [*wrong[:MOST_PROBLEMS], *coming[:MOST_FORECASTS]]
    found = []
    for done, (subject, look_into) in enumerate(leads):
        bench.announce(done, len(leads), f"Looking into {subject.name}")
        found.append(look_into())
    count = min(len(wrong), MOST_PROBLEMS)
    foreseen = list(filter(None, found[count:]))
    if only is None and (not focus or focus.kind == "Node"):
        foreseen += filter(None, [forecasts.next_to_go(bench.settled.cluster, focus.name if focus else None)])
    return Advice(tuple(filter(None, found[:count])), tuple(foreseen), left_out=len(wrong) - count)


def _focus(bench: Bench, about: Subject, lost: list[Preemption]) -> Subject:
    """A question about a pod, a ReplicaSet or a CronJob's Job is one about the workload behind it."""
    for cluster in (bench.present.cluster, bench.settled.cluster):
        if about.kind == "Pod" and (pod := cluster.pods.get(f"{about.namespace}/{about.name}")):
            return health.subject_of(cluster, pod)
        workload = health.workload_of(cluster, about)
        if workload and (owner := workload.owner) and cluster.get(owner.kind, about.namespace, owner.name):
            return Subject(owner.kind, about.namespace, owner.name)
    victims = {Subject("Pod", each.owner.namespace, each.victim): each.owner for each in lost}
    return victims.get(about, about)


def _wrong(
    bench: Bench, refused: Sequence[Json], lost: list[Preemption], focus: Subject | None
) -> Iterator[Lead]:
    cluster = bench.settled.cluster
    latest = {each.owner: each for each in lost}
    for subject, item in {subject_in(item): item for item in refused}.items():
        yield subject, partial(_refused, bench, item)
    ailing = health.ailing(cluster, bench.troubles)
    for subject in ailing:
        yield subject, partial(_ailing, bench, subject, latest.pop(subject, None))
    for node, budget, pod in budgets.held_drains(cluster):
        yield Subject("Node", "", node.name), partial(budgets.stalled_drain, bench, node, budget, pod)
    for subject, each in latest.items():
        if subject.kind == "Pod" and not health.pods_of(cluster, subject):
            yield subject, partial(problems.preempted_for_good, cluster, each)
        elif subject == focus:
            yield subject, partial(problems.preempted_and_replaced, cluster, each)


def _refused(bench: Bench, item: Json) -> Problem:
    return problems.problem_of(bench, refused_case(bench.present, item), None)


def _ailing(bench: Bench, subject: Subject, lost: Preemption | None) -> Problem | None:
    case = Case.of(bench.settled, subject)
    return problems.problem_of(bench, case, lost) if case else None


def _coming(bench: Bench, known: set[Subject], focus: Subject | None) -> Iterator[Lead]:
    cluster = bench.settled.cluster
    for subject, event in bench.future.harmed.items():
        if subject not in known:
            yield subject, partial(forecasts.coming_harm, bench, subject, event)
    for budget, pod in budgets.blocking(cluster):
        yield (
            Subject(budget.kind, budget.namespace, budget.name),
            partial(budgets.forecast, bench, budget, pod),
        )
    for workload in workloads.top_workloads(cluster):
        subject = Subject(workload.kind, workload.namespace, workload.name)
        bench.pulse()
        if subject not in known and focus in (None, subject) and forecasts.may_deadlock(cluster, workload):
            yield subject, partial(forecasts.deadlock, bench, workload)
