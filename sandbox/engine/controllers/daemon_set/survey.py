"""A DaemonSet's pods node by node. Nodes with just one available pod that belongs there are only counted."""

from collections.abc import Iterator
from heapq import merge

from sandbox.engine.cluster import Cluster
from sandbox.engine.controllers.daemon_set.placement import reach
from sandbox.engine.controllers.replicas import counters, roster_of, unripe
from sandbox.engine.identity import digest
from sandbox.engine.indexes.rosters import REVISION
from sandbox.engine.records import Json, Pod, Resource


class Survey:
    """Out of date once a pod has been created or deleted."""

    def __init__(self, cluster: Cluster, owner: Resource, revision: str) -> None:
        self.cluster, self.revision, spec = cluster, revision, owner.spec["template"]["spec"]
        self.wanted, self.allowed = cluster.nodes.derived(
            ("daemons", digest(spec)), lambda: reach(cluster.nodes, spec)
        )
        self.roster = roster = roster_of(cluster, owner).against(self.wanted)
        self._unripe = unripe(cluster, owner, roster)
        names = roster.vacant.union(
            roster.unwanted, roster.crowded, roster.unwell.values(), self._unripe.values()
        )
        # On each node, the pod with the best claim to stay comes first.
        self.unusual = {
            name: sorted(roster.slots.get(name, {}).values(), key=lambda pod: (not pod.node, pod.serial))
            for name in sorted(names - {""})
        }
        self.usual = len(self.wanted) - sum(name in self.wanted for name in self.unusual)

    def is_available(self, pod: Pod) -> bool:
        return pod.ready and pod.key not in self._unripe

    def is_updated(self, pod: Pod) -> bool:
        return self.cluster.shape(pod).labels.get(REVISION) == self.revision

    def new_and_old(self, pods: list[Pod]) -> tuple[list[Pod], list[Pod]]:
        return [pod for pod in pods if self.is_updated(pod)], [
            pod for pod in pods if not self.is_updated(pod)
        ]

    def outdated(self) -> Iterator[Pod]:
        """Of the usual nodes."""
        lists = [pods for revision, pods in self.roster.by_revision.items() if revision != self.revision]
        return (self.cluster.pods[key] for name, key in merge(*lists) if name and name not in self.unusual)

    def status(self) -> Json:
        firsts = [pods[0] for name, pods in self.unusual.items() if pods and name in self.wanted]
        elsewhere = [*self.unusual.values(), self.roster.slots.get("", {}).values()]
        updated = len(self.roster.by_revision.get(self.revision, ()))
        updated -= sum(pod.deleted is None and self.is_updated(pod) for pods in elsewhere for pod in pods)
        available = self.usual + sum(map(self.is_available, firsts))
        return {
            "currentNumberScheduled": self.usual + len(firsts),
            "numberMisscheduled": sum(name in self.cluster.nodes.by_name for name in self.roster.unwanted),
            "desiredNumberScheduled": len(self.wanted),
            "numberReady": self.usual + sum(pod.ready for pod in firsts),
            **counters(
                updatedNumberScheduled=updated + sum(map(self.is_updated, firsts)),
                numberAvailable=available,
                numberUnavailable=len(self.wanted) - available,
            ),
        }
