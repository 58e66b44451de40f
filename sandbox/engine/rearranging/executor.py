"""Carries out one plan at a time as an operator would: an action, a wait for its effects, the next."""

from collections.abc import Sequence

from msgspec.structs import replace

from sandbox.engine.apiserver.pods import evict
from sandbox.engine.cluster import Cluster, Controller
from sandbox.engine.errors import ApiError
from sandbox.engine.events import Cause, Occurrence
from sandbox.engine.events.rearranging import MovedAside, NodesSteered, RearrangingAbandoned
from sandbox.engine.events.wording import bare, span
from sandbox.engine.kubelet.timing import settings_of
from sandbox.engine.objects.nodes import with_mirrored_taints
from sandbox.engine.rearranging.plans import Step
from sandbox.engine.records import MINUTE, SECOND, Memo, Pod, Record

_PACE = SECOND
_LONGEST_WAIT = 15 * MINUTE


class Replacing(Record, frozen=True):
    """An evicted pod, and what its owner had before."""

    pod: str
    serial: int
    owner: str
    active: int


class Rearranging(Memo, frozen=True):
    pod: str
    steps: tuple[Step, ...]  # those that are left
    began: int
    acted: int
    cordoned: tuple[str, ...] = ()  # by this plan, and still
    replacing: Replacing | None = None


def busy(cluster: Cluster) -> bool:
    return cluster.recall(Rearranging, "") is not None


def begin(cluster: Cluster, pod: Pod, steps: tuple[Step, ...]) -> None:
    cluster.remember("", Rearranging(pod.key, steps, cluster.now, cluster.now))
    cluster.wake(EXECUTOR.name, "")


def _sync(cluster: Cluster, key: str) -> None:
    plan, counters = cluster.recall(Rearranging, ""), cluster.counters
    if not plan:
        return
    if max(counters.news_at, counters.acted_at) >= plan.began:
        counters.news_at = cluster.now  # a run until settled must not end half way through
    if why := _obstacle(cluster, plan):
        _tell(cluster, plan, RearrangingAbandoned(why))
        plan = replace(plan, steps=())
    elif not plan.replacing or _replaced(cluster, plan.replacing):
        plan = _advance(cluster, plan)
    if plan.steps:
        cluster.remember("", plan)
        cluster.wake_at(EXECUTOR.name, "", cluster.now + _PACE)
    else:
        _steer(cluster, plan, plan.cordoned, cordon=False)
        cluster.forget(Rearranging, "")


def _obstacle(cluster: Cluster, plan: Rearranging) -> str:
    if not settings_of(cluster).rearrange:
        return "it was switched off"
    if plan.pod not in cluster.pods:
        return "that pod has gone"
    if cluster.now - plan.acted > _LONGEST_WAIT:
        return f"it could not go on for {span(_LONGEST_WAIT)}"
    gone = [step.evict for step in plan.steps if step.evict and step.evict not in cluster.pods]
    return f"{bare(gone[0])} has gone, so the plan is out of date" if gone else ""


def _replaced(cluster: Cluster, replacing: Replacing) -> bool:
    """The old pod has gone, and its replacement has been made and is not still starting."""
    old = cluster.pods.get(replacing.pod)
    if old and old.serial == replacing.serial and not old.finished:
        return False
    active = [pod for pod in cluster.pods_of(replacing.owner) if pod.active]
    return len(active) >= replacing.active and all(pod.phase == "Running" for pod in active if pod.node)


def _advance(cluster: Cluster, plan: Rearranging) -> Rearranging:
    step, *later = plan.steps
    if step.cordon:
        plan, step = _steer(cluster, plan, step.cordon, cordon=True), replace(step, cordon=())
    elif step.uncordon:
        plan, step = _steer(cluster, plan, step.uncordon, cordon=False), replace(step, uncordon=())
    elif replacing := _evict(cluster, plan, cluster.pods[step.evict]):
        plan, step = replace(plan, replacing=replacing), Step()
    else:
        return plan
    return replace(plan, steps=tuple(later if step == Step() else [step, *later]), acted=cluster.now)


def _evict(cluster: Cluster, plan: Rearranging, pod: Pod) -> Replacing | None:
    """None while its budget refuses, as it does until an earlier replacement is Ready."""
    owner = cluster.shape(pod).owner
    uid = owner.uid if owner else ""
    replacing = Replacing(pod.key, pod.serial, uid, sum(each.active for each in cluster.pods_of(uid)))
    try:
        evict(cluster, pod)
    except ApiError:
        return None
    cluster.emit(pod, MovedAside(pod.node, plan.pod))
    return replacing


def _steer(cluster: Cluster, plan: Rearranging, names: Sequence[str], *, cordon: bool) -> Rearranging:
    """It never uncordons a node that someone else cordoned first."""
    changed = []
    for name in names:
        node = cluster.get("Node", "", name)
        if node and bool(node.spec.get("unschedulable")) != cordon and (cordon or name in plan.cordoned):
            spec = {field: value for field, value in node.spec.items() if field != "unschedulable"}
            spec |= {"unschedulable": True} if cordon else {}
            cluster.set_spec(node, with_mirrored_taints(spec, node.status))
            changed.append(name)
    if changed:
        _tell(cluster, plan, NodesSteered(tuple(changed), cordon))
    cordoned = {*plan.cordoned, *changed} if cordon else set(plan.cordoned).difference(names)
    return replace(plan, cordoned=tuple(sorted(cordoned)))


def _tell(cluster: Cluster, plan: Rearranging, cause: Cause) -> None:
    cluster.events.append(Occurrence(cluster.now, "Pod", plan.pod, cause))


EXECUTOR = Controller("RearrangingPlan", _sync)
