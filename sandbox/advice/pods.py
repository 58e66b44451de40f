"""Why a pod is where it is, in plain sentences drawn from the recorded reasons."""

from __future__ import annotations

from typing import Literal, NamedTuple

from sandbox.engine.cluster import Cluster
from sandbox.engine.events.kubelet import why_first
from sandbox.engine.events.scheduler import failure_cause, failure_message
from sandbox.engine.events.wording import bare, listed, plural, size, span
from sandbox.engine.kubelet.heartbeat import live_node
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import SECOND, Decision, Exit, Pod

PodState = Literal[
    "pending", "starting", "running", "not-ready", "crash-looping", "terminating",
    "evicted", "oom-killed", "failed", "succeeded",
]  # fmt: skip

_DISRUPTIONS = {
    "PreemptionByScheduler": "it was preempted to make room for a pod of higher priority",
    "EvictionByEvictionAPI": "it was evicted through the Eviction API",
    "DeletionByTaintManager": "it does not tolerate a NoExecute taint on its node",
}


class Standing(NamedTuple):
    state: PodState
    because: str = ""  # a clause; empty when all is well
    message: str = ""  # Kubernetes' own words


def last_exit(pod: Pod) -> Exit | None:
    exits = [run.exit for run in pod.runs or () if run.exit]
    return max(exits, key=lambda each: (each.at, each.reason == "OOMKilled"), default=None)


def restart_due(pod: Pod) -> int | None:
    """When it next restarts, if it is backing off."""
    waits = (
        run.restart_at
        for run in pod.runs or ()
        if run.exit and run.restart_at and run.restart_at - run.exit.at > SECOND
    )
    return min(waits, default=None)


def standing(cluster: Cluster, pod: Pod) -> Standing:
    shape, ending, end = cluster.shape(pod), pod.ending, last_exit(pod)
    if not pod.node:
        return _unbound(pod, shape)
    if ending and ending.reason:
        because = why_first(ending.ranking) if ending.ranking else ending.message.rstrip(". ")
        evicted = ending.reason == "Evicted" and pod.started is not None
        return Standing(
            "terminating" if not pod.finished else "evicted" if evicted else "failed", because, ending.message
        )
    if pod.phase == "Succeeded":
        return Standing("succeeded", "its containers exited with code 0")
    if pod.phase == "Failed":
        return Standing("oom-killed" if end and end.reason == "OOMKilled" else "failed", _death(end))
    lost = (
        ""
        if live_node(cluster, pod.node)
        else f"its node {pod.node} is {'down' if pod.node in cluster.nodes.by_name else 'not there'}"
    )
    if pod.deleted is not None:
        because = _DISRUPTIONS.get(ending.disruption if ending else "", "it was deleted")
        return Standing(
            "terminating",
            f"{because}, but {lost}, so no kubelet confirms it" if lost else because,
            ending.disruption_message if ending else "",
        )
    if pod.phase == "Pending":
        return Standing("starting", lost)
    if restart_due(pod) is not None:
        return Standing(
            "crash-looping", f"{_death(end)}, and each restart now waits longer", "CrashLoopBackOff"
        )
    if not pod.ready:
        return Standing(
            "not-ready",
            lost or (_death(end) if shape.becomes_ready else "kubesandbox/ready says that it never is"),
        )
    return Standing("running")


def _death(end: Exit | None) -> str:
    if not end:
        return "a container is not running"
    how = "was OOM-killed" if end.reason == "OOMKilled" else f"exited with code {end.code}"
    return f"a container {how} {f'after {span(end.at - end.started)}' if end.at > end.started else 'as it started'}"


def _unbound(pod: Pod, shape: PodShape) -> Standing:
    if shape.gated:
        gates = listed([gate.get("name", "") for gate in shape.spec["schedulingGates"]])
        return Standing("pending", f"it is held back by the scheduling gate {gates}")
    if shape.scheduler != "default-scheduler":
        return Standing(
            "pending",
            f"it waits for the scheduler {shape.scheduler}, which is not running, or for you to bind it",
        )
    if not pod.decision:
        return Standing("pending", "the scheduler has not tried it yet")
    message = failure_message(pod.decision)
    if pod.waiting and pod.waiting.nominated:
        return Standing(
            "pending", f"it waits for the pods that it preempted on {pod.waiting.nominated} to stop", message
        )
    return Standing("pending", failure_cause(pod.decision), message)


