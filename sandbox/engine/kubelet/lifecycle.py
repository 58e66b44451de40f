"""What a kubelet does when one of its pods comes due."""

from __future__ import annotations

from msgspec.structs import replace

from sandbox.engine.cluster import Cluster
from sandbox.engine.events.kubelet import Displaced, Overdue, Rejected, Started
from sandbox.engine.kubelet import admission, oom
from sandbox.engine.kubelet.containers import Containers, deadline, is_stopping
from sandbox.engine.kubelet.heartbeat import live_node
from sandbox.engine.objects.shapes import NodeShape, PodShape
from sandbox.engine.records import SECOND, Ending, Pod

BY_KUBELET = "TerminationByKubelet"


def tend(cluster: Cluster, pod: Pod) -> None:
    node, shape = live_node(cluster, pod.node), cluster.shape(pod)
    if not node:
        cluster.put_pod(replace(pod, due=None))  # until `resume`
    elif pod.deleted is not None:
        cluster.remove_pod(pod)
    elif pod.ending:
        Containers(cluster, pod).fail(pod.ending)
    elif pod.started is None:
        _admit(cluster, pod, shape, node)
    else:
        _carry_on(Containers(cluster, pod), node)


def resume(cluster: Cluster, node: str) -> None:
    """A kubelet that has come, or come back, looks at all its pods."""
    for pod in cluster.pods_on(node):
        cluster.put_pod(replace(pod, due=cluster.now if pod.started is not None else cluster.now + SECOND))


def stop(cluster: Cluster, pod: Pod, ending: Ending, grace: int) -> Pod:
    """Have the pod killed, and then left Failed. A container always gets at least 2 s."""
    due = cluster.now + min(cluster.shape(pod).shut_down, max(grace, 2) * SECOND)
    return cluster.put_pod(
        replace(pod, ending=ending, due=min(due, pod.due or due) if is_stopping(pod) else due)
    )


def _admit(cluster: Cluster, pod: Pod, shape: PodShape, node: NodeShape) -> None:
    now = cluster.counters.now
    verdict = admission.admit(cluster, pod, shape, node)
    if isinstance(verdict, admission.Rejection):
        cluster.emit(pod, Rejected(node.name, *verdict))
        ending = Ending(now, verdict.reason, f"Pod was rejected: {verdict.text}")
        cluster.put_pod(replace(pod, phase="Failed", due=None, ending=ending))
    elif verdict:
        gone = max(_displace(cluster, victim, pod).due or now for victim in verdict)
        cluster.put_pod(replace(pod, due=gone + 1))
    elif shape.uneventful and not pod.runs:
        # The common case: with no container's story to keep, a pod stays a few slots.
        cluster.put_pod(
            replace(pod, phase="Running", ready=shape.becomes_ready, due=None, started=now), shape
        )
        cluster.emit(pod, Started(node.name, shape.images))
    else:
        containers = Containers(cluster, pod)
        containers.pod = replace(pod, started=now)
        containers.runs = [
            replace(run, restart_at=(pod.bound or 0) + shape.start_up) for run in containers.runs
        ]
        _carry_on(containers, node)


def _displace(cluster: Cluster, victim: Pod, critical: Pod) -> Pod:
    if is_stopping(victim):
        return victim
    cause = Displaced(victim.node, critical.key)
    cluster.emit(victim, cause)
    why = "Pod was preempted by Kubelet to accommodate a critical pod."
    ending = Ending(cluster.now, cause.reason, cause.message(victim.key), BY_KUBELET, why)
    return stop(cluster, victim, ending, cluster.shape(victim).spec["terminationGracePeriodSeconds"])


def _carry_on(containers: Containers, node: NodeShape) -> None:
    cluster, pod, shape, now = containers.cluster, containers.pod, containers.shape, containers.now
    if (limit := deadline(pod, shape)) is not None and limit <= now:
        ending = Ending(
            now, "DeadlineExceeded", "Pod was active on the node longer than the specified deadline"
        )
        cluster.emit(pod, Overdue(shape.spec["activeDeadlineSeconds"] * SECOND))
        containers.fail(ending)
        return
    containers.start_due()
    oom.enforce_limits(containers, node)
    for position in containers.running() if shape.run_for is not None else ():
        if (
            not shape.containers[position].sidecar
            and (containers.runs[position].started or 0) + (shape.run_for or 0) <= now
        ):
            containers.exit(position, shape.exit_code)
    containers.save()
