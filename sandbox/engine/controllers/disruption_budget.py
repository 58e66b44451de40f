"""Works out how many evictions a PodDisruptionBudget allows right now."""

from sandbox.engine.cluster import Cluster, Controller
from sandbox.engine.controllers.ownership import find_owner
from sandbox.engine.indexes.resources import pod_selector
from sandbox.engine.objects.conditions import with_condition
from sandbox.engine.objects.kinds import KINDS, SCALABLE
from sandbox.engine.objects.metadata import scaled
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Pod, Resource


class _NoScaleError(Exception):
    pass


def sync(cluster: Cluster, key: str) -> None:
    budget = cluster.resources.get(key)
    if not budget:
        return
    pods = cluster.pods_matching(budget.namespace, pod_selector(budget))
    try:
        expected, needed = _expected_and_needed(cluster, budget, pods)
    except _NoScaleError as error:
        status, verdict = budget.status | {"disruptionsAllowed": 0}, ("False", "SyncFailed", str(error))
    else:
        healthy = sum(pod.ready and pod.deleted is None for pod in pods)
        allowed = max(healthy - needed, 0) if expected else 0
        status = budget.status | {
            "observedGeneration": budget.generation,
            "expectedPods": expected,
            "currentHealthy": healthy,
            "desiredHealthy": needed,
            "disruptionsAllowed": allowed,
        }
        verdict = ("True", "SufficientPods", "") if allowed else ("False", "InsufficientPods", "")
    cluster.set_status(budget, with_condition(status, cluster.now, "DisruptionAllowed", *verdict))


def _expected_and_needed(cluster: Cluster, budget: Resource, pods: list[Pod]) -> tuple[int, int]:
    least, most = budget.spec.get("minAvailable"), budget.spec.get("maxUnavailable")
    if isinstance(least, int):
        return len(pods), least
    if least is None and most is None:
        return 0, 0
    expected = _replicas_behind(cluster, pods)
    if most is not None:
        return expected, max(expected - scaled(most, expected, round_up=True), 0)
    return expected, scaled(least or 0, expected, round_up=True)


def _replicas_behind(cluster: Cluster, pods: list[Pod]) -> int:
    """What the pods' controllers want in all. Bare pods add nothing."""
    scales = {}
    for pod in {pod.template: pod for pod in reversed(pods)}.values():
        shape = cluster.shape(pod)
        if not shape.owner:
            continue
        kind = KINDS.get(shape.owner.kind)
        if kind and kind.name not in SCALABLE:
            raise _NoScaleError(f"{kind.resource} does not implement the scale subresource")
        owner = find_owner(cluster, shape.owner, shape.namespace)
        if owner and owner.owner and owner.owner.kind == "Deployment":
            owner = find_owner(cluster, owner.owner, shape.namespace)
        if not owner:
            raise _NoScaleError(f'found no controllers for pod "{pod.name}"')
        scales[owner.uid] = owner.spec["replicas"]
    return sum(scales.values())


def _on_pod(cluster: Cluster, old: Pod | None, new: Pod | None, shape: PodShape) -> None:
    # As upstream, a budget is not told of a pod that was relabelled out of it.
    relabelled = old and not new and old.key in cluster.pods
    if BUDGET.name in cluster.index.by_kind and not relabelled:
        for budget in cluster.index.selecting(BUDGET.name, shape.namespace, shape.labels):
            cluster.wake(BUDGET.name, budget.key)


BUDGET = Controller("PodDisruptionBudget", sync, _on_pod, needs="PodDisruptionBudget")
