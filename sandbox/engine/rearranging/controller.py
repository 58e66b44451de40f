"""With `rearrange: true` in the Settings, makes a plan whenever a pod is stuck, and carries it out."""

from msgspec.structs import replace

from sandbox.engine.cluster import Cluster, Controller
from sandbox.engine.events.rearranging import NoRearrangement, RearrangingBegun
from sandbox.engine.kubelet.timing import settings_of
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.rearranging import executor
from sandbox.engine.rearranging.plans import Effort
from sandbox.engine.records import MINUTE, SECOND, Memo, Pod, Resource
lazy from sandbox.engine.rearranging.search import EFFORT, find_room
lazy from sandbox.engine.rearranging.survey import Survey

_PATIENCE = 10 * SECOND  # the scheduler's longest back-off: most Pending pods are placed by then
_LONGEST_REST = 5 * MINUTE
_MOST_PLANS = 3  # for one pod, so that plans which go wrong do not disrupt others for ever
_CHANGED, _NEXT = "changed", "next"


class Unhelped(Memo, frozen=True):
    """The stuck pods that have been looked at."""

    plans: dict[str, int]  # how many each has had
    told: dict[str, str]  # why each had none, last time
    skipped: tuple[int, ...] = ()  # templates with no plan since the cluster last changed
    fruitless: int = 0  # such changes in a row


def _sync(cluster: Cluster, key: str) -> None:
    if key == _CHANGED and (unhelped := cluster.recall(Unhelped, "")):
        cluster.remember("", replace(unhelped, skipped=(), fruitless=unhelped.fruitless + 1))
    if not executor.busy(cluster) and _wanted(cluster):
        _plan_next(cluster)


def _wanted(cluster: Cluster) -> bool:
    return bool(cluster.pod_index.parked) and settings_of(cluster).rearrange


def _plan_next(cluster: Cluster) -> None:
    stuck = {key: pod for pods in cluster.pod_index.parked.values() for key, pod in pods.items()}
    before = cluster.recall(Unhelped, "") or Unhelped({}, {})
    plans = {key: count for key, count in before.plans.items() if key in stuck}
    told = {key: why for key, why in before.told.items() if key in stuck}
    eligible = [
        pod
        for key, pod in stuck.items()
        if pod.template not in before.skipped
        and plans.get(key, 0) < _MOST_PLANS
        and key not in cluster.pod_index.nominations.pods
    ]
    if not eligible:
        return
    pod = min(eligible, key=lambda each: (-cluster.shape(each).priority, each.serial))
    why = _begin(cluster, pod)
    if not why:
        cluster.remember("", Unhelped(plans | {pod.key: plans.get(pod.key, 0) + 1}, told))
        return
    if told.get(pod.key) != why:
        cluster.emit(pod, NoRearrangement(why))
        if cluster.counters.acted_at + _LONGEST_REST >= cluster.now:  # worth waiting for, as an answer
            cluster.counters.news_at = cluster.now
    skipped = (*before.skipped, pod.template)
    cluster.remember("", Unhelped(plans, told | {pod.key: why}, skipped, before.fruitless))
    cluster.wake(REARRANGER.name, _NEXT)


def _begin(cluster: Cluster, pod: Pod) -> str:
    """Why there is no plan, if there is none."""
    effort = Effort(EFFORT)
    search = find_room(Survey(cluster, effort), [pod.key], effort)
    if isinstance(search, str):
        return search
    assert search.best
    cluster.emit(pod, RearrangingBegun(len(search.best.moves), search.best.hosts, search.proof()))
    executor.begin(cluster, pod, search.best.steps)
    return ""


def _look_again(cluster: Cluster) -> None:
    if not _wanted(cluster):
        return
    unhelped = cluster.recall(Unhelped, "")
    repeats = unhelped.fruitless if unhelped and cluster.counters.acted_at < cluster.now else 0
    cluster.wake_at(REARRANGER.name, _CHANGED, cluster.now + min(_PATIENCE << min(repeats, 8), _LONGEST_REST))


def _on_pod(cluster: Cluster, old: Pod | None, new: Pod | None, shape: PodShape) -> None:
    if cluster.pod_index.parked and _standing(old) != _standing(new):
        _look_again(cluster)


def _standing(pod: Pod | None) -> tuple[object, ...]:
    return (pod.node, pod.active, pod.waiting is None) if pod else ()


def _on_resource(cluster: Cluster, old: Resource | None, new: Resource | None) -> None:
    _look_again(cluster)


_WATCHED = ("Settings", "Node", "PodDisruptionBudget", "ResourceQuota")
REARRANGER = Controller(
    "Rearranger", _sync, _on_pod, tuple((kind, _on_resource) for kind in _WATCHED), needs="Settings"
)
REARRANGING = (REARRANGER, executor.EXECUTOR)
