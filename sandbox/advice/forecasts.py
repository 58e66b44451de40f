"""What has not gone wrong yet, and will."""

from sandbox.advice import health, rollouts, workloads
from sandbox.advice.admission import admitted
from sandbox.advice.case import Case
from sandbox.advice.causes import endings, refusal, scheduling, summary
from sandbox.advice.fixes.change import patch
from sandbox.advice.problems import with_fixes
from sandbox.advice.search import Bench, Search
from sandbox.advice.tables import table
from sandbox.advice.types import Problem, Subject
from sandbox.engine.cluster import Cluster
from sandbox.engine.events import Event
from sandbox.engine.events.wording import bare, size, span
from sandbox.engine.kubelet.usage import is_restless, pods_usage, system_usage
from sandbox.engine.kubelet.victims import ranking
from sandbox.engine.objects.curves import value_at
from sandbox.engine.objects.quantity import Quantity
from sandbox.engine.objects.shapes import NodeShape
from sandbox.engine.records import Json, Rank, Resource
from sandbox.engine.scheduler.filtering import Sieve

_FOR_A_ROLLOUT = (
    "max-surge",
    "raise-quota",
    "missing-fields",
    "limit-range",
    "create-missing",
    "uncordon",
    "add-node",
)


def _headroom(cluster: Cluster, node: NodeShape) -> int:
    """How much more its pods may use before the kubelet evicts."""
    now, lines = cluster.now, node.lines
    pods = value_at(pods_usage(cluster, node.name, "memory"), now)
    system = value_at(system_usage(cluster, node, "memory"), now)
    room = min(
        lines.capacity - lines.reserved - lines.hard, lines.capacity - system - max(lines.hard, lines.soft)
    )
    return max(room - pods, 0)


def next_to_go(cluster: Cluster, only: str | None) -> Problem | None:
    """Unless asked about one node, only worth saying once some pod uses more than it requested."""
    nodes = cluster.nodes.by_name
    if only is None and not any(_over_request(cluster, name) for name in _with_restless_pods(cluster)):
        return None
    lines: list[tuple[int, str, list[Rank]]] = []
    for name in nodes if only is None else {only} & nodes.keys():
        ranks = ranking(cluster, name, "memory")
        if ranks and not ranks[0].critical:
            lines.append((_headroom(cluster, nodes[name]), name, ranks))
    if not lines:
        return None
    lines.sort(key=lambda line: (line[2][0].usage <= line[2][0].request, line[0], line[1]))
    headroom, name, ranks = lines[0]
    why = _why_first(ranks)
    sentence = (
        f"If pods on {name} use {size(headroom)} more memory, {bare(ranks[0].pod)} is evicted first: {why}."
    )
    rows = [(node, size(left), bare(each[0].pod), *endings.rank_cells(each[0])) for left, node, each in lines]
    tables = [endings.ranking_table(f"The ranking on {name}", ranks)]
    if rows[1:]:
        tables.append(
            table("Who goes next on each node", ("Node", "Headroom", "Next", *endings.RANK_COLUMNS), rows)
        )
    return Problem(
        Subject("Node", "", name), sentence, evidence=tuple(tables), no_fix="Nothing needs changing yet."
    )


def _why_first(ranks: list[Rank]) -> str:
    first, *others = [rank for rank in ranks if not rank.critical]
    if first.usage <= first.request:
        return "no pod is over its request yet, but the first to pass its own would take its place"
    standing = f"it uses {size(first.usage - first.request)} more than it requests"
    if not others or others[0].usage <= others[0].request:
        return f"{standing}, and no other pod there is over its request"
    if first.priority < others[0].priority:
        return f"{standing}, and has the lowest priority of those that do"
    return f"{standing}, the most among pods of its priority"


def _with_restless_pods(cluster: Cluster) -> set[str]:
    return {pod.node for pod in cluster.pods.values() if pod.ready and is_restless(pod, cluster.shape(pod))}


def _over_request(cluster: Cluster, node: str) -> bool:
    return any(rank.usage > rank.request for rank in ranking(cluster, node, "memory"))


def coming_harm(bench: Bench, subject: Subject, event: Event) -> Problem:
    """An eviction or OOM kill that lies beyond the hour that settling looks ahead."""
    fate = "evicted" if event.cause.fate == "evicted" else "OOM-killed"
    reason = event.cause.sentence(event.name).partition(": ")[2]
    sentence = f"In {span(event.at - bench.present.now)}, {event.name} will be {fate}: {reason}"
    later, now = Case.of(bench.future.sim, subject), Case.of(bench.settled, subject)
    if not later or not now or not later.casualty:
        return Problem(subject, sentence, no_fix="No change was found that prevents it.")
    problem = Problem(subject, sentence, evidence=tuple(summary.evidence(later)))
    return with_fixes(problem, Search(bench, later, only=("right-size", "add-node", "raise-quota")).run())


def _restart(workload: Resource) -> Json:
    """As `kubectl rollout restart` does it."""
    metadata = {"annotations": {"kubectl.kubernetes.io/restartedAt": "next rollout"}}
    return patch(
        workload.kind, workload.namespace, workload.name, {"spec": {"template": {"metadata": metadata}}}
    )


def may_deadlock(cluster: Cluster, workload: Resource) -> bool:
    """A quick test that spares most trials: one more of its pods would be refused, or fit nowhere."""
    if workload.kind not in ("Deployment", "StatefulSet", "DaemonSet") or workload.spec.get("paused"):
        return False
    pod = next((pod for pod in workloads.pods_of(cluster, workload) if pod.ready), None)
    if not pod:
        return False
    spare = rollouts.needs_a_spare(workload)
    if denial := admitted(cluster, workload.namespace, workload.name, workload.spec["template"]).denial:
        return spare or not denial.overdrafts or _is_over_quota(cluster, workload.namespace, denial.quota)
    shape = cluster.shape(pod)
    if not spare or shape.scheduler not in cluster.pod_index.profiles:
        return False
    cluster.nodes.refresh()
    return workload.kind == "DaemonSet" or not Sieve(cluster, pod, shape).verdict().fits.any()


def _is_over_quota(cluster: Cluster, namespace: str, name: str) -> bool:
    """It was lowered below what is held, so an old pod's share is not there for its replacement."""
    status = cluster.resources[f"ResourceQuota/{namespace}/{name}"].status
    return any(
        Quantity.parse(used).milli > Quantity.parse(status["hard"][item]).milli
        for item, used in status["used"].items()
    )


def deadlock(bench: Bench, workload: Resource) -> Problem | None:
    """Proven by restarting it on a fork."""
    subject, restart = Subject(workload.kind, workload.namespace, workload.name), _restart(workload)
    fork = bench.play([restart]).fork
    case = None if health.runs_well(fork.cluster, subject) else Case.of(fork, subject)
    if case and case.denial:
        why = f"a new pod would be refused, as {refusal.because(case, case.denial)}"
    elif case and case.obstacles and case.pod and case.pod.decision:
        why = f"a new pod would stay Pending, as {scheduling.because(case.obstacles, case.pod.decision)}"
    else:
        return None
    waits = "no old pod may stop until a new one is ready, and " if rollouts.needs_a_spare(workload) else ""
    sentence = f"The next rollout of {workload.name} will deadlock: {waits}{why}."
    problem = Problem(subject, sentence, summary.message(case), tuple(summary.evidence(case)))
    return with_fixes(problem, Search(bench, case, probe=[restart], only=_FOR_A_ROLLOUT).run())
