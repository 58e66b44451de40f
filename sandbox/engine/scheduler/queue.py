"""Taking pods from the queue, parking those that fit nowhere, and bringing them back."""

from msgspec.structs import replace

from sandbox.engine.apiserver.pods import bound_to, delete_pod
from sandbox.engine.cluster import Cluster, Controller, by_serial
from sandbox.engine.controllers import volumes
from sandbox.engine.events.scheduler import Preempted, Scheduled, Unschedulable
from sandbox.engine.objects.kinds import resource_key
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import MINUTE, Decision, Ending, Pod, Resource, Waiting
from sandbox.engine.scheduler import preemption
from sandbox.engine.scheduler.cycle import Cycle
from sandbox.engine.scheduler.filtering import DETAILED_UP_TO
from sandbox.engine.scheduler.framework import ANY_CHANGE, BALANCE_MOVED, NODE_CHANGED, OTHER_CHANGE, POD_LEFT

_LONGEST_PARKING = 5 * MINUTE


class Scheduler:
    """Holds no state of its own: only what it last worked out, which is dropped when it no longer holds."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._cycle: Cycle | None = None
        self._version = 0
        self._failure: Decision | None = None

        # In a burst of preemptions by one template's pods, each spoils only the plan for its own node.
        self._plans: dict[str, preemption.Plan] = {}
        self._plans_stand_at: tuple[int, int, int] | None = None

    def forget(self) -> None:
        self._cycle = self._plans_stand_at = None

    def _moment(self, cycle: Cycle) -> tuple[int, int, int] | None:
        counters = self._cluster.counters
        return None if cycle.nominated else (cycle.shape.template.id, counters.version, counters.now)

    def step(self) -> bool:
        """Decide on one pod, or on the parked pods. False if there is nothing to do."""
        cluster = self._cluster
        pod, stirred = cluster.pod_index.next_to_schedule(), cluster.counters.stirred
        # Placements come in floods, so parked pods hear of them only when the queue is empty.
        if stirred and (not pod or stirred != BALANCE_MOVED):
            cluster.counters.stirred = 0
            self._unpark(stirred)
        elif pod:
            self._schedule(pod)
        return bool(pod or stirred)

    def _cycle_for(self, pod: Pod) -> Cycle:
        cluster, cycle = self._cluster, self._cycle
        current = (
            cycle and self._version == cluster.counters.version and cycle.shape.template.id == pod.template
        )
        if not (cycle and current) or cycle.nominated or (pod.waiting and pod.waiting.nominated):
            self._cycle = cycle = Cycle(cluster, pod)
            self._failure, self._version = None, cluster.counters.version
        return cycle

    def _schedule(self, pod: Pod) -> None:
        cluster = self._cluster
        shape = cluster.groups[pod.template].shape
        claims = volumes.claim_names(shape) if "volumes" in shape.spec else ()
        for name in claims:  # claims bind at once, even when they came with the pod
            volumes.sync_claim(cluster, resource_key(volumes.CLAIM, shape.namespace, name))
        cycle = self._cycle_for(pod)
        if cycle.any_fits():
            node, decision = cycle.choose()
            if node == cycle.nominated:
                decision = _with_earlier_victims(decision, pod)
            cluster.put_pod(bound_to(node, pod, shape, decision.at, decision), shape)
            cluster.emit(pod, Scheduled(node, decision.feasible))
            self._version = cluster.counters.version
            if claims:
                volumes.bind_on(cluster, shape, node)
            return
        decision, plan = self._without_room(cycle)
        nominated = cycle.nominated if decision.preemption.startswith("not eligible") else ""
        if nominated:
            decision = _with_earlier_victims(decision, pod)
        self._park(pod, cycle, decision, plan.node if plan else nominated)
        if plan:
            self._preempt(pod, shape, plan)
            self._plans.pop(plan.node, None)
            self._plans_stand_at = self._moment(cycle)
        else:
            self._version = cluster.counters.version

    def _without_room(self, cycle: Cycle) -> tuple[Decision, preemption.Plan | None]:
        if not self._failure or self._failure.at != self._cluster.now:
            preempts = cycle.names and cycle.profile.preempts
            if not self._plans_stand_at or self._plans_stand_at != self._moment(cycle):
                self._plans, self._plans_stand_at = {}, None
            outcome = (
                (preemption.ineligible(cycle) or preemption.plan(cycle, self._plans)) if preempts else ""
            )
            if isinstance(outcome, preemption.Plan):
                return cycle.failure(options=outcome.options), outcome
            self._failure = cycle.failure(outcome)
        return self._failure, None

    def _park(self, pod: Pod, cycle: Cycle, decision: Decision, nominated: str) -> None:
        cluster = self._cluster
        cures = NODE_CHANGED | OTHER_CHANGE
        for each, _ in cycle.verdict.failures:
            cures |= each.cured_by
        attempts = pod.waiting.attempts if pod.waiting else 0
        backoff_until = cluster.now + min(
            cycle.profile.first_backoff << min(attempts, 12), cycle.profile.longest_backoff
        )
        waiting = Waiting(cluster.counters.version, attempts + 1, cures, backoff_until, nominated)
        cluster.put_pod(replace(pod, decision=decision, waiting=waiting))
        cluster.emit(pod, Unschedulable(decision))
        cluster.busy_until(backoff_until)
        cluster.wake_at(QUEUE.name, "", cluster.now + _LONGEST_PARKING)

    def _preempt(self, pod: Pod, shape: PodShape, plan: preemption.Plan) -> None:
        cluster = self._cluster
        why = f"{shape.scheduler}: preempting to accommodate a higher priority pod"
        for victim in plan.victims:
            priority, over_budget = cluster.shape(victim).priority, victim.key in plan.over_budget
            cluster.emit(
                victim,
                Preempted(plan.node, pod.key, pod.uid, priority, shape.priority, over_budget),
            )
            delete_pod(
                cluster,
                victim,
                Ending(cluster.now, disruption=preemption.BY_SCHEDULER, disruption_message=why),
            )
        rivals = cluster.pod_index.nominations.on_node[plan.node].values()
        outranked = [other for other in rivals if cluster.shape(other).priority < shape.priority]
        for other in sorted(outranked, key=by_serial):
            assert other.waiting
            cluster.put_pod(replace(other, waiting=replace(other.waiting, nominated="", parked=0)))

    def _unpark(self, changes: int) -> None:
        """Identical pods are tried once, and stay parked if the answer is the one they already have."""
        cluster = self._cluster
        alike: dict[tuple[int, str], list[Pod]] = {}
        stirred = [
            pod
            for cures, pods in cluster.pod_index.parked.items()
            if cures & changes
            for pod in pods.values()
        ]
        for pod in sorted(stirred, key=by_serial):
            alike.setdefault(
                (pod.template, pod.key if pod.waiting and pod.waiting.nominated else ""), []
            ).append(pod)
        returning = []
        for pods in alike.values():
            cycle = self._cycle_for(pods[0])
            decision = None if cycle.any_fits() else self._without_room(cycle)[0]
            returning += [pod for pod in pods if not _same_answer(pod.decision, decision)]
        for pod in returning:
            assert pod.waiting
            backoff_until = pod.waiting.backoff_until if pod.waiting.backoff_until > cluster.now else 0
            cluster.put_pod(replace(pod, waiting=replace(pod.waiting, parked=0, backoff_until=backoff_until)))


def _with_earlier_victims(decision: Decision, pod: Pod) -> Decision:
    earlier = pod.decision
    return replace(decision, victims=earlier.victims, options=earlier.options) if earlier else decision


def _same_answer(old: Decision | None, new: Decision | None) -> bool:
    if not old or not new or new.victims:
        return False
    figures = new.node_count > DETAILED_UP_TO or old.shortages == new.shortages
    return figures and (old.refusals, old.preemption, old.blocker) == (
        new.refusals,
        new.preemption,
        new.blocker,
    )


def stir(cluster: Cluster, change: int) -> None:
    """Tell the parked pods of a change that might let them in."""
    if any(cures & change for cures in cluster.pod_index.parked):
        cluster.counters.stirred |= change


def _retry_all(cluster: Cluster, key: str) -> None:
    if cluster.pod_index.parked:
        stir(cluster, ANY_CHANGE)
        cluster.wake_at(QUEUE.name, "", cluster.now + _LONGEST_PARKING)


def _on_pod(cluster: Cluster, old: Pod | None, new: Pod | None, shape: PodShape) -> None:
    if not cluster.pod_index.parked:
        return
    held, holds = _room_held(old), _room_held(new)
    if held and held != holds:
        stir(cluster, POD_LEFT)
    if new and new.node and not (old and old.node and old.deleted == new.deleted):
        stir(cluster, BALANCE_MOVED)


def _room_held(pod: Pod | None) -> str:
    return "" if not pod or pod.finished else pod.node or (pod.waiting.nominated if pod.waiting else "")


def _on_node(cluster: Cluster, old: Resource | None, new: Resource | None) -> None:
    if not new:
        stir(cluster, BALANCE_MOVED)
    elif not old or _as_scheduled_on(old) != _as_scheduled_on(new):
        stir(cluster, NODE_CHANGED)


def _as_scheduled_on(node: Resource) -> tuple[object, ...]:
    return node.labels, node.spec, node.status["allocatable"]


def _on_surroundings(cluster: Cluster, old: Resource | None, new: Resource | None) -> None:
    if not (old and new and (old.labels, old.body) == (new.labels, new.body)):
        stir(cluster, OTHER_CHANGE)


_SURROUNDINGS = ("Namespace", "KubeSchedulerConfiguration", "StorageClass", volumes.CLAIM, volumes.VOLUME)
_WATCHED = (("Node", _on_node), *((kind, _on_surroundings) for kind in _SURROUNDINGS))
QUEUE = Controller("SchedulerQueue", _retry_all, _on_pod, _WATCHED)
SCHEDULING = (QUEUE, volumes.CLAIMS, volumes.VOLUMES)
