"""Which pods may be moved, and what takes the place of one that is."""

from collections import Counter
from functools import cached_property

from sandbox.engine.admission.charges import pod_charge
from sandbox.engine.admission.defaults import for_pod
from sandbox.engine.admission.quota import quotas_over
from sandbox.engine.apiserver.pods import PodMaker, evict
from sandbox.engine.controllers import volumes
from sandbox.engine.controllers.ownership import find_owner
from sandbox.engine.controllers.retries import Retrying
from sandbox.engine.errors import ApiError
from sandbox.engine.indexes.rosters import REVISION, ordinal
from sandbox.engine.kubelet.heartbeat import live_node
from sandbox.engine.objects.metadata import owner_of, owner_reference
from sandbox.engine.objects.quantity import ZERO, Quantity
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.rearranging.board import Board, heeds_cordons
from sandbox.engine.records import Json, Pod, Resource

_SAFE_TO_EVICT = "cluster-autoscaler.kubernetes.io/safe-to-evict"
_SAFE_VOLUMES = f"{_SAFE_TO_EVICT}-local-volumes"
_DO_NOT_DISRUPT = "karpenter.sh/do-not-disrupt"
_KEEP_MARKS = {
    _SAFE_TO_EVICT: "false",
    _DO_NOT_DISRUPT: "true",
    "karpenter.sh/do-not-evict": "true",
}
_KEEP_KEYS = ("descheduler.alpha.kubernetes.io/prefer-no-eviction",)
_REPLACING = ("ReplicaSet", "StatefulSet", "Job")
_ONE_NODE = ("ReadWriteOnce", "ReadWriteOncePod")


def belongs_to_node(shape: PodShape) -> bool:
    """It goes when its node does, so a drain leaves it."""
    return shape.static or (shape.owner is not None and shape.owner.kind in ("DaemonSet", "Node"))


class _Preview(PodMaker):
    def shape(self) -> PodShape:
        """As admission would leave the next pod, without making or charging it. Raises ApiError."""
        return self._admit("", "replacement")


