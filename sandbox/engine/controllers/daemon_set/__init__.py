"""One pod on each node that suits it."""

from sandbox.engine.admission.workloads import TEMPLATE_GENERATION_NOTE
from sandbox.engine.apiserver.pods import delete_pod
from sandbox.engine.cluster import Cluster, Controller
from sandbox.engine.controllers import retries
from sandbox.engine.controllers.daemon_set.placement import pinned, tolerations
from sandbox.engine.controllers.daemon_set.rolling import Moves, roll, surge_of
from sandbox.engine.controllers.daemon_set.survey import Survey
from sandbox.engine.controllers.ownership import claim_roster
from sandbox.engine.controllers.replicas import counters, stamped_pod
from sandbox.engine.controllers.revisions import History, template_in
from sandbox.engine.errors import ApiError, Denial
from sandbox.engine.events.sets import DaemonFailed, DaemonSucceeded
from sandbox.engine.events.workloads import CreateFailed, PodCreated, PodDeleted
from sandbox.engine.indexes.rosters import REVISION, TEMPLATE_GENERATION
from sandbox.engine.records import MINUTE, SECOND, Memo, Pod, Resource

_FIRST_BACKOFF, _LONGEST_BACKOFF = SECOND, 15 * MINUTE


class FailedDaemons(Memo, frozen=True):
    generation: int
    backoffs: dict[
        str, tuple[int, int]
    ]  # node -> when a failed pod was last removed, and the wait after that


def sync(cluster: Cluster, key: str) -> None:
    owner = cluster.resources.get(key)
    if not owner:
        return
    claim_roster(cluster, owner)
    history = History(cluster, owner, REVISION)
    try:
        revision = history.latest.name.rpartition("-")[2]
    except ApiError as error:
        retries.retry_later(cluster, owner, error.denial)
        return
    survey, strategy = Survey(cluster, owner, revision), owner.spec["updateStrategy"]
    moves = _follow_nodes(cluster, owner, survey)
    if not any(moves) and strategy["type"] == "RollingUpdate":
        moves = roll(survey, strategy)
    if failure := _make(cluster, owner, moves, history.latest, revision):
        cluster.emit(owner, CreateFailed(failure, retries.retry_later(cluster, owner, failure)))
    else:
        retries.succeeded(cluster, owner)
    if any(moves):
        survey = Survey(cluster, owner, revision)
    progress = counters(observedGeneration=owner.generation, collisionCount=history.collisions)
    cluster.set_status(owner, survey.status() | progress)
    history.forget_oldest(lambda each: each.labels.get(REVISION) in survey.roster.by_revision)


def _follow_nodes(cluster: Cluster, owner: Resource, survey: Survey) -> Moves:
    moves, failed = Moves([], []), []
    surges = surge_of(owner.spec["updateStrategy"], 1)
    for name, all_pods in survey.unusual.items():
        pods = [pod for pod in all_pods if pod.deleted is None]
        if name not in survey.allowed:
            # Pods that were bound to a node that is gone are left to the pod collector.
            moves.delete.extend(pod for pod in pods if name in cluster.nodes.by_name or not pod.node)
            continue
        for pod in pods:
            if pod.phase == "Failed":
                failed.append((name, pod))
            elif pod.phase == "Succeeded":
                cluster.emit(owner, DaemonSucceeded(pod.key, name))
                moves.delete.append(pod)
        running = [pod for pod in pods if pod.active]
        if name in survey.wanted and not (running if surges else all_pods):
            moves.create_on.append(name)
        elif not surges:
            moves.delete.extend(running[1:])
        else:
            new, old = survey.new_and_old(running)
            replaced = new and old and (not old[0].ready or survey.is_available(new[0]))
            moves.delete.extend(new[1:] + (old if replaced else old[1:]))
    return Moves(moves.create_on, moves.delete + (_past_backoff(cluster, owner, failed) if failed else []))


def _past_backoff(cluster: Cluster, owner: Resource, failed: list[tuple[str, Pod]]) -> list[Pod]:
    """Failed pods are removed ever more slowly, so as not to fight a kubelet that rejects them."""
    now, memo, due = cluster.now, cluster.recall(FailedDaemons, owner.key), []
    backoffs = {
        name: (at, wait)
        for name, (at, wait) in (
            memo.backoffs.items() if memo and memo.generation == owner.generation else ()
        )
        if now - at <= 2 * _LONGEST_BACKOFF
    }
    for name, pod in failed:
        at, wait = backoffs.get(name, (now, 0))
        if now < at + wait:
            cluster.wake_at(owner.kind, owner.key, at + wait)
            continue
        backoffs[name] = (now, min(2 * wait or _FIRST_BACKOFF, _LONGEST_BACKOFF))
        cluster.emit(owner, DaemonFailed(pod.key, name))
        due.append(pod)
    cluster.remember(owner.key, FailedDaemons(owner.generation, backoffs))
    return due


def _make(cluster: Cluster, owner: Resource, moves: Moves, latest: Resource, revision: str) -> Denial | None:
    failure, template = None, template_in(latest)
    labels = {REVISION: revision, TEMPLATE_GENERATION: owner.annotations[TEMPLATE_GENERATION_NOTE]}
    tolerated = tolerations(template["spec"]) if moves.create_on else []
    try:
        for node in moves.create_on:
            spec = {"tolerations": tolerated, "affinity": pinned(template["spec"], node)}
            cluster.emit(
                owner, PodCreated(stamped_pod(cluster, owner, template, {"labels": labels}, spec).name)
            )
    except ApiError as error:
        failure = error.denial
    for pod in moves.delete:
        cluster.emit(owner, PodDeleted(pod.name))
        delete_pod(cluster, pod)
    return failure


def _on_node(cluster: Cluster, old: Resource | None, new: Resource | None) -> None:
    if old and new and (old.labels, old.spec.get("taints")) == (new.labels, new.spec.get("taints")):
        return
    for each in cluster.of_kind(DAEMON_SET.name):
        cluster.wake(each.kind, each.key)


DAEMON_SET = Controller("DaemonSet", sync, on=(("Node", _on_node),))
