"""Making a whole cluster of what has been imported, before any controller would take a gap for news."""

from sandbox.engine.cluster import Cluster, by_serial
from sandbox.engine.importing import habits, nodes, owners, surroundings, usage
from sandbox.engine.importing.loading import Unmatched


def is_due(cluster: Cluster) -> bool:
    return cluster.recall(Unmatched, "") is not None


def match(cluster: Cluster) -> bool:
    """Whether there was anything to do."""
    unmatched = cluster.recall(Unmatched, "")
    if not unmatched:
        return False
    cluster.forget(Unmatched, "")
    pods = sorted((pod for pod in cluster.pods.values() if pod.version > unmatched.since), key=by_serial)
    others = sorted(
        (each for each in cluster.resources.values() if each.version > unmatched.since), key=by_serial
    )
    nodes.infer_nodes(cluster, pods)
    surroundings.infer_classes(cluster, pods)
    surroundings.infer_claims(cluster, pods, others)
    habits.learn(cluster, owners.match_owners(cluster, pods, others))
    usage.apply_held(cluster)
    surroundings.balance_quotas(cluster)
    return True
