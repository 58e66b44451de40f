"""Creating, changing, binding, deleting and evicting pods."""

from functools import cached_property

from msgspec.structs import replace

from sandbox.engine.admission import pods as plugins
from sandbox.engine.admission import queueing, quota
from sandbox.engine.admission.capacity import check_room_for_pod
from sandbox.engine.admission.charges import pod_charge
from sandbox.engine.admission.defaults import for_pod
from sandbox.engine.admission.habits import with_habits
from sandbox.engine.admission.objects import check_namespace
from sandbox.engine.admission.validation import validate
from sandbox.engine.cluster import Cluster
from sandbox.engine.errors import ApiError, already_exists, conflict
from sandbox.engine.events.kubelet import Stopping
from sandbox.engine.events.workloads import JoinedQueue
from sandbox.engine.identity import generated_name
from sandbox.engine.kubelet.timing import stopped_at
from sandbox.engine.kubelet.usage import runs_of
from sandbox.engine.objects.containers import resources_by_name
from sandbox.engine.objects.kinds import KINDS
from sandbox.engine.objects.metadata import owner_of, owner_reference, template_of
from sandbox.engine.objects.resizing import with_resizing
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import SECOND, Decision, Ending, Json, Pod, Resizing, Resource, Waiting

POD = KINDS["Pod"]


class PodMaker:
    """Makes pods that are all alike. What depends only on their template is admitted once."""

    def __init__(self, cluster: Cluster, metadata: Json, spec: Json, *, validated: bool = False) -> None:
        self._cluster, self._metadata, self._spec, self._validated = cluster, metadata, spec, validated
        self._shape: PodShape | None = None
        if "schedulingGates" in spec:  # a copy of a waiting pod is admitted like any other
            self._spec = queueing.without_gate(spec)

    @staticmethod
    def of(cluster: Cluster, owner: Resource, template: Json) -> PodMaker:
        """For a controller's pods, from a pod template that has been validated."""
        metadata = {
            field: value
            for field, value in template["metadata"].items()
            if field in ("labels", "annotations")
        }
        metadata |= {
            "namespace": owner.namespace,
            "generateName": f"{owner.name}-",
            "ownerReferences": [owner_reference(owner_of(owner))],
        }
        metadata, spec = with_habits(cluster, owner, metadata, template["spec"])
        return PodMaker(cluster, metadata, for_pod(spec), validated=True)

    def create(self, name: str = "") -> Pod:
        """Raises ApiError, after which this maker is spent."""
        cluster, entropy = self._cluster, self._cluster.random()
        prefix = "" if name else self._metadata.get("generateName", "")
        given = name or (prefix and generated_name(prefix, entropy))
        shape = self._shape or self._admit(name, given)
        key = f"{shape.namespace}/{given}"
        if key in cluster.pods:
            if name:
                raise already_exists(POD, name)
            return self.create()
        check_room_for_pod(cluster, given)
        wait = self._charge_or_queue(shape, given) if self._quotas else None
        if wait:
            shape = self._queued_shape
        counters = cluster.counters
        pod = Pod(key, shape.template.id, entropy, counters.now, counters.version + 1)
        if "nodeName" in self._spec:
            pod = bound_to(self._spec["nodeName"], pod, shape, counters.now)
        if wait:
            cluster.emit(pod, wait)
        return cluster.put_pod(pod, shape)

    def _charge_or_queue(self, shape: PodShape, name: str) -> JoinedQueue | None:
        cluster = self._cluster
        quotas = [cluster.resources[each.key] for each in self._quotas]
        may_wait = queueing.may_wait(cluster, shape.namespace, self._spec, quotas, self._charge)
        try:
            if may_wait and queueing.line_is_moving(cluster, shape.namespace):
                quota.check_room(quotas, POD, name, self._charge)
                return JoinedQueue(None)
            quota.charge(cluster, quotas, POD, name, self._charge)
        except ApiError as error:
            if not may_wait:
                raise
            return JoinedQueue(error.denial)
        return None

    @cached_property
    def _queued_shape(self) -> PodShape:
        assert self._shape
        return queueing.as_queued(self._cluster, self._shape)

    def _admit(self, name: str, given: str) -> PodShape:
        cluster, metadata, spec = self._cluster, self._metadata | {"name": name}, self._spec
        check_namespace(cluster, POD, metadata)
        plugins.mutate(cluster, metadata, spec)
        metadata["name"] = given  # upstream generates it here, so only later refusals show it
        limited = ("LimitRange", metadata["namespace"]) in cluster.index.by_namespace
        if (
            not self._validated
            or limited
            or "resources" in spec
            or "schedulingGates" in spec
            or plugins.has_label_keys(spec)
        ):
            validate(POD, {"metadata": metadata, "spec": spec})
            plugins.check_limits(cluster, metadata, spec)
        shape = cluster.shape_for(template_of(metadata, spec))
        self._quotas = quota.quotas_over(cluster, shape)
        if self._quotas:
            quota.check_specified(self._quotas, shape, given)
            self._charge = pod_charge(shape)
        self._shape = shape
        return shape


def bound_to(node: str, pod: Pod, shape: PodShape, now: int, decision: Decision | None = None) -> Pod:
    due = now + (shape.start_up if shape.start_up < SECOND else SECOND)
    return replace(pod, node=node, bound=now, due=due, decision=decision, waiting=None)


