"""Why a pod is where it is, in plain sentences drawn from the recorded reasons."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from sandbox.advice import running
from sandbox.advice.placement import placement, preemption
from sandbox.engine.cluster import Cluster
from sandbox.engine.controllers import quota_queue
from sandbox.engine.events.eviction import why_evicted
from sandbox.engine.events.images import waiting_message
from sandbox.engine.events.scheduler import failure_cause, failure_message
from sandbox.engine.events.wording import amount, listed, plural, size, span
from sandbox.engine.kubelet.heartbeat import live_node
from sandbox.engine.kubelet.timing import settings_of
from sandbox.engine.kubelet.usage import runs_of
from sandbox.engine.objects.containers import Container
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Ending, Pod, Run, Shortage

PodState = Literal[
    "pending", "starting", "running", "not-ready", "crash-looping", "terminating",
    "evicted", "oom-killed", "failed", "succeeded",
]  # fmt: skip

_OUT_OF = re.compile("enough resource: (.+), requested: ([0-9]+), used: ([0-9]+), capacity: ([0-9]+)")
_DISRUPTIONS = {
    "PreemptionByScheduler": "it was preempted to make room for a pod of higher priority",
    "EvictionByEvictionAPI": "it was evicted through the Eviction API",
    "DeletionByTaintManager": "it does not tolerate a NoExecute taint on its node",
}


class Standing(NamedTuple):
    state: PodState
    because: str = ""  # a clause; empty when all is well
    message: str = ""  # Kubernetes' own words


def restart_due(pod: Pod) -> int | None:
    """When it next restarts or tries to pull again, if it is backing off."""
    waits = (run.restart_at for run in pod.runs or () if run.restart_at and (run.crash_wait or run.pull))
    return min(waits, default=None)


def standing(cluster: Cluster, pod: Pod) -> Standing:
    shape, ending = cluster.shape(pod), pod.ending
    if not pod.node and not pod.finished:
        return _unbound(cluster, pod, shape)
    if ending and ending.reason:
        evicted = ending.reason == "Evicted" and pod.started is not None
        state: PodState = "terminating" if not pod.finished else "evicted" if evicted else "failed"
        return Standing(state, why_evicted(ending) if evicted else _turned_away(ending), ending.message)
    if pod.phase == "Succeeded":
        return Standing("succeeded", "its containers exited with code 0")
    if pod.phase == "Failed":
        killed = any(run.exit and run.exit.reason == "OOMKilled" for run in pod.runs or ())
        return Standing("oom-killed" if killed else "failed", _death(cluster, pod))
    lost = ""
    if not live_node(cluster, pod.node):
        known = pod.node in cluster.nodes.by_name
        lost = f"its node {pod.node} is down" if known else f"there is no node {pod.node}"
    if pod.deleted is not None:
        because = _DISRUPTIONS.get(ending.disruption if ending else "", "it was deleted")
        return Standing(
            "terminating",
            f"{because}, but {lost}, so no kubelet confirms it" if lost else because,
            ending.disruption_message if ending else "",
        )
    if pod.ready:
        return Standing("running")
    unready: PodState = "starting" if pod.phase == "Pending" else "not-ready"
    return Standing(unready, lost) if lost or pod.started is None else _unready(cluster, pod, unready)


def _unready(cluster: Cluster, pod: Pod, state: PodState) -> Standing:
    shape = cluster.shape(pod)
    containers = list(zip(shape.every_container, runs_of(pod, shape), strict=True))
    for container, run in containers:
        if run.pull and run.pull.reason:
            because = f"its image {container.image} could not be pulled"
            if settings_of(cluster).cannot_pull(container.image):
                because += ", as the Settings' unpullableImages say"
            elif container.unpullable:
                because += ", and is taken to stay so"
            else:
                because += " last time, and the next attempt will work"
            return Standing(
                state, because, f"{run.pull.reason}: {waiting_message(run.pull.reason, container.image)}"
            )
    if any(run.crash_wait for _, run in containers):
        because = f"{_death(cluster, pod)}, and each restart now waits longer"
        return Standing("crash-looping", because, "CrashLoopBackOff")
    for container, run in containers:
        if run.crashing:
            return Standing(state, f"its image {container.image} is one of the Settings' crashingImages")
        if container.role == "init" and run.started is not None:
            return Standing(state, f"its init container {container.name} is still running")
    if any(run.started is None and _died(container, run) for container, run in containers):
        return Standing(state, _death(cluster, pod))
    if state == "starting" and pod.real_uid and "start-up" in shape.notes:
        reason = pod.held_by or "ContainerCreating"
        return Standing(
            state, f"it was held up in {reason} when it was exported, and is taken to stay so", reason
        )
    if state == "starting":
        return Standing(state)
    if pod.real_uid and not shape.readiness.passes_probes:
        return Standing(state, "it was failing its probes when it was exported, and is taken to go on so")
    if not shape.readiness.passes_probes:
        return Standing(state, "kubesandbox/ready says that it never is")
    if gates := shape.readiness.closed_gates:
        because = (
            f"nothing has set its readiness {_gates(gates)} to True, which kubesandbox/conditions can do"
        )
        return Standing(state, because, shape.readiness.message)
    return Standing(state, "its kubelet has not reported on it yet")


def _gates(names: Sequence[str]) -> str:
    return f"gate{'s' if len(names) > 1 else ''} {listed(names)}"


def _died(container: Container, run: Run) -> bool:
    """An init container that did its work is no death."""
    return run.exit is not None and (container.role != "init" or run.exit.code != 0)


def _death(cluster: Cluster, pod: Pod) -> str:
    """The latest, with failures before clean exits and those that are still down before the rest."""
    deaths = [
        (container, run, run.exit)
        for container, run in zip(cluster.shape(pod).every_container, pod.runs or (), strict=False)
        if run.exit and _died(container, run)
    ]
    if not deaths:
        return "an init container failed"
    container, _, end = max(deaths, key=lambda d: (d[1].started is None, d[2].code != 0, d[2].at))
    who = f"its {'init ' if container.role == 'init' else ''}container {container.name}"
    how = "was OOM-killed" if end.reason == "OOMKilled" else f"exited with code {end.code}"
    when = f"after {span(end.at - end.started)}" if end.at > end.started else "as it started"
    crashes = end.code == 1 and settings_of(cluster).crashes(container.image)
    return f"{who} {how} {when}{' (its image is among the crashingImages)' if crashes else ''}"


def _unbound(cluster: Cluster, pod: Pod, shape: PodShape) -> Standing:
    if shape.queued:
        denial = quota_queue.obstacle(cluster, pod)
        why = f": {denial.because()}" if denial else ""
        return Standing("pending", f"it waits in the quota queue, which is not stock Kubernetes{why}")
    if shape.gated:
        gates = _gates([gate.get("name", "") for gate in shape.spec["schedulingGates"]])
        return Standing("pending", f"it is held back by the scheduling {gates}")
    if shape.scheduler not in cluster.pod_index.profiles:
        return _left_to_another_scheduler(pod, shape.scheduler)
    if not pod.decision:
        return Standing("pending", "the scheduler has not tried it yet")
    message = failure_message(pod.decision)
    if pod.waiting and pod.waiting.nominated:
        return Standing(
            "pending", f"it waits for the pods that it preempted on {pod.waiting.nominated} to stop", message
        )
    stale = any(_has_changed(cluster, short) for short in pod.decision.shortages)
    when = " (as of its last try; the room has changed since)" if stale else ""
    return Standing("pending", failure_cause(pod.decision) + when, message)


def _has_changed(cluster: Cluster, short: Shortage) -> bool:
    """Less room wakes no pod, so a decision's figures can be five minutes old."""
    free = cluster.nodes.allocatable(short.resource) - cluster.nodes.booked(short.resource)
    return short.most_free < short.wanted and int(free.max(initial=0)) != short.most_free


