"""A controller whose sync failed tries again on a timer. Nothing tells it when the cause has gone."""

from sandbox.engine.cluster import Cluster
from sandbox.engine.errors import Denial
from sandbox.engine.records import SECOND, Memo, Resource


class Retrying(Memo, frozen=True):
    failures: int
    denial: Denial


def retry_later(
    cluster: Cluster, owner: Resource, denial: Denial, first: int = 5, longest: int = 1000 * SECOND
) -> int:
    """Back off by doubling, and return how long it is until the next try."""
    failures = earlier.failures if (earlier := cluster.recall(Retrying, owner.key)) else 0
    cluster.remember(owner.key, Retrying(failures + 1, denial))
    cluster.wake_at(owner.kind, owner.key, cluster.now + min(first << min(failures, 30), longest))
    return (cluster.timer(owner.kind, owner.key) or cluster.now) - cluster.now


def succeeded(cluster: Cluster, owner: Resource) -> None:
    cluster.forget(Retrying, owner.key)
