"""The HorizontalPodAutoscaler.

Upstream looks every 15 s. This looks at the same moments, but sleeps through those at which it would
decide as it did last time, on a reading within the same whole percent.
"""

from collections.abc import Iterable

from msgspec.structs import replace

from sandbox.engine.cluster import Cluster, Controller
from sandbox.engine.controllers.autoscaler import behavior, metrics
from sandbox.engine.controllers.autoscaler.behavior import PERIOD, Timeline, next_look
from sandbox.engine.controllers.autoscaler.cohorts import cohorts_of
from sandbox.engine.errors import not_found
from sandbox.engine.events.autoscalers import CannotScale, Rescaled
from sandbox.engine.indexes.resources import oldest_first, pod_selector, scale_target
from sandbox.engine.kubelet.peaks import may_lack_cpu, pod_peaks
from sandbox.engine.objects.conditions import with_condition
from sandbox.engine.objects.durations import timestamp
from sandbox.engine.objects.kinds import KINDS, SCALABLE
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import SECOND, Memo, Pod, Resource

KIND = "HorizontalPodAutoscaler"


class Recent(Memo, frozen=True):
    looked: int
    recommendations: Timeline  # each with the last time that it was made
    changes: Timeline = ()
    standing: bool = False  # the latest recommendation holds for the looks that are slept through


def sync(cluster: Cluster, key: str) -> None:
    autoscaler = cluster.resources.get(key)
    recent = cluster.recall(Recent, key)
    if autoscaler and not (recent and recent.looked == cluster.now):
        cluster.cancel_timer(AUTOSCALER.name, key)
        look = _Look(cluster, autoscaler)
        look.take(recent)
        cluster.set_status(autoscaler, look.status)


def target_of(cluster: Cluster, autoscaler: Resource) -> Resource | None:
    reference = autoscaler.spec["scaleTargetRef"]
    if reference["kind"] not in SCALABLE or not reference.get("apiVersion", "").startswith("apps/"):
        return None
    return cluster.get(reference["kind"], autoscaler.namespace, reference["name"])


def _why_no_target(autoscaler: Resource) -> str:
    reference = autoscaler.spec["scaleTargetRef"]
    kind, group = KINDS.get(reference["kind"]), reference.get("apiVersion", "").rpartition("/")[0]
    if kind and kind.group == group and kind.name in SCALABLE:
        return str(not_found(kind, reference["name"])).replace(kind.plural, f"{kind.plural}/scale", 1)
    if "." in group or reference["kind"] == "ReplicationController":
        return f"scaling a {reference['kind']} is not modelled by kubesandbox"
    if kind and kind.group == group:
        return "the server could not find the requested resource"
    return f'no matches for kind "{reference["kind"]}" in group "{group}"'