def _left_to_another_scheduler(pod: Pod, scheduler: str) -> Standing:
    if pod.outside and (message := pod.outside.condition("PodScheduled").get("message")):
        where = pod.outside.nominated
        because = f"makes room for it on {where}" if where else "has found no node for it"
        return Standing("pending", f"its scheduler {scheduler} {because}", message)
    return Standing(
        "pending", f"it waits for the scheduler {scheduler}, which is not built in, or for you to bind it"
    )


def _turned_away(ending: Ending) -> str:
    """Its kubelet's figures are in bytes and millicores."""
    figures = _OUT_OF.search(ending.message)
    if not figures:
        return ending.message.rstrip(". ")
    resource, (requested, used, capacity) = figures[1], map(int, figures.groups()[1:])
    left = amount(resource, max(capacity - used, 0)).removesuffix(f" of {resource}")
    needs = amount(resource, requested)
    return f"its kubelet turned it away, since it needs {needs} and the node had {left} free"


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
        because = placement(cluster, pod)
    return f"{pod.name} {_VERDICTS[state].format(node=pod.node)}{f': {because}' if because else ''}."


def details(cluster: Cluster, pod: Pod) -> list[str]:
    """What else is worth knowing, most telling first."""
    shape, state, found = cluster.shape(pod), standing(cluster, pod).state, running.remarks(cluster, pod)
    if shape.queued:
        line = [each.key for each in quota_queue.in_line(cluster, pod.namespace)]
        place = f"{line.index(pod.key) + 1:,} of {len(line):,}"
        found.append(f"It is number {place} in line: higher priority first, then oldest first.")
    if state == "pending" and pod.decision:
        found += preemption(pod.decision, shape)
        if pod.decision.shortages:
            found.append(
                "The scheduler adds up requests and ignores real usage. "
                "It never moves a running pod to make room."
            )
    if state == "evicted" and pod.ending:
        found.append(_RANKING if pod.ending.resource else _OWN_LIMIT)
        if not shape.owner:
            found.append("It is a bare pod, so nothing replaces it.")
        elif shape.of_job:
            found.append("Its Job makes a new pod in its place, unless it has given up.")
        else:
            found.append("Its controller makes a new pod in its place.")
    if pod.node and state != "running":
        found.append(f"Why {pod.node}: {placement(cluster, pod)}.")
    if restarts := sum(run.restarts for run in pod.runs or ()):
        found.append(f"It has had {plural(restarts, 'restart')} in place. Last time, {_death(cluster, pod)}.")
    if not pod.finished:
        found.append(_QOS[shape.qos].format(request=size(shape.allocated.requests.get("memory", 0))))
    return found


_RANKING = (
    "The kubelet ranks pods that use more than they requested first, then by lower priority, "
    "then by the size of the excess."
)
_OWN_LIMIT = "Outgrowing a limit on disk gets the whole pod evicted, however much room the node has."
_QOS = {
    "Guaranteed": "It is Guaranteed: its requests equal its limits, so it cannot use more than the {request} "
    "that it books.",
    "Burstable": "It is Burstable: it books {request} of memory. If its node runs short while it uses more, "
    "it is evicted before any pod that keeps within its request.",
    "BestEffort": "It is BestEffort: it books nothing, so it fits anywhere, and all that it uses counts "
    "against it in an eviction.",
}
