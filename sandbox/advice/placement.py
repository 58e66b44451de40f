"""Why the scheduler put a pod where it did."""

from sandbox.advice.causes.preemption import why_there
from sandbox.engine.cluster import Cluster
from sandbox.engine.events.wording import bare, listed
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Decision, Pod
from sandbox.engine.scheduler.ranking import scores_by_node

_ADVANTAGES = {
    "NodeResourcesFit": "it had the most room left",
    "NodeResourcesBalancedAllocation": "the pod kept its CPU and memory best balanced",
    "PodTopologySpread": "it spread the pods more evenly",
    "NodeAffinity": "the pod prefers its labels",
    "InterPodAffinity": "of the pods that were already near it",
    "TaintToleration": "it had fewer PreferNoSchedule taints",
    "ImageLocality": "it already held the pod's images",
}


def placement(cluster: Cluster, pod: Pod) -> str:
    """Why on this node, as a clause."""
    decision, profile = pod.decision, cluster.pod_index.profiles.get(cluster.shape(pod).scheduler)
    if not decision and pod.real_uid:
        return "it was there in the export"
    if not decision:
        return (
            "it was put there without the scheduler"
            if profile
            else "its own scheduler or a user bound it there"
        )
    if decision.victims:
        why = f", {why_there(decision.options)}" if decision.options else ""
        return f"it preempted {_victims(decision)} there{why}"
    scores = scores_by_node(decision)
    own = scores.pop(pod.node)
    if decision.feasible == 1:
        return "that was the only node that fitted"
    totals = {name: sum(each.values()) for name, each in scores.items()}
    best, total = max(totals.values(), default=0), sum(own.values())
    if not totals or total < best:
        return "it had preempted pods there"
    rivals = [name for name in totals if totals[name] == best]
    if total == best:
        return f"that node tied with {listed(rivals)} for the best score, and ties fall at random"
    edge = max(own, key=lambda plugin: own[plugin] - scores[rivals[0]][plugin])
    advantage = _ADVANTAGES.get(edge, f"of {edge}")
    if edge == "NodeResourcesFit" and profile and profile.fit.scoring_strategy.type != "LeastAllocated":
        advantage = "of how full it would be"
    return f"that node scored best of the {decision.feasible:,} that fitted, mainly because {advantage}"


def preemption(decision: Decision, shape: PodShape) -> list[str]:
    """What came of trying to make room for a pod that is still Pending."""
    if decision.victims:
        return [f"It preempted {_victims(decision)}."]
    if "preemptionPolicy=Never" in decision.preemption:
        return ["It may not preempt: its preemptionPolicy is Never."]
    if "No preemption victims" in decision.preemption:
        return [f"Preemption finds no pod to remove with a priority below its own, {shape.priority:,}."]
    return ["Removing pods of lower priority would not let it in."] if decision.preemption else []


def _victims(decision: Decision) -> str:
    return listed([bare(key) for key in decision.victims])
