"""What an experiment did to workloads, as against what would have become of them anyway."""

from collections.abc import Collection
from typing import NamedTuple

from sandbox.advice import workloads
from sandbox.advice.pods import standing, verdict
from sandbox.advice.questions.bench import Bench
from sandbox.advice.trouble import trouble_of
from sandbox.engine.cluster import Cluster
from sandbox.engine.controllers.ownership import find_owner
from sandbox.engine.events import Event
from sandbox.engine.events.eviction import Evicted
from sandbox.engine.events.kubelet import OomKilled
from sandbox.engine.kubelet.heartbeat import live_node
from sandbox.engine.objects.kinds import SCALABLE, WORKLOADS
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Pod, Resource
from sandbox.engine.settling import crash_looping


class Harm(NamedTuple):
    key: str  # of a workload, or `Pod/namespace/name` for a pod that has none
    sentence: str


class _Suspect(NamedTuple):
    harm: Harm
    placed: int
    ready: int = 0


def workload_of(cluster: Cluster, shape: PodShape) -> Resource | None:
    """The workload that its user made, if it is of a kind that is simulated."""
    found, owner = None, shape.owner
    while owner and owner.kind in WORKLOADS and (parent := find_owner(cluster, owner, shape.namespace)):
        found, owner = parent, parent.owner
    return found


def belongs_to_node(shape: PodShape) -> bool:
    """A DaemonSet's pod or a static one, which nobody expects to run without its node."""
    return shape.static or (shape.owner is not None and shape.owner.kind in ("DaemonSet", "Node"))


def is_placed(cluster: Cluster, pod: Pod) -> bool:
    return pod.active and not pod.ending and live_node(cluster, pod.node) is not None


def exhausted_node(event: Event) -> str:
    """The node, if this is the death of a pod for its node's want of memory or disk."""
    cause = event.cause
    if isinstance(cause, Evicted) and cause.ending.ranking:
        return cause.node
    return cause.node if isinstance(cause, OomKilled) and not cause.limit else ""


class Inquest:
    """Opened on the state that an experiment left, and closed once that has been taken back."""

    def __init__(self, bench: Bench, lost: Collection[str] = ()) -> None:
        self._bench, self._cluster, self._lost = bench, bench.cluster, lost
        self._ended = bench.sim.now
        self._suspects: list[_Suspect] = []
        owners: dict[str, Resource] = {}
        for key, shape in self._changed_pods():
            if belongs_to_node(shape) and self._was_on_lost_node(key):
                continue
            if workload := workload_of(self._cluster, shape):
                owners[workload.key] = workload
            else:
                self._examine_loose(key, shape)
        for _, workload in sorted(owners.items()):
            self._examine(workload)

    @property
    def has_suspects(self) -> bool:
        return bool(self._suspects)

    def _examine(self, workload: Resource) -> None:
        wanted, ready, _ = workloads.counts(workload)
        if workload.kind in SCALABLE and ready >= wanted:
            return
        if trouble := trouble_of(self._cluster, workload):
            self._suspects.append(
                _Suspect(Harm(workload.key, trouble.sentence), self._placed(workload), ready)
            )

    def _changed_pods(self) -> list[tuple[str, PodShape]]:
        cluster, found = self._cluster, []
        for key, earlier in sorted(cluster.state.pods.before.items()):
            if pod := cluster.pods.get(key):
                found.append((key, cluster.shape(pod)))
            elif earlier:
                template = cluster.state.templates.rows.get(earlier.template)
                template = template or cluster.state.templates.before[earlier.template]
                assert template
                found.append((key, cluster.shape_for(template)))
        return found

    def _was_on_lost_node(self, key: str) -> bool:
        earlier = self._cluster.state.pods.before[key]
        return earlier is not None and earlier.node in self._lost

    def _examine_loose(self, key: str, shape: PodShape) -> None:
        pod = self._cluster.pods.get(key)
        if pod and standing(self._cluster, pod).state in ("running", "succeeded"):
            return
        name = key.partition("/")[2]
        if pod and pod.active and pod.node not in self._lost:
            sentence = verdict(self._cluster, pod)
        elif shape.owner:
            sentence = f"{name} is lost, unless its {shape.owner.kind}, which is not simulated, replaces it."
        else:
            sentence = f"{name} is lost for good: it is a bare pod, so nothing replaces it."
        placed = int(pod is not None and is_placed(self._cluster, pod))
        self._suspects.append(_Suspect(Harm(f"Pod/{key}", sentence), placed))

    def _placed(self, workload: Resource) -> int:
        pods = workloads.pods_of(self._cluster, workload)
        if workload.kind == "DaemonSet":
            pods = [pod for pod in pods if pod.node not in self._lost]
        return sum(is_placed(self._cluster, pod) for pod in pods)

    def harms(self) -> list[Harm]:
        """Each suspect is compared with itself at the same moment in a cluster that was left alone."""
        if not self._suspects:
            return []
        with self._bench.experiment():
            self._bench.run_until(self._ended)
            return [suspect.harm for suspect in self._suspects if self._is_worse(suspect)]

    def _is_worse(self, suspect: _Suspect) -> bool:
        if workload := self._cluster.resources.get(suspect.harm.key):
            return suspect.placed < self._placed(workload) or self._is_well(workload, suspect)
        pod = self._cluster.pods.get(suspect.harm.key.removeprefix("Pod/"))
        if not pod or not is_placed(self._cluster, pod):
            return False
        return not suspect.placed or (pod.ready and not crash_looping(pod))

    def _is_well(self, workload: Resource, suspect: _Suspect) -> bool:
        """Well when left alone, while in the experiment its pods had their places and still did not run."""
        if workload.kind == "DaemonSet":
            return False  # its pods on lost nodes, and the remains of evicted ones, are no harm
        if workload.kind in SCALABLE and suspect.ready >= workloads.counts(workload).ready:
            return False
        # A crash loop looks well between two crashes.
        looping = any(map(crash_looping, workloads.pods_of(self._cluster, workload)))
        return not looping and not trouble_of(self._cluster, workload)
