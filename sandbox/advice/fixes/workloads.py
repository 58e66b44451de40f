"""For how a workload is rolled out, and for pods that nothing looks after."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from sandbox.advice import rollouts, workloads
from sandbox.advice.case import Case
from sandbox.advice.fixes.change import Change, Tier, delete, with_spec
from sandbox.advice.fixes.constraints import bring_back
from sandbox.advice.manifests import envelope, with_path, with_template, without
from sandbox.engine.admission.defaults import CONSTANTS
from sandbox.engine.controllers.deployment.rollout import HASH, REVISION
from sandbox.engine.controllers.revisions import template_in
from sandbox.engine.events.wording import listed, plural
from sandbox.engine.kubelet.heartbeat import live_node
from sandbox.engine.objects.metadata import shared_metadata, template_of
from sandbox.engine.records import Json, Pod
from sandbox.engine.scheduler.filtering import Sieve

_STOCK_SCHEDULER = CONSTANTS["v1.PodSpec"]["schedulerName"]
_MOST_BY_HAND = 20
_REVISIONS_TRIED = 3


def resume(case: Case) -> Change:
    manifest = with_path(case.manifest, ("spec", "paused"), None)
    return Change("resume", "Resume its rollout", manifest=manifest)


def stop_surging(case: Case) -> Iterator[Change]:
    workload = case.workload
    if not workload or not case.old_pods or not rollouts.rolling(workload):
        return
    field = rollouts.strategy_field(workload.kind)
    if rollouts.needs_a_spare(workload):
        limits = {"maxSurge": 0, "maxUnavailable": 1}
        effect = "Each old pod stops before its replacement starts, so a rollout runs one pod short."
        if case.wanted == 1:
            effect = "Its only pod stops before the new one starts, so each rollout has a gap in service."
        yield Change(
            "max-surge",
            "Set maxSurge to 0 and maxUnavailable to 1",
            effects=(effect,),
            manifest=with_path(case.manifest, ("spec", field, "rollingUpdate"), limits),
        )
    if workload.kind == "Deployment":
        yield Change(
            "max-surge",
            "Use the Recreate strategy",
            Tier.COMPROMISE,
            ("Every old pod stops before any new one starts, so each rollout has a gap in service.",),
            manifest=with_path(case.manifest, ("spec", field), {"type": "Recreate"}),
        )


def roll_back(case: Case) -> Iterator[Change]:
    history = workloads.revisions(case.cluster, case.workload) if case.workload else []
    for revision in history[-2::-1][:_REVISIONS_TRIED]:
        if revision.kind == "ReplicaSet":
            template = with_path(revision.spec["template"], ("metadata", "labels", HASH), None)
            number = revision.annotations.get(REVISION)
        else:
            template, number = without(template_in(revision), "$patch"), revision.body["revision"]
        effect = "The changes to its pod template since then are undone."
        manifest = with_template(case.manifest, template)
        yield Change(
            "rollback", f"Roll back to revision {number}", Tier.RETREAT, (effect,), manifest=manifest
        )


def unwedge(case: Case) -> Change:
    pods = [pod for pod in case.stuck if pod.key in case.outdated][:_MOST_BY_HAND]
    return Change(
        "delete-stuck-pod",
        f"Delete {listed([pod.name for pod in pods])}, to be made again from the present template",
        last=tuple(delete("Pod", pod.namespace, pod.name) for pod in pods),
    )


def for_lost_nodes(case: Case) -> Iterator[Change]:
    cluster = case.cluster
    lost = [
        pod for pod in case.stuck if pod.node in cluster.nodes.by_name and not live_node(cluster, pod.node)
    ]
    if not lost:
        return
    yield bring_back(sorted({pod.node for pod in lost}))
    if case.workload and case.subject.kind != "DaemonSet":
        yield Change(
            "force-delete",
            f"Force the deletion of {listed([pod.name for pod in lost])}",
            Tier.COMPROMISE,
            ("Make sure that the machine is off first. If it is only cut off, two copies will run at once.",),
            first=tuple(delete("Pod", pod.namespace, pod.name, force=True) for pod in lost),
        )


def lift_gates(case: Case) -> Change:
    gates = listed([gate["name"] for gate in case.spec["schedulingGates"]])
    effect = "Whatever the gate was waiting for is no longer waited for."
    manifest = with_spec(case, without(case.spec, "schedulingGates"))
    return Change("lift-gates", f"Remove the scheduling gate {gates}", effects=(effect,), manifest=manifest)


def for_absent_scheduler(case: Case, pod: Pod) -> Iterator[Change]:
    profiles = case.cluster.pod_index.profiles
    name = _STOCK_SCHEDULER if _STOCK_SCHEDULER in profiles else min(profiles)
    manifest = with_spec(case, case.spec | {"schedulerName": name})
    yield Change("scheduler-name", f"Set schedulerName to {name}", manifest=manifest)
    if len(case.pending) <= _MOST_BY_HAND and (nodes := _nodes_for(case, pod, name)):
        pairs = list(zip(case.pending, nodes, strict=False))
        who = pod.name if len(pairs) == 1 else plural(len(pairs), "pod")
        yield Change(
            "bind",
            f"Bind {who} to {listed(sorted(set(nodes)))} by hand",
            Tier.COMPROMISE,
            ("Any later pod will wait for you again.",) if case.workload else (),
            last=tuple(
                {"bind": {"namespace": p.namespace, "name": p.name, "node": node}} for p, node in pairs
            ),
        )


def _nodes_for(case: Case, pod: Pod, scheduler: str) -> list[str]:
    """One for each Pending pod, among those that the scheduler's filters pass."""
    cluster, nodes = case.cluster, case.cluster.nodes
    template = cluster.shape(pod).template
    shape = cluster.shape_for(
        template_of(shared_metadata(template), template.spec | {"schedulerName": scheduler})
    )
    nodes.refresh()
    rows = np.flatnonzero(Sieve(cluster, pod, shape).verdict().fits).tolist()
    if len(case.pending) > 1 and (shape.affinity or shape.spreads or shape.host_ports):
        return []  # each binding would change where the next may go
    needs = shape.requests | {"pods": 1}
    places = Counter(
        {
            row: min(int(nodes.allocatable(r)[row] - nodes.booked(r)[row]) // n for r, n in needs.items())
            for row in rows
        }
    )
    chosen: list[str] = []
    while len(chosen) < len(case.pending) and +places:
        row = places.most_common(1)[0][0]
        places[row] -= 1
        chosen.append(nodes.names[row])
    return chosen


def unpin(case: Case) -> Change:
    title = f"Remove nodeName: {case.spec['nodeName']}, so that the scheduler finds it a node"
    return Change("remove-node-name", title, manifest=with_spec(case, without(case.spec, "nodeName")))


def give_a_controller(case: Case) -> Change:
    name, namespace = case.subject.name, case.subject.namespace
    metadata = without(case.template["metadata"], "name", "namespace", "generateName")
    spec: Json = {"template": {"metadata": metadata, "spec": case.spec}}
    kind = "Deployment" if case.spec["restartPolicy"] == "Always" else "Job"
    if kind == "Deployment":
        selector = {"app.kubernetes.io/instance": name[:63].rstrip("-.")}
        metadata["labels"] = metadata.get("labels", {}) | selector
        spec = {"replicas": 1, "selector": {"matchLabels": selector}, **spec}
    effect = f"A {kind} makes a new pod when one is lost, and tries again when one is refused."
    manifest = envelope(kind, name, namespace, spec=spec)
    return Change("controller", f"Run it as a {kind}", Tier.COMPROMISE, (effect,), manifest=manifest)


def run_again(case: Case) -> Iterator[Change]:
    """For a bare pod or a Job that has failed."""
    holder = (
        ("spec",)
        if case.subject.kind == "Pod" or "activeDeadlineSeconds" in case.manifest["spec"]
        else ("spec", "template", "spec")
    )
    if "activeDeadlineSeconds" in case.spec | case.manifest["spec"]:
        manifest = with_path(case.manifest, (*holder, "activeDeadlineSeconds"), None)
        yield Change(
            "run-again", "Run it again without activeDeadlineSeconds", Tier.COMPROMISE, manifest=manifest
        )
    effect = "Nothing in the sandbox makes it fail again. On a real cluster, find out why it failed first."
    yield Change("run-again", "Run it again", Tier.RETREAT, (effect,), manifest=case.manifest)
