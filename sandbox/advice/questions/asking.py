"""From a question to whoever answers it."""

from msgspec.structs import replace

from sandbox.advice.questions import types
from sandbox.advice.questions.bench import Bench
from sandbox.advice.questions.drains import drain_each
from sandbox.advice.questions.fewest import fewest_nodes
from sandbox.advice.questions.growth import at_limits
from sandbox.advice.questions.losses import node_loss, zone_loss
from sandbox.advice.questions.quotas import quota_plan
from sandbox.advice.questions.replicas import more_replicas
from sandbox.advice.questions.telling import agreeing, table, title_of
from sandbox.advice.types import Answer, Report, unheard
from sandbox.engine.events.wording import listed
from sandbox.engine.simulation import Simulation
lazy from sandbox.advice.rearrange import emptiable


def ask(sim: Simulation, question: types.Question, report: Report = unheard) -> Answer:
    """About the cluster as it will be once settled. Never changes `sim`. Raises Unanswerable."""
    if isinstance(question, types.Emptiable):
        return emptiable(sim, report)
    bench = Bench(sim, report)
    match question:
        case types.Replicas():
            answer = more_replicas(bench, question)
        case types.NodeLoss():
            answer = node_loss(bench)
        case types.ZoneLoss():
            answer = zone_loss(bench)
        case types.DrainEach():
            answer = drain_each(bench)
        case types.FewestNodes():
            answer = fewest_nodes(bench, question)
        case types.AtLimits():
            answer = at_limits(bench)
        case types.QuotaPlan():
            return _with_existing_trouble(quota_plan(bench, question), bench)  # its peaks count CronJobs
    return _with_existing_trouble(_with_cron_jobs(answer, bench), bench)


def _with_cron_jobs(answer: Answer, bench: Bench) -> Answer:
    rows = [(title_of(cron.key), cron.spec["schedule"]) for cron in bench.suspended]
    note = "These started no new Jobs during the trials, so no room is kept for their next ones."
    return replace(
        answer, evidence=(*answer.evidence, *table("Not counted", ("Workload", "Schedule"), rows, note))
    )


def _with_existing_trouble(answer: Answer, bench: Bench) -> Answer:
    if not (troubles := bench.troubles):
        return answer
    names = [each.name for each in troubles]
    aside = f"Apart from this, {listed(names)} {agreeing(len(names), 'is', 'are')} already in trouble."
    rows = [(title_of(each.key), each.sentence) for each in troubles]
    evidence = (*answer.evidence, *table("Already in trouble", ("Workload", "Why"), rows))
    return replace(answer, verdict=f"{answer.verdict} {aside}", evidence=evidence)
