"""Which of a cluster's pods a pool of like nodes has to hold."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sandbox.advice.questions.harm import belongs_to_node
from sandbox.engine.cluster import Cluster, by_serial
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Pod


class Guest(NamedTuple):
    pod: Pod  # as it was before its node was taken away
    shape: PodShape

    @property
    def demands(self) -> dict[str, int]:
        return self.shape.requests | {"pods": 1}

    @property
    def had_a_place(self) -> bool:
        return bool(self.pod.node)


def guests_of(cluster: Cluster) -> list[Guest]:
    """Oldest first. DaemonSet and static pods come with their nodes."""
    pods = sorted((pod for pod in cluster.pods.values() if pod.active and not pod.ending), key=by_serial)
    return [Guest(pod, shape) for pod in pods if not belongs_to_node(shape := cluster.shape(pod))]


def largest_first(guests: Sequence[Guest], room: Mapping[str, int]) -> list[Guest]:
    """Those that are Pending today come last, so that they are the ones left over if any must be."""

    def rank(guest: Guest) -> tuple[bool, float]:
        bulk = max(wanted / max(room.get(name, 0), 1) for name, wanted in guest.demands.items())
        return not guest.had_a_place, -bulk

    return sorted(guests, key=rank)