_VERDICTS: dict[PodState, str] = {
    "pending": "is Pending",
    "starting": "is bound to {node}, and has not started yet",
    "running": "runs on {node}",
    "not-ready": "is on {node}, but not Ready",
    "crash-looping": "is in a crash loop on {node}",
    "terminating": "is stopping on {node}",
    "evicted": "was evicted from {node}",
    "oom-killed": "failed on {node}",
    "failed": "failed on {node}",
    "succeeded": "finished on {node}",
}


def verdict(cluster: Cluster, pod: Pod) -> str:
    state, because, _ = standing(cluster, pod)
    if state == "running":
        because = placement(pod, cluster.shape(pod))
    return f"{pod.name} {_VERDICTS[state].format(node=pod.node)}{f': {because}' if because else ''}."


def scores_by_node(decision: Decision) -> dict[str, dict[str, int]]:
    count = len(decision.nodes)
    return {
        node: dict(zip(decision.plugins, decision.scores[position::count], strict=True))
        for position, node in enumerate(decision.nodes)
    }


_ADVANTAGES = {
    "NodeResourcesFit": "it had the most room left",
    "NodeResourcesBalancedAllocation": "the pod kept its CPU and memory best balanced",
    "PodTopologySpread": "it spread the pods more evenly",
    "NodeAffinity": "the pod prefers its labels",
    "InterPodAffinity": "of the pods that were already near it",
    "TaintToleration": "it had fewer PreferNoSchedule taints",
    "ImageLocality": "it already held the pod's images",
}


def placement(pod: Pod, shape: PodShape) -> str:
    """Why on this node, as a clause."""
    decision = pod.decision
    if not decision:
        return (
            "it was bound there by hand"
            if shape.scheduler != "default-scheduler"
            else "it was put there without the scheduler"
        )
    scores = scores_by_node(decision)
    own = scores.pop(pod.node)
    if not scores:
        return (
            "that was the only node that fitted" if decision.feasible == 1 else "it had preempted pods there"
        )
    name, rival = max(scores.items(), key=lambda entry: sum(entry[1].values()))
    if sum(own.values()) < sum(rival.values()):
        return "it had preempted pods there"
    if sum(own.values()) == sum(rival.values()):
        return f"that node tied with {name} for the best score, and ties fall at random"
    edge = max(own, key=lambda plugin: own[plugin] - rival[plugin])
    return f"that node scored best of the {decision.feasible:,} that fitted, mainly because {_ADVANTAGES.get(edge, f'of {edge}')}"


def details(cluster: Cluster, pod: Pod) -> list[str]:
    """What else is worth knowing, most telling first."""
    shape, found = cluster.shape(pod), []
    state, end = standing(cluster, pod).state, last_exit(pod)
    if state == "pending" and pod.decision:
        found += _preemption(pod.decision, shape)
        if pod.decision.shortages:
            found.append(
                "The scheduler adds up requests and ignores real usage. It never moves a running pod to make room."
            )
    if state == "evicted":
        found.append(
            "The kubelet ranks pods that use more than they requested first, then by lower priority, then by the size of the excess."
        )
        found.append(
            "Its controller makes a new pod in its place."
            if shape.owner
            else "It is a bare pod, so nothing replaces it."
        )
    if pod.node and state != "running":
        found.append(f"Why {pod.node}: {placement(pod, shape)}.")
    if restarts := sum(run.restarts for run in pod.runs or ()):
        found.append(f"It has had {plural(restarts, 'restart')} in place. Last time, {_death(end)}.")
    if not pod.finished:
        found.append(_QOS[shape.qos].format(request=size(shape.requests.get("memory", 0))))
    return found


_QOS = {
    "Guaranteed": "It is Guaranteed: its requests equal its limits, so it cannot use more than the {request} that it books.",
    "Burstable": "It is Burstable: it books {request} of memory, and is among the first to be evicted whenever it uses more.",
    "BestEffort": "It is BestEffort: it books nothing, so it fits anywhere, and all that it uses counts against it in an eviction.",
}


def _preemption(decision: Decision, shape: PodShape) -> list[str]:
    if decision.victims:
        return [f"It preempted {listed([bare(key) for key in decision.victims])}."]
    if "preemptionPolicy=Never" in decision.preemption:
        return ["It may not preempt: its preemptionPolicy is Never."]
    if "No preemption victims" in decision.preemption:
        return [f"Preemption finds no pod to remove with a priority below its own, {shape.priority:,}."]
    return ["Removing pods of lower priority would not let it in."] if decision.preemption else []
