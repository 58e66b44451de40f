"""What an import loaded, inferred and left out, what could change its answers, and where they differ."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from sandbox.advice.pods import standing
from sandbox.advice.trial import Pulse, no_pulse
from sandbox.advice.types import Told
from sandbox.engine.actions import Result, Until
from sandbox.engine.apiserver.lookup import text_in
from sandbox.engine.cluster import Cluster, by_serial
from sandbox.engine.events import Event
from sandbox.engine.events.eviction import why_recorded
from sandbox.engine.events.importing import Inferred, LeftOut
from sandbox.engine.events.wording import plural
from sandbox.engine.kubelet.usage import runs_of
from sandbox.engine.objects.kinds import KINDS
from sandbox.engine.records import SECOND, Json, Pod
from sandbox.engine.simulation import Simulation
from sandbox.formats.player import reach

_MOST_NAMED = 5
_LONG_ENOUGH = 45 * SECOND  # for whatever disagrees to show, and too short for a real timer to matter
_MORE_NODES = "adds and removes nodes, which nothing does here: a pod that stays Pending may get one there"
# By what their pods' images or their objects' names have in them.
_CONTROLLERS = {
    "cluster-autoscaler": ("The cluster autoscaler", _MORE_NODES),
    "karpenter": ("Karpenter", _MORE_NODES),
    "descheduler": ("The descheduler", "evicts pods to move them, which nothing does here"),
    "vpa-admission|vpa-updater|verticalpodautoscaler": (
        "The vertical pod autoscaler",
        "changes new pods' requests",
    ),
    "kedacore|scaledobject": ("KEDA", "scales workloads on events, which keep their replicas here"),
    "kueue": ("Kueue", "admits Jobs and pods from its queues, which nothing does here"),
    "argo-rollouts": ("Argo Rollouts", "drives its own ReplicaSets, which keep their replicas here"),
    "kyverno|gatekeeper": ("A policy engine", "may change or refuse objects that are accepted here"),
}
_TELLTALE = re.compile("|".join(f"({pattern})" for pattern in _CONTROLLERS))
_MANAGED_POOLS = (
    "cloud.google.com/gke-nodepool",
    "kubernetes.azure.com/agentpool",
    "eks.amazonaws.com/nodegroup",
)


class Remark(Told, frozen=True):
    text: str
    count: int = 0  # of the objects that it is true of
    examples: tuple[str, ...] = ()


class ImportReport(Told, frozen=True):
    loaded: dict[str, int]  # by kind
    inferred: tuple[Remark, ...]
    left_out: tuple[Remark, ...]
    caveats: tuple[Remark, ...]  # what runs there and not here, and could change an answer
    evictions: tuple[Remark, ...]  # recorded in events, of pods that are gone
    disagreements: tuple[Remark, ...]


def report_on(
    sim: Simulation,
    objects: Sequence[Json],
    results: Sequence[Result],
    events: Iterable[Event],
    pulse: Pulse = no_pulse,
) -> ImportReport:
    """`sim` has just imported `objects`, and has not run since. It is left as it is."""
    later = sim.fork()
    reach(later, Until(sim.now + _LONG_ENOUGH), pulse)
    events = [*events, *later.take_events()]
    accepted = [item for item, result in zip(objects, results, strict=True) if result.code == 201]
    missed = [
        (each.cause.what, _named(each.kind, each.key)) for each in events if isinstance(each.cause, LeftOut)
    ]
    for result in results:
        named = _named(result.kind, f"{result.namespace}/{result.name}")
        missed += [(text, named) for text in ([result.message] if result.code >= 400 else result.warnings)]
    return ImportReport(
        dict(
            Counter(
                r.kind for r in results if r.code == 201 or (r.code == 200 and r.kind != "Event")
            ).most_common()
        ),
        _grouped(
            (each.cause.what, _named(each.kind, each.key))
            for each in events
            if isinstance(each.cause, Inferred)
        ),
        _grouped(missed),
        (*_controllers(later.cluster), *_grouped(_unmodelled(later.cluster)), *_assumed_usage(later.cluster)),
        _grouped(_past_evictions(sim.cluster, accepted)),
        _grouped(_disagreements(sim.cluster, later.cluster, accepted)),
    )


def _named(kind: str, key: str) -> str:
    return f"{kind.partition('.')[0].removesuffix('Metrics')} {key.removeprefix('/')}"


def _grouped(pairs: Iterable[tuple[str, str]]) -> tuple[Remark, ...]:
    groups: dict[str, dict[str, None]] = {}
    for text, name in pairs:
        groups.setdefault(text, {})[name] = None
    return tuple(Remark(text, len(names), tuple(names)[:_MOST_NAMED]) for text, names in groups.items())


def _controllers(cluster: Cluster) -> Iterator[Remark]:
    words = {image for group in cluster.groups.values() for _, image in group.shape.images}
    words |= {*cluster.index.by_kind, *(each.name for each in cluster.of_kind("ConfigMap", "kube-system"))}
    labels = {key for node in cluster.nodes.by_name.values() for key in node.labels}
    seen = {match.lastindex for match in _TELLTALE.finditer(" ".join(words | labels).lower())}
    found = [each for position, each in enumerate(_CONTROLLERS.values(), 1) if position in seen]
    yield from (Remark(f"{name} runs there. It {effect}.") for name, effect in found)
    if labels.intersection(_MANAGED_POOLS) and all(effect != _MORE_NODES for _, effect in found):
        yield Remark(f"Its nodes are in managed pools. If they are set to autoscale, that {_MORE_NODES}.")


def _unmodelled(cluster: Cluster) -> Iterator[tuple[str, str]]:
    for pod in sorted(cluster.pods.values(), key=by_serial):
        shape = cluster.shape(pod)
        if pod.finished:
            continue
        if shape.owner and (shape.owner.kind not in KINDS or shape.owner.kind == "ReplicationController"):
            yield (
                f"the {shape.owner.kind} that owns it is not simulated, so nothing replaces it",
                f"Pod {pod.key}",
            )
        if shape.scheduler not in cluster.pod_index.profiles:
            yield (
                f"its scheduler {shape.scheduler} does not run here, so a replacement would wait",
                f"Pod {pod.key}",
            )
        if pod.real_uid and (guess := _guess_about(cluster, pod)):
            yield guess, f"Pod {pod.key}"
    for each in cluster.of_kind("HorizontalPodAutoscaler"):
        if each.origin and not each.status.get("currentMetrics"):
            yield (
                "it has no usage or metrics to go by here, so it holds its replicas",
                _named(each.kind, f"{each.namespace}/{each.name}"),
            )


def _guess_about(cluster: Cluster, pod: Pod) -> str:
    shape = cluster.shape(pod)
    if any(run.exit and run.exit.limit and not pod.ready for run in runs_of(pod, shape)):
        return "it keeps being OOM-killed, and is taken to need just over its limit; it may need much more"
    return ""


def _assumed_usage(cluster: Cluster) -> Iterator[Remark]:
    running = [pod for pod in cluster.pods.values() if pod.phase == "Running"]
    assumed = sum(
        cluster.shape(pod).steady and not any(run.memory for run in pod.runs or ()) for pod in running
    )
    if assumed:
        yield Remark(
            f"Usage is not known for {assumed:,} of {plural(len(running), 'running pod')}. "
            "They are taken to use what they request."
        )


def _past_evictions(cluster: Cluster, objects: Iterable[Json]) -> Iterator[tuple[str, str]]:
    """Those whose pods are still there are problems like any other."""
    for item in objects:
        about = item.get("involvedObject") or item.get("regarding")
        key = f"{text_in(about, 'namespace')}/{text_in(about, 'name')}"
        if item["kind"] == "Event" and item.get("reason") == "Evicted" and key not in cluster.pods:
            yield why_recorded(text_in(item, "message") or text_in(item, "note")), f"Pod {key}"


def _disagreements(before: Cluster, after: Cluster, objects: Iterable[Json]) -> Iterator[tuple[str, str]]:
    reports = {
        f"{item['metadata'].get('namespace') or 'default'}/{item['metadata']['name']}": item.get("status")
        or {}
        for item in objects
        if item["kind"] == "Pod"
    }
    for key, status in reports.items():
        if difference := _difference(before.pods[key], after, _scheduler_said(status)):
            yield difference, f"Pod {key}"
    for pod in sorted(after.pods.values(), key=by_serial) if reports else ():
        shape = after.shape(pod)
        if pod.key not in before.pods and shape.owner and not (shape.of_job and pod.created > before.now):
            owner = before.get(shape.owner.kind, pod.namespace, shape.owner.name)
            failure = [
                c["message"]
                for c in (owner.status.get("conditions", ()) if owner else ())
                if c["type"] == "ReplicaFailure"
            ]
            real = (
                f", and the real cluster refuses them: {failure[0]}" if failure else " than the export holds"
            )
            yield f"it makes more pods here{real}", f"{shape.workload.replace('/', f' {pod.namespace}/')}"


def _scheduler_said(status: Json) -> str:
    conditions = status.get("conditions") or ()
    said = [each.get("message") for each in conditions if each and each.get("reason") == "Unschedulable"]
    return str(said[0] or "") if said else ""


def _difference(real: Pod, cluster: Cluster, said: str) -> str:
    pod = cluster.pods.get(real.key)
    if real.deleted is not None or real.finished:
        return ""
    if not pod or pod.entropy != real.entropy or pod.deleted is not None:
        return f"it is {real.phase} there, and is deleted here"
    if real.ready and not pod.ready:
        return f"it is Ready there, and not here: {standing(cluster, pod).because}"
    if said and pod.node and not real.node:
        return f"it finds a node here, where the real scheduler says: {said}"
    ours = standing(cluster, pod).message
    if said and ours and _reasons(said) != _reasons(ours):
        return f"the real scheduler says: {said} This one says: {ours}"
    return ""


def _reasons(message: str) -> Counter[str]:
    """The count of nodes for each kind of reason, which other releases word differently."""
    filters = re.split(r"\. (?:preemption|no new claims)", message)[0].partition("available: ")[2]
    counts: Counter[str] = Counter()
    for count, reason in re.findall(r"(?:^|, )([0-9]{1,9}) ([^,]*)", filters):
        kind = re.search(
            "Insufficient [^ ]*[^ .]|taint|unschedulable|Too many|node affinity|node selector", reason
        )
        counts[kind[0].replace("selector", "affinity") if kind else "other"] += int(count)
    return counts
