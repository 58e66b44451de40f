"""What a kubelet does when one of its pods comes due."""

from msgspec.structs import replace

from sandbox.engine.cluster import Cluster
from sandbox.engine.events.kubelet import Displaced, Overdue, Rejected, Started, Stopping
from sandbox.engine.kubelet import admission, oom, timing, volumes
from sandbox.engine.kubelet.containers import Containers, deadline, is_stopping
from sandbox.engine.kubelet.heartbeat import live_node
from sandbox.engine.objects.shapes import NodeShape, PodShape
from sandbox.engine.records import SECOND, Ending, Pod

BY_KUBELET = "TerminationByKubelet"


def tend(cluster: Cluster, pod: Pod) -> None:
    node, shape = live_node(cluster, pod.node), cluster.shape(pod)
    if not node:
        cluster.put_pod(replace(pod, due=None))  # until `resume`
    elif pod.deleted is not None and shape.static and pod.real_uid:
        # Only its mirror was deleted, which its kubelet makes again.
        cluster.put_pod(replace(pod, deleted=None, grace=0, ending=None, due=cluster.now))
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
        if pod.due is None or not is_stopping(pod):
            cluster.put_pod(replace(pod, due=cluster.now + (SECOND if pod.started is None else 0)))


def stop(cluster: Cluster, pod: Pod, ending: Ending, grace: int) -> Pod:
    """Have the pod killed, and then left Failed."""
    due = timing.stopped_at(cluster, cluster.shape(pod), grace)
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
    elif (
        shape.uneventful
        and not pod.runs
        and (
            timing.SETTINGS not in cluster.resources
            or timing.starts_plainly(timing.settings_of(cluster), shape)
        )
    ):
        # The common case: with no container's story to keep, a pod stays a few slots.
        cluster.put_pod(
            replace(pod, phase="Running", ready=shape.becomes_ready, due=None, started=now), shape
        )
        cluster.emit(pod, Started(node.name, shape.images))
    else:
        containers = Containers(cluster, pod)
        containers.pod = replace(pod, started=now)
        containers.call_next((pod.bound or 0) + timing.start_up(containers.settings, shape))
        _carry_on(containers, node)


def _displace(cluster: Cluster, victim: Pod, critical: Pod) -> Pod:
    if is_stopping(victim):
        return victim
    cause = Displaced(victim.node, critical.key)
    cluster.emit(victim, cause)
    cluster.emit(victim, Stopping(cluster.shape(victim).container_names))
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
        if containers.running():
            cluster.emit(pod, Stopping(shape.container_names))
        containers.fail(ending)
        return
    volumes.fill_as_annotated(containers, node)
    containers.take_new_images()
    containers.start_due()
    oom.enforce_limits(containers, node)
    containers.exit_due()
    containers.save()