def shape_after(cluster: Cluster, pod: Pod, metadata: Json, spec: Json) -> PodShape:
    """Once a kubelet has admitted a pod, new resources in its spec are only a wish."""
    old, template = cluster.shape(pod).template, template_of(metadata, spec)
    resizing, before = old.resizing, resources_by_name(old.spec)
    if pod.started is not None and not pod.finished and resources_by_name(spec) != before:
        resizing = resizing or Resizing(before, before, cluster.now)
    return cluster.shape_for(with_resizing(template, resizing))


def rewrite(cluster: Cluster, pod: Pod, metadata: Json, spec: Json) -> Pod:
    """Give a pod other metadata or another spec, which moves it to another template."""
    old, new = cluster.shape(pod), shape_after(cluster, pod, metadata, spec)
    if new is old:
        return pod
    if old.queued and not new.queued:
        quota.charge_change(cluster, pod.name, old, new)
    changed = replace(pod, template=new.template.id, generation=pod.generation + (new.spec != old.spec))
    if pod.started is not None:
        changed = _outdated(changed, old, new)
    if not pod.node and (pod.waiting or (old.gated and not new.gated)):
        order = pod.waiting.order if pod.waiting else cluster.counters.version
        changed = replace(
            changed, waiting=Waiting(order, nominated=pod.waiting.nominated if pod.waiting else "")
        )
    elif pod.started is not None and pod.active and not pod.ending:
        changed = replace(changed, due=cluster.now)  # its kubelet takes another look
    return cluster.put_pod(changed, new)


def _outdated(pod: Pod, old: PodShape, new: PodShape) -> Pod:
    """Leave word for its kubelet of the images and annotated volumes that have changed."""
    if old.images != new.images:
        runs = []
        for run, before, after in zip(
            runs_of(pod, old), old.every_container, new.every_container, strict=True
        ):
            present = run.old_image or before.image
            runs.append(replace(run, old_image="" if present == after.image else present))
        pod = replace(pod, runs=tuple(runs))
    if pod.volumes:
        kept = {name: c for name, c in pod.volumes.items() if old.empty_dirs[name] == new.empty_dirs[name]}
        pod = replace(pod, volumes=kept or None)
    return pod


def bind(cluster: Cluster, pod: Pod, node: str) -> None:
    shape = cluster.shape(pod)
    if pod.deleted is not None:
        raise conflict(
            "pods/binding", pod.name, f"pod {pod.name} is being deleted, cannot be assigned to a host"
        )
    if pod.node:
        raise conflict("pods/binding", pod.name, f'pod {pod.name} is already assigned to node "{pod.node}"')
    if shape.gated:
        raise conflict("pods/binding", pod.name, f"pod {pod.name} has non-empty .spec.schedulingGates")
    cluster.put_pod(bound_to(node, pod, shape, cluster.now))


def delete_pod(cluster: Cluster, pod: Pod, ending: Ending | None = None, *, grace: int | None = None) -> None:
    """A pod that is on a node stays, Terminating, until its kubelet has stopped it."""
    shape = cluster.shape(pod)
    if grace is None:
        grace = shape.spec["terminationGracePeriodSeconds"]
    if not pod.node or pod.finished or not grace:
        cluster.remove_pod(replace(pod, ending=pod.ending or ending))
    elif pod.deleted is None:
        grace = min(max(grace, 1), 2**31)
        due = stopped_at(cluster, shape, grace)
        if pod.ending and pod.due is not None:  # its kubelet is already killing it
            due = min(due, pod.due)
        cluster.put_pod(replace(pod, deleted=cluster.now, grace=grace, due=due, ending=pod.ending or ending))
        if pod.phase == "Running" and not pod.ending:
            cluster.emit(pod, Stopping(shape.container_names))


def evict(cluster: Cluster, pod: Pod, grace: int | None = None) -> None:
    """The Eviction API: a delete that PodDisruptionBudgets can refuse."""
    shape = cluster.shape(pod)
    budgets = cluster.index.selecting("PodDisruptionBudget", shape.namespace, shape.labels)
    if budgets and pod.phase == "Running" and pod.deleted is None:
        if len(budgets) > 1:
            unsupported = "which the eviction subresource does not support"
            raise ApiError(500, f"This pod has more than one PodDisruptionBudget, {unsupported}.")
        _spend(cluster, budgets[0], pod)
    delete_pod(
        cluster,
        pod,
        Ending(cluster.now, disruption="EvictionByEvictionAPI", disruption_message="Eviction API: evicting"),
        grace=grace,
    )


def _spend(cluster: Cluster, budget: Resource, pod: Pod) -> None:
    status = budget.status
    met = status["currentHealthy"] >= status["desiredHealthy"] > 0
    if not pod.ready and (met or budget.spec.get("unhealthyPodEvictionPolicy") == "AlwaysAllow"):
        return
    if status.get("observedGeneration", 0) < budget.generation or not status["disruptionsAllowed"]:
        raise ApiError(429, "Cannot evict pod as it would violate the pod's disruption budget.")
    cluster.set_status(budget, status | {"disruptionsAllowed": status["disruptionsAllowed"] - 1})