class _Look:
    def __init__(self, cluster: Cluster, autoscaler: Resource) -> None:
        self.cluster, self.autoscaler, self.now = cluster, autoscaler, cluster.now
        self.spec, self.status = autoscaler.spec, dict(autoscaler.status)

    def _note(self, name: str, holds: bool, reason: str, message: str) -> None:
        self.status = with_condition(self.status, self.now, name, str(holds), reason, message)

    def _again(self, *moments: int) -> None:
        if moments:
            self.cluster.wake_at(
                AUTOSCALER.name, self.autoscaler.key, next_look(max(min(moments) - 1, self.now))
            )

    def take(self, recent: Recent | None) -> None:
        cluster, spec, now = self.cluster, self.spec, self.now
        target = target_of(cluster, self.autoscaler)
        if not target:
            why = _why_no_target(self.autoscaler)
            cluster.emit(self.autoscaler, CannotScale((("FailedGetScale", why),)))
            what = "the HPA controller was unable to get the target's current scale"
            self._note("AbleToScale", False, "FailedGetScale", f"{what}: {why}")
            return
        what = "the HPA controller was able to get the target's current scale"
        self._note("AbleToScale", True, "SucceededGetScale", what)
        current = target.spec["replicas"]
        self.recent = self._caught_up(recent) if recent else Recent(now, ((now, current),))
        self.status.pop("currentMetrics", None)
        self.status["currentReplicas"] = current
        wanted: int | None = min(max(current, spec["minReplicas"]), spec["maxReplicas"])
        bound = "below Spec.MinReplicas" if current < spec["minReplicas"] else "above Spec.MaxReplicas"
        why, reading = f"Current number of replicas {bound}", ""
        if not current:
            what = "scaling is disabled since the replica count of the target is zero"
            self._note("ScalingActive", False, "ScalingDisabled", what)
            wanted = 0
        elif wanted == current:
            proposal = self._largest_proposal(target)
            wanted = self._moderated(current, proposal.replicas) if proposal else None
            if proposal:
                why = (
                    f"{proposal.metric} above target"
                    if proposal.replicas > current
                    else "All metrics below target"
                )
                reading = proposal.reading
        if wanted is not None:
            self.status["desiredReplicas"] = wanted
            if wanted != current:
                self._rescale(target, Rescaled(target.name, current, wanted, why, reading))
        cluster.remember(self.autoscaler.key, self.recent)

    def _caught_up(self, recent: Recent) -> Recent:
        recommendations, now = recent.recommendations, self.now
        if recent.standing:
            recommendations = (*recommendations[:-1], (now - PERIOD, recommendations[-1][1]))
        oldest = now - max(*behavior.windows(self.spec), *behavior.periods(self.spec)) * SECOND
        return Recent(
            now,
            tuple(each for each in recommendations if each[0] > oldest),
            tuple(each for each in recent.changes if each[0] > oldest),
        )

    def _largest_proposal(self, target: Resource) -> metrics.Proposal | None:
        cluster, current = self.cluster, target.spec["replicas"]
        pods = cluster.pods_matching(target.namespace, pod_selector(target))
        if len(rivals := _watching(cluster, map(cluster.shape, pods[:1]))) > 1:
            selector = ",".join(
                sorted(f"{key}={','.join(values)}" for key, _, values in pod_selector(target).requirements)
            )
            names = " ".join(f"{each.namespace}/{each.name}" for each in rivals)
            why = f"pods by selector {selector} are controlled by multiple HPAs: [{names}]"
            cluster.emit(self.autoscaler, CannotScale((("AmbiguousSelector", why),)))
            self._note("ScalingActive", False, "AmbiguousSelector", why)
            return None
        proposals, errors, specs, cohorts = [], [], self.spec["metrics"], cohorts_of(cluster, pods)
        # Assumed usage is all of the request, at which a workload that was at rest would be scaled up.
        assuming = not (self.autoscaler.origin or target.origin)
        for metric in specs:
            try:
                proposals.append(metrics.propose(cluster, metric, cohorts, current, assuming=assuming))
            except metrics.MetricError as error:
                errors.append(error)
        moments = [each.holds_until for each in proposals if each.holds_until is not None]
        self._again(*moments, *metrics.turning_points(cluster, cohorts))
        if proposals:
            self.status["currentMetrics"] = [each.status for each in proposals]
        largest = max(proposals, key=lambda each: each.replicas, default=None)
        # A metric that cannot be read might have asked for more, so the others may not scale down.
        if largest and not (errors and largest.replicas < current):
            what = "the HPA was able to successfully calculate a replica count from"
            self._note("ScalingActive", True, "ValidMetricFound", f"{what} {largest.metric}")
            return largest
        first = errors[0]
        summary = (
            f"invalid metrics ({len(errors)} invalid out of {len(specs)}), first error is: failed to get"
        )
        reports = [(each.reason, str(each)) for each in errors]
        reports.append((CannotScale.reason, f"{summary} {first.subject}: {first}"))
        cluster.emit(self.autoscaler, CannotScale(tuple(reports)))
        self._note(
            "ScalingActive", False, first.reason, f"the HPA was unable to compute the replica count: {first}"
        )
        return None

    def _moderated(self, current: int, wanted: int) -> int:
        now, recent = self.now, self.recent
        steady = behavior.stabilised(self.spec, now, current, wanted, recent.recommendations)
        step = behavior.limited(self.spec, now, current, steady.replicas, recent.changes)
        self._note("AbleToScale", True, steady.reason, steady.message)
        self._note("ScalingLimited", step.replicas != steady.replicas, step.reason, step.message)
        others = tuple(each for each in recent.recommendations if each[1] != wanted)
        self.recent = replace(recent, recommendations=(*others, (now, wanted)), standing=True)
        if steady.replicas != wanted or (step.replicas != wanted and recent.changes):
            self._again(*behavior.lapses(self.spec, now, others, recent.changes))
        return step.replicas

    def _rescale(self, target: Resource, cause: Rescaled) -> None:
        self.cluster.set_spec(target, target.spec | {"replicas": cause.after})
        self.cluster.emit(self.autoscaler, cause)
        what = f"the HPA controller was able to update the target scale to {cause.after}"
        self._note("AbleToScale", True, "SucceededRescale", what)
        self.status["lastScaleTime"] = timestamp(self.now)
        if "behavior" in self.spec:
            change = (self.now, cause.after - cause.before)
            self.recent = replace(self.recent, changes=(*self.recent.changes, change))


