"""Learning from imported pods what their workload's next pods will be like."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from sandbox.engine.admission.habits import Habits, Injections, habits_key, revision_in
from sandbox.engine.cluster import Cluster, by_serial
from sandbox.engine.controllers.revisions import template_in
from sandbox.engine.events.importing import Inferred
from sandbox.engine.events.wording import listed, span
from sandbox.engine.indexes.rosters import REVISION
from sandbox.engine.objects.annotations import PREFIX
from sandbox.engine.objects.durations import format_duration, time_of
from sandbox.engine.objects.kinds import resource_key
from sandbox.engine.objects.resources import all_containers
from sandbox.engine.records import MINUTE, SECOND, Json, Labels, Pod, Resource

# These follow from the image or the program's needs, and outlive a change of template.
_LASTING = tuple(PREFIX + topic for topic in ("unpullable", "conditions", "memory"))


def learn(cluster: Cluster, workloads: Iterable[Resource]) -> None:
    families: dict[str, list[Resource]] = {}
    for each in workloads:
        families.setdefault(habits_key(each), []).append(each)
    for key, owners in families.items():
        top = cluster.resources.get(key)
        before = habits = cluster.recall(Habits, key) or Habits()
        for owner in sorted(owners, key=by_serial):
            if pods := [pod for pod in cluster.pods_of(owner.uid) if pod.real_uid]:
                habits = _with_faults(cluster, _with_injected(cluster, habits, owner, pods[-1]), pods)
        if top and top.kind == "CronJob":
            habits = _with_run_time(cluster, habits, top)
        if top and habits != before:
            cluster.remember(key, habits)
            _report_injected(cluster, top, habits.injected)


def _own_template(cluster: Cluster, owner: Resource, pod: Pod) -> Json:
    label = cluster.shape(pod).labels.get(REVISION)
    for each in cluster.owned_by(owner, "ControllerRevision") if label else ():
        if each.name in (label, f"{owner.name}-{label}"):
            return template_in(each)
    template: Json = owner.spec["template"]
    return template


def _with_injected(cluster: Cluster, habits: Habits, owner: Resource, pod: Pod) -> Habits:
    spec, written = cluster.shape(pod).spec, _own_template(cluster, owner, pod)["spec"]
    own = {each["name"] for each in all_containers(written)}
    injected = {
        field: added
        for field in ("initContainers", "containers")
        if (added := [each for each in spec.get(field, ()) if each["name"] not in own])
    }
    if not injected:
        return habits
    mounts = [
        mount for added in injected.values() for each in added for mount in each.get("volumeMounts", ())
    ]
    mounted = {mount["name"] for mount in mounts}
    injected["volumes"] = [each for each in spec.get("volumes", ()) if each["name"] in mounted]
    first = "initContainers" in spec and spec["initContainers"][0]["name"] not in own
    return replace(habits, injected=injected, injected_first=first)


def _report_injected(cluster: Cluster, workload: Resource, injected: Json) -> None:
    if names := [
        each["name"] for field in ("initContainers", "containers") for each in injected.get(field, ())
    ]:
        cluster.emit(
            workload, Inferred(f"a webhook added {listed(names)} to its pods; new pods get the same")
        )
        namespace = resource_key("Namespace", "", workload.namespace)
        known = cluster.recall(Injections, namespace) or Injections(())
        cluster.remember(namespace, Injections(tuple(dict.fromkeys([*known.names, *names]))))


def _with_faults(cluster: Cluster, habits: Habits, pods: Sequence[Pod]) -> Habits:
    """What ails every pod of a revision would ail its next one too."""
    by_revision: dict[str, list[Labels]] = {}
    notes, faults = dict(habits.notes), dict(habits.faults)
    for pod in pods:
        if pod.active and pod.node:
            template = cluster.shape(pod).template
            own = {key: text for key, text in template.annotations.items() if key.startswith(PREFIX)}
            by_revision.setdefault(revision_in(template.labels), []).append(own)
            notes |= {key: text for key, text in own.items() if key.startswith(_LASTING[1:])}
    for revision, (first, *rest) in by_revision.items():
        shared = {key: text for key, text in first.items() if all(key in other for other in rest)}
        notes |= {key: text for key, text in shared.items() if key.startswith(_LASTING)}
        # An OOM kill or a missing image is why it is not Ready, and a fix for that is a fix for both.
        if shared and not any(key.startswith((_LASTING[0], _LASTING[2])) for key in shared):
            faults[revision] = shared
    return replace(habits, notes=notes, faults=faults)


def _with_run_time(cluster: Cluster, habits: Habits, cron: Resource) -> Habits:
    """Without it each Job would run for ever, and they would fill the cluster."""
    times = [
        time_of(job.status["completionTime"]) - time_of(job.status["startTime"])
        for job in cluster.owned_by(cron, "Job")
        if "completionTime" in job.status and "startTime" in job.status
    ]
    lasts = max(times[-1], SECOND) if times else MINUTE
    notes = habits.notes | {f"{PREFIX}run-for": format_duration(lasts)}
    if notes != habits.notes:
        how_long = "as long as the last one did" if times else f"for {span(lasts)}"
        cluster.emit(cron, Inferred(f"its Jobs are taken to run {how_long}"))
    return replace(habits, notes=notes)