class Pins:
    def __init__(self, board: Board) -> None:
        self._board, self._cluster = board, board.origin
        self._judged: dict[tuple[int, bool, str], PodShape | str] = {}

    def successor(self, pod: Pod) -> PodShape | str:
        """What would replace it. If it has to stay, why: words that follow its name."""
        node = live_node(self._cluster, pod.node)
        if not node:
            return "is on a node that does not answer"
        if node.node.annotations.get(_DO_NOT_DISRUPT) == "true":
            return f"is on a node marked {_DO_NOT_DISRUPT}"
        if not pod.active:
            return "is already stopping"
        alike = (pod.template, pod.ready, pod.phase)
        if alike not in self._judged:
            self._judged[alike] = self._judge(pod, self._cluster.shape(pod))
        return self._judged[alike]

    def _judge(self, pod: Pod, shape: PodShape) -> PodShape | str:
        if why := _by_nature(shape) or _by_mark(shape) or self._by_volume(shape) or self._by_budget(pod):
            return why
        owner = find_owner(self._cluster, shape.owner, shape.namespace)
        if not owner or owner.deleted is not None:
            return "has lost its controller, so nothing would replace it"
        if why := self._by_owner(pod, shape, owner):
            return why
        try:
            successor = self._admitted(shape, owner)
        except ApiError as error:
            return f"would have its replacement refused, as {error.denial.because()}"
        self._board.register(successor)
        return self._by_scheduling(successor) or self._by_quota(shape, successor) or successor

    def _admitted(self, shape: PodShape, owner: Resource) -> PodShape:
        """Its owner's template, or a LimitRange, may have changed since it was made."""
        spec = owner.spec["template"]["spec"]
        if "volumes" in shape.spec:  # a StatefulSet adds its claims
            spec = spec | {"volumes": shape.spec["volumes"]}
        metadata: Json = {
            "namespace": shape.namespace,
            "generateName": f"{owner.name}-",
            "labels": shape.labels,
            "ownerReferences": [owner_reference(owner_of(owner))],
        }
        if shape.template.annotations:
            metadata["annotations"] = shape.template.annotations
        fresh = _Preview(self._cluster, metadata, for_pod(spec), validated=True).shape()
        # A webhook or an autoscaler that made the pod larger than its template would do so again.
        grown = any(amount > fresh.requests.get(name, 0) for name, amount in shape.requests.items())
        return shape if grown else fresh

    def _by_volume(self, shape: PodShape) -> str:
        marks = shape.template.annotations
        spared = marks.get(_SAFE_VOLUMES, "").split(",")
        for volume in () if marks.get(_SAFE_TO_EVICT) == "true" else shape.spec.get("volumes", ()):
            kind = next((each for each in ("emptyDir", "hostPath") if each in volume), "")
            if kind and volume["name"] not in spared and volume[kind].get("medium") != "Memory":
                return f"would lose the data in its {kind} volume"
        for name in volumes.claim_names(shape):
            claim = self._cluster.get(volumes.CLAIM, shape.namespace, name)
            modes = claim.spec.get("accessModes", ()) if claim else ()
            if self._claim_users[shape.namespace, name] > 1 and all(mode in _ONE_NODE for mode in modes):
                return "shares a ReadWriteOnce volume with another pod"
        return ""

    @cached_property
    def _claim_users(self) -> Counter[tuple[str, str]]:
        users: Counter[tuple[str, str]] = Counter()
        for group in self._cluster.groups.values():
            for name in volumes.claim_names(group.shape):
                users[group.shape.namespace, name] += sum(pod.active for pod in group.pods.values())
        return users

    def _by_budget(self, pod: Pod) -> str:
        """One eviction at a time is enough, since a budget has it back once the replacement is Ready."""
        scratch, budgets = self._board.cluster, self.budgets(self._cluster.shape(pod))
        if not budgets:
            return ""
        scratch.state.savepoint()
        try:
            evict(scratch, pod)
        except ApiError:
            if len(budgets) > 1:
                return "is under more than one PodDisruptionBudget, so it cannot be evicted"
            return f"is under the PodDisruptionBudget {budgets[0].name}, which allows no disruption"
        finally:
            scratch.state.roll_back()
        return ""

    def budgets(self, shape: PodShape) -> list[Resource]:
        return self._cluster.index.selecting("PodDisruptionBudget", shape.namespace, shape.labels)

    def _by_owner(self, pod: Pod, shape: PodShape, owner: Resource) -> str:
        if "nodeName" in owner.spec["template"]["spec"]:
            return "is tied to its node by nodeName"
        if owner.kind == "Job" and spare_failures(owner) < 1:
            return "belongs to a Job that its eviction could fail"
        if owner.kind != "StatefulSet":
            return ""
        if shape.labels.get(REVISION) != owner.status.get("updateRevision"):
            return "belongs to a StatefulSet that is part way through an update"
        ailing = self._cluster.pod_index.rosters[owner.uid].unwell.values()
        in_order = owner.spec["podManagementPolicy"] != "Parallel"
        if in_order and any(each < ordinal(pod.name, owner.name) for each in ailing):
            return "would not be replaced until the pods before it in its StatefulSet are Ready"
        return ""

    def _by_scheduling(self, successor: PodShape) -> str:
        if successor.scheduler not in self._cluster.pod_index.profiles:
            return f"is placed by another scheduler, {successor.scheduler}"
        if successor.gated:
            return "would have its replacement wait behind a scheduling gate"
        if not heeds_cordons(successor):
            return "tolerates cordons, so nothing would keep it from coming back"
        return ""

    def _by_quota(self, shape: PodShape, successor: PodShape) -> str:
        """A full quota only delays the replacement until the old pod has gone."""
        for quota in quotas_over(self._cluster, successor):
            if (quota.namespace, quota.name) in self._contested:
                return f"could lose its share of the quota {quota.name} to a workload that waits for it"
            freed, used = pod_charge(shape), quota.status.get("used", {})
            for item, cost in pod_charge(successor).items():
                hard = quota.status.get("hard", {}).get(item)
                after = Quantity.parse(used.get(item, "0")).milli - freed.get(item, ZERO).milli + cost.milli
                if hard is not None and cost.milli and after > Quantity.parse(hard).milli:
                    return f"would have its replacement refused by the quota {quota.name}"
        return ""

    @cached_property
    def _contested(self) -> set[tuple[str, str]]:
        """The quotas, by namespace and name, that some pod is waiting for room in."""
        cluster, found = self._cluster, set()
        for owner in (each for kind in (*_REPLACING, "DaemonSet") for each in cluster.of_kind(kind)):
            if (retrying := cluster.recall(Retrying, owner.key)) and retrying.denial.overdrafts:
                found.add((owner.namespace, retrying.denial.quota))
        return found


def _by_nature(shape: PodShape) -> str:
    if belongs_to_node(shape):
        return "is a static pod" if shape.static else "belongs to a DaemonSet"
    if shape.critical:
        return "has a critical priority"
    if not shape.owner:
        return "is a bare pod, which nothing would replace"
    if shape.owner.kind not in _REPLACING:
        return f"belongs to a {shape.owner.kind}, whose controller is not simulated"
    return ""


def _by_mark(shape: PodShape) -> str:
    for key, value in sorted(shape.template.annotations.items()):
        if _KEEP_MARKS.get(key) == value or key in _KEEP_KEYS:
            return f"is marked {key}: {value}"
    return ""


def spare_failures(job: Resource) -> float:
    """How many more of its pods can be evicted without failing it."""
    for rule in job.spec.get("podFailurePolicy", {}).get("rules", ()):
        on_eviction = any(each["type"] == "DisruptionTarget" for each in rule.get("onPodConditions", ()))
        if rule["action"] == "Ignore" and on_eviction:
            return float("inf")
        if rule["action"] in ("FailJob", "FailIndex"):
            return 0
    allowed = job.spec["backoffLimitPerIndex" if "backoffLimitPerIndex" in job.spec else "backoffLimit"]
    return int(allowed - job.status.get("failed", 0))
