"""PodDisruptionBudgets that hold up a drain, or would hold up any."""

from collections.abc import Iterator

from sandbox.advice import manifests
from sandbox.advice.fixes.change import Change, delete, patch
from sandbox.advice.offers import offer
from sandbox.advice.search import Bench, Proven
from sandbox.advice.tables import table
from sandbox.advice.types import Fix, Problem, Subject
from sandbox.engine.cluster import Cluster
from sandbox.engine.controllers.drain import Draining
from sandbox.engine.events.wording import bare, listed, plural
from sandbox.engine.indexes.resources import pod_selector
from sandbox.engine.objects.conditions import condition
from sandbox.engine.records import Json, Pod, Resource

_BUDGET = "PodDisruptionBudget"


def _guarded(cluster: Cluster, budget: Resource) -> list[Pod]:
    pods = cluster.pods_matching(budget.namespace, pod_selector(budget))
    return [pod for pod in pods if pod.ready and pod.active]


def _budgets_over(cluster: Cluster, pod: Pod) -> list[Resource]:
    found = cluster.index.selecting(_BUDGET, pod.namespace, cluster.shape(pod).labels)
    return sorted(found, key=lambda each: each.serial)


def _arithmetic(budget: Resource) -> str:
    status, verdict = budget.status, condition(budget.status, "DisruptionAllowed") or {}
    if verdict.get("reason") == "SyncFailed":
        return f"it cannot count its pods ({verdict['message']}), so it allows no eviction"
    rules = [
        f"{field}: {budget.spec[field]}"
        for field in ("minAvailable", "maxUnavailable")
        if field in budget.spec
    ]
    if not status["expectedPods"]:
        return f"with {rules[0] if rules else 'no rule'} it expects no pods, so it allows no eviction"
    return (
        f"{rules[0]} needs {plural(status['desiredHealthy'], 'healthy pod')}, "
        f"and it has {status['currentHealthy']:,} of {status['expectedPods']:,}"
    )


def blocking(cluster: Cluster) -> Iterator[tuple[Resource, Pod]]:
    """Each budget that refuses evictions even with all its pods healthy, and a pod that shows it."""
    for budget in cluster.of_kind(_BUDGET):
        pods, status = _guarded(cluster, budget), budget.status
        one_of_each = {pod.template: pod for pod in pods}.values()
        if shared := [pod for pod in one_of_each if budget in _budgets_over(cluster, pod)[1:]]:
            yield budget, shared[0]
        elif pods and not status["disruptionsAllowed"]:
            failed = (condition(status, "DisruptionAllowed") or {}).get("reason") == "SyncFailed"
            if failed or status["desiredHealthy"] >= status["expectedPods"]:
                yield budget, pods[0]


def forecast(bench: Bench, budget: Resource, pod: Pod) -> Problem:
    cluster = bench.settled.cluster
    pods = _guarded(cluster, budget)
    nodes = listed(sorted({each.node for each in pods}))
    summary = f"{budget.name} will block every drain of {nodes}: {_why(cluster, budget, pod)}."
    rows = [(each.name, each.node) for each in pods]
    evidence = table("The pods that it guards", ("Pod", "Node"), rows)
    fixes = _fixes(bench, budget, pod)
    no_fix = "" if fixes else "No change to the budget was found that lets one of its pods be evicted."
    return Problem(Subject(_BUDGET, budget.namespace, budget.name), summary, "", (evidence,), fixes, no_fix)


def _why(cluster: Cluster, budget: Resource, pod: Pod) -> str:
    if others := [each.name for each in _budgets_over(cluster, pod) if each is not budget]:
        return f"{pod.name} falls under {listed(others)} too, and a pod with two budgets cannot be evicted"
    return _arithmetic(budget)


def held_drains(cluster: Cluster) -> Iterator[tuple[Resource, Resource, Pod]]:
    """The node, the budget that holds its drain up, and the pod."""
    for node in cluster.of_kind("Node"):
        draining = cluster.recall(Draining, node.key)
        pods = [cluster.pods[key] for key in draining.held if key in cluster.pods] if draining else []
        if pods and (budgets := _budgets_over(cluster, pods[0])):
            yield node, budgets[0], pods[0]


def stalled_drain(bench: Bench, node: Resource, budget: Resource, pod: Pod) -> Problem:
    guarded = f"{bare(pod.key)}, which the budget {budget.name} guards"
    summary = f"The drain of {node.name} waits for {guarded}: {_arithmetic(budget)}."
    message = "Cannot evict pod as it would violate the pod's disruption budget."
    if budget.status["desiredHealthy"] < budget.status["expectedPods"]:
        no_fix = "The drain goes on by itself once the budget's other pods are ready again."
        return Problem(Subject("Node", "", node.name), summary, message, no_fix=no_fix)
    fixes = _fixes(bench, budget, pod)
    no_fix = "" if fixes else "Loosening the budget would leave the evicted pods with nowhere to run."
    return Problem(Subject("Node", "", node.name), summary, message, (), fixes, no_fix)


def _changes(cluster: Cluster, budget: Resource, pod: Pod) -> Iterator[Change]:
    if others := [each.name for each in _budgets_over(cluster, pod) if each is not budget]:
        title = f"Delete {budget.name}, and leave {pod.name} to {listed(others)}"
        effect = "Any of its pods that no other budget selects are left unguarded."
        yield Change(
            "budget", title, effects=(effect,), first=(delete(_BUDGET, budget.namespace, budget.name),)
        )
        return
    healthy = len(_guarded(cluster, budget))
    effect = (
        "A drain may then take its pods down one at a time."
        if healthy > 1
        else "Its only pod is down for a moment in each drain."
    )
    for field, value in (("maxUnavailable", 1), ("minAvailable", healthy - 1)):
        spec: Json = manifests.without(budget.spec, "minAvailable", "maxUnavailable") | {field: value}
        old = manifests.of_resource(budget)
        body = manifests.patch_between(old, old | {"spec": spec})
        if body:
            action = patch(_BUDGET, budget.namespace, budget.name, body)
            yield Change(
                "budget", f"Set {field} to {value} in {budget.name}", effects=(effect,), first=(action,)
            )


def _fixes(bench: Bench, budget: Resource, pod: Pod) -> tuple[Fix, ...]:
    for change in _changes(bench.settled.cluster, budget, pod):
        if bench.trials_left <= 0:
            break
        outcome = bench.play(change.first)
        eviction = {"evict": {"namespace": pod.namespace, "name": pod.name}}
        blocked = pod.key in outcome.fork.cluster.pods and outcome.then([eviction], bench.pulse).refusals
        if not outcome.refusals and not outcome.new and not blocked:
            return (offer(None, Proven((change,), list(change.first), outcome)),)
    return ()
