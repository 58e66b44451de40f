"""Counting each of a Job's pods once, even one that is gone before the controller looks.

Upstream holds such pods back with a finalizer. Here each outcome is written down as it happens.
"""

from typing import Literal

from sandbox.engine.cluster import Cluster
from sandbox.engine.controllers.ownership import find_owner
from sandbox.engine.indexes.rosters import slot_of
from sandbox.engine.kubelet.containers import KILLED
from sandbox.engine.objects.conditions import condition
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Json, Memo, Pod, Record, Resource
from sandbox.engine.render import render_pod

Action = Literal["Succeed", "Count", "Ignore", "FailIndex", "FailJob"]


class Outcome(Record, frozen=True):
    action: Action
    index: int
    at: int
    message: str = ""  # of the podFailurePolicy rule that fails the Job


class Uncounted(Memo, frozen=True):
    outcomes: tuple[Outcome, ...]


class Accounted(Memo, frozen=True):
    """Under the key of a Terminating pod that has been counted already, or is not to be."""


def replaces_terminating(job: Resource) -> bool:
    return bool(job.spec["podReplacementPolicy"] != "Failed")


def take(cluster: Cluster, job: Resource) -> tuple[Outcome, ...]:
    uncounted = cluster.recall(Uncounted, job.key)
    cluster.forget(Uncounted, job.key)
    return uncounted.outcomes if uncounted else ()


def excuse(cluster: Cluster, pod: Pod) -> bool:
    """Whatever becomes of this pod from now on does not count. False if that was so already."""
    fresh = not cluster.recall(Accounted, pod.key)
    cluster.remember(pod.key, Accounted())
    return fresh


def on_pod(cluster: Cluster, old: Pod | None, new: Pod | None, shape: PodShape) -> None:
    if not old or (new and new.deleted is None and new.phase == old.phase):
        return
    gone = not new and old.key not in cluster.pods  # as against moved to another template
    if shape.owner and shape.owner.kind == "Job" and not old.finished and (new or gone):
        job, pod = find_owner(cluster, shape.owner, shape.namespace), new or old
        ended = job and (gone or pod.finished or (pod.deleted is not None and replaces_terminating(job)))
        if job and ended and not cluster.recall(Accounted, pod.key):
            earlier = cluster.recall(Uncounted, job.key) or Uncounted(())
            cluster.remember(
                job.key, Uncounted((*earlier.outcomes, judge(cluster, job, pod, shape, gone=gone)))
            )
            if not gone and not pod.finished:
                excuse(cluster, pod)
    if gone:
        cluster.forget(Accounted, old.key)


def judge(cluster: Cluster, job: Resource, pod: Pod, shape: PodShape, *, gone: bool = False) -> Outcome:
    index, at = slot_of(pod, shape), cluster.now
    if pod.phase == "Succeeded":
        return Outcome("Succeed", index, at)
    rules = job.spec.get("podFailurePolicy", {}).get("rules", ())
    status = render_pod(pod, shape.template)["status"] if rules else {}
    for position, rule in enumerate(rules):
        if why := _match(rule, pod.key, status, gone=gone):
            return Outcome(
                rule["action"], index, at, f"{why} matching {rule['action']} rule at index {position}"
            )
    return Outcome("Count", index, at)


def _match(rule: Json, pod: str, status: Json, *, gone: bool) -> str:
    if codes := rule.get("onExitCodes"):
        for container in (*status.get("containerStatuses", ()), *status.get("initContainerStatuses", ())):
            name, state = container["name"], container["state"]
            code = KILLED if gone and "running" in state else state.get("terminated", {}).get("exitCode")
            listed = code in codes["values"]
            if code and codes.get("containerName", name) == name and listed == (codes["operator"] == "In"):
                return f"Container {name} for pod {pod} failed with exit code {code}"
    for pattern in rule.get("onPodConditions", ()):
        if condition(status, pattern["type"]).get("status") == pattern["status"]:
            return f"Pod {pod} has condition {pattern['type']}"
    return ""
