"""The most pods that each workload can have at once, and what a quota would charge for them."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from sandbox.advice import manifests, workloads
from sandbox.advice.admission import Admitted, admitted
from sandbox.advice.questions.harm import workload_of
from sandbox.advice.questions.next_pod import next_pod
from sandbox.engine.admission.charges import covers, is_charged, pod_charge
from sandbox.engine.cluster import Cluster
from sandbox.engine.controllers import autoscaler
from sandbox.engine.controllers.daemon_set.rolling import surge_of
from sandbox.engine.controllers.job import ending
from sandbox.engine.events.wording import plural, span
from sandbox.engine.kubelet.timing import settings_of, start_up
from sandbox.engine.objects.metadata import scaled
from sandbox.engine.objects.schedules import Schedule, zone_named
from sandbox.engine.objects.selectors import EVERYTHING
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import SECOND, Json, Resource

_STARTS_LOOKED_AT = 500


class Peak(NamedTuple):
    key: str  # of a workload, or `Pod/namespace/name` for a pod that has none
    pods: int
    why: str
    next: Admitted
    present: list[PodShape]  # one for each pod that is charged now

    def charge(self, quota: Resource | None = None) -> Counter[str]:
        """In thousandths. Pods that exist may be larger than their template now is, so the largest count."""
        shapes = Counter(self.present)
        if self.next.shape:
            shapes[self.next.shape] += self.pods
        by_item: dict[str, Counter[int]] = {}
        for shape, count in shapes.items():
            for item, amount in pod_charge(shape).items() if not quota or covers(quota, shape) else ():
                by_item.setdefault(item, Counter())[amount.milli] += count
        return Counter({item: _sum_of_largest(amounts, self.pods) for item, amounts in by_item.items()})


def _sum_of_largest(amounts: Counter[int], wanted: int) -> int:
    total = 0
    for amount in sorted(amounts, reverse=True):
        taken = min(amounts[amount], wanted)
        total, wanted = total + amount * taken, wanted - taken
    return total


def total(peaks: Iterable[Peak], quota: Resource | None = None) -> Counter[str]:
    found: Counter[str] = Counter()
    for peak in peaks:
        found.update(peak.charge(quota))
    return found


def loose_peaks(cluster: Cluster, namespace: str) -> Iterator[Peak]:
    """A pod that no workload here makes counts as it is, or as it would be if it were made again."""
    for pod in cluster.pods_matching(namespace, EVERYTHING):
        shape = cluster.shape(pod)
        if is_charged(pod, cluster.now) and not workload_of(cluster, shape):
            again = admitted(cluster, namespace, pod.name, manifests.of_pod(cluster, pod))
            why = f"its {shape.owner.kind} is not simulated" if shape.owner else "a bare pod"
            yield Peak(f"Pod/{pod.key}", 1, why, again, [shape])


def peak_of(cluster: Cluster, workload: Resource) -> Peak:
    coming = next_pod(cluster, workload)
    present = [
        cluster.shape(pod) for pod in workloads.pods_of(cluster, workload) if is_charged(pod, cluster.now)
    ]
    match workload.kind:
        case "DaemonSet":
            pods, why = _of_daemon_set(workload)
        case "Job":
            pods = 0 if ending(workload) else _at_once(workload.spec, workload.status.get("succeeded", 0))
            why = f"{pods:,} in parallel"
        case "CronJob":
            pods, why = _of_cron_job(cluster, workload, coming.shape)
        case _:
            pods, why = _of_replicas(cluster, workload)
    if len(present) > pods:
        pods, why = len(present), f"{len(present):,} there now"
    return Peak(workload.key, pods, why, coming, present)


def autoscalers_of(cluster: Cluster, workload: Resource) -> list[Resource]:
    found = cluster.of_kind(autoscaler.KIND, workload.namespace)
    return [each for each in found if autoscaler.target_of(cluster, each) is workload]


def _of_replicas(cluster: Cluster, workload: Resource) -> tuple[int, str]:
    replicas = workload.spec["replicas"]
    why = plural(replicas, "replica")
    for each in autoscalers_of(cluster, workload):
        if each.spec["maxReplicas"] > replicas:
            replicas = each.spec["maxReplicas"]
            why = f"{replicas:,} at the maximum of the autoscaler {each.name}"
    rolling = workload.spec.get("strategy", {}).get("rollingUpdate")
    surge = scaled(rolling["maxSurge"], replicas, round_up=True) if rolling and replicas else 0
    return _with_surge(replicas, why, surge)


def _of_daemon_set(workload: Resource) -> tuple[int, str]:
    nodes = workloads.counts(workload).wanted
    return _with_surge(nodes, plural(nodes, "node"), surge_of(workload.spec["updateStrategy"], nodes))


def _with_surge(pods: int, why: str, surge: int) -> tuple[int, str]:
    surge = min(surge, pods)  # no rollout makes more new pods than it wants in the end
    return pods + surge, f"{why}, and {surge:,} of surge" if surge else why


def _at_once(job: Json, succeeded: int = 0) -> int:
    parallelism: int = job.get("parallelism", 1)
    return max(min(parallelism, job["completions"] - succeeded), 0) if "completions" in job else parallelism


def _of_cron_job(cluster: Cluster, cron: Resource, shape: PodShape | None) -> tuple[int, str]:
    job = cron.spec["jobTemplate"]["spec"]
    each = _at_once(job)
    if cron.spec["concurrencyPolicy"] != "Allow" or not each:
        return each, f"one Job at a time, of {plural(each, 'pod')}"
    duration = _duration(cluster, job, shape)
    if duration is None:
        return (
            each,
            f"a Job of {plural(each, 'pod')}, taken to end before the next: nothing says how long it runs",
        )
    jobs = _most_overlapping(cron, cluster.now, duration)
    return jobs * each, f"{plural(jobs, 'Job')} at a time, of {plural(each, 'pod')} and {span(duration)}"


def _duration(cluster: Cluster, job: Json, shape: PodShape | None) -> int | None:
    """If none of its pods fails."""
    deadline: int | None = job["activeDeadlineSeconds"] * SECOND if "activeDeadlineSeconds" in job else None
    if not shape:
        return deadline
    settings = settings_of(cluster)
    apps = [each.run_for for each in shape.containers if not each.sidecar]
    times = [settings.job_run_time if time is None else time for time in apps]
    if None in times:
        return deadline
    inits = sum(each.run_for or 0 for each in shape.every_container if each.role == "init")
    waves = -(-job.get("completions", 1) // _at_once(job))
    work: int = waves * (start_up(settings, shape) + inits + max(time or 0 for time in times))
    return min(work, deadline or work)


def _most_overlapping(cron: Resource, now: int, duration: int) -> int:
    schedule, zone = Schedule.parse(cron.spec["schedule"]), zone_named(cron.spec.get("timeZone"))
    starts = list(islice(schedule.after(now, zone), _STARTS_LOOKED_AT))
    if len(starts) == _STARTS_LOOKED_AT and starts[-1] - starts[0] < duration:
        return duration // min(later - earlier for earlier, later in pairwise(starts)) + 1
    return max((bisect_right(starts, start + duration) - n for n, start in enumerate(starts)), default=1)