def _aimed_at(cluster: Cluster, targets: Iterable[str]) -> list[Resource]:
    aimed = cluster.index.autoscalers
    return oldest_first([cluster.resources[key] for target in targets for key in aimed.get(target, ())])


def _watching(cluster: Cluster, shapes: Iterable[PodShape]) -> list[Resource]:
    index = cluster.index
    targets = {
        target.key
        for shape in shapes
        if (KIND, shape.namespace) in index.by_namespace
        for kind in SCALABLE
        for target in index.selecting(kind, shape.namespace, shape.labels)
    }
    return _aimed_at(cluster, targets)


def _look_soon(cluster: Cluster, autoscalers: list[Resource]) -> None:
    for each in autoscalers:
        cluster.wake_at(AUTOSCALER.name, each.key, next_look(cluster.now))


def reconsider_pods_on(cluster: Cluster, node: str) -> None:
    """For when their readings change, although they themselves may not."""
    if KIND in cluster.index.by_kind:
        cluster.wake_at(NEIGHBOURS.name, node, next_look(cluster.now))


def _on_node_changed(cluster: Cluster, node: str) -> None:
    for autoscaler in _watching(cluster, set(map(cluster.shape, cluster.pods_on(node)))):
        cluster.wake(AUTOSCALER.name, autoscaler.key)


def _on_pod(cluster: Cluster, old: Pod | None, new: Pod | None, shape: PodShape) -> None:
    if KIND in cluster.index.by_kind and (pod := new or old) and pod.node:
        _look_soon(cluster, _watching(cluster, [shape]))
        # On a node that may be short of CPU, or was until now, any pod competes with those beside it.
        if may_lack_cpu(cluster, pod.node, pod_peaks(old, shape)[1] if old else 0):
            reconsider_pods_on(cluster, pod.node)


def _on_node(cluster: Cluster, old: Resource | None, new: Resource | None) -> None:
    if old:
        reconsider_pods_on(cluster, old.name)


def _on_target(cluster: Cluster, old: Resource | None, new: Resource | None) -> None:
    if target := new or old:
        _look_soon(cluster, _aimed_at(cluster, [target.key]))


def _on_autoscaler(cluster: Cluster, old: Resource | None, new: Resource | None) -> None:
    if not (old and new and old.generation == new.generation):
        # Any rival for the same target is woken too.
        _look_soon(cluster, _aimed_at(cluster, {scale_target(each) for each in (old, new) if each}))


AUTOSCALER = Controller(
    "Autoscaler", sync, on=((KIND, _on_autoscaler), *((kind, _on_target) for kind in SCALABLE)), needs=KIND
)
NEIGHBOURS = Controller("AutoscaledNeighbours", _on_node_changed, _on_pod, (("Node", _on_node),), needs=KIND)
