"""The panel that says why a pod is where it is."""

from sandbox.advice import pods as advice
from sandbox.advice import running
from sandbox.engine.kubelet.containers import Containers
from sandbox.engine.records import Decision, Pod
from sandbox.engine.scheduler.ranking import scores_by_node
from sandbox.engine.simulation import Simulation
from sandbox.engine.unmodelled import placement_caveats
from sandbox.picture.nodes import mark
from sandbox.picture.types import ContainerLine, Explanation, NodeVerdict, RankLine


def explain(simulation: Simulation, namespace: str, name: str) -> Explanation | None:
    cluster, pod = simulation.cluster, simulation.pod(f"{namespace}/{name}")
    if not pod:
        return None
    containers = Containers(cluster, pod)
    return Explanation(
        pod=mark(cluster, pod),
        verdict=advice.verdict(cluster, pod),
        details=tuple(advice.details(cluster, pod)),
        message=advice.standing(cluster, pod).message,
        caveats=(*placement_caveats(containers.shape.spec), *running.caveats(cluster, pod)),
        decided_at=pod.decision.at if pod.decision else None,
        nodes=_verdicts(pod, pod.decision) if pod.decision else (),
        ranking=tuple(
            RankLine(*line.pod.partition("/")[::2], line.usage, line.request, line.priority, line.critical)
            for line in (pod.ending.ranking if pod.ending else ())
        ),
        containers=tuple(
            ContainerLine(each.name, each.request, each.limit or None, usage, run.restarts)
            for each, run, usage in zip(containers.specs, containers.runs, containers.usages(), strict=True)
            if each.role != "init" or run.restarts or pod.phase in ("Pending", "Failed")
        ),
    )


def _verdicts(pod: Pod, decision: Decision) -> tuple[NodeVerdict, ...]:
    fitting = [NodeVerdict(name, True, (), scores) for name, scores in scores_by_node(decision).items()]
    fitting.sort(key=lambda each: (each.name != pod.node, -sum(each.scores.values()), each.name))
    reasons: dict[str, tuple[str, ...]] = {}
    for refusal in decision.refusals:
        for name in refusal.nodes:
            reasons[name] = (*reasons.get(name, ()), refusal.reason)
    return (*fitting, *(NodeVerdict(name, False, reasons[name], {}) for name in sorted(reasons)))
