"""One thing that is wrong, with the recorded reasons that causes and fixes are both drawn from."""

from dataclasses import dataclass
from functools import cached_property

from sandbox.advice import health, manifests, workloads
from sandbox.advice.admission import Admitted, Value, admitted, values
from sandbox.advice.obstacles import Obstacles
from sandbox.advice.pods import standing
from sandbox.advice.types import Subject
from sandbox.engine.admission.habits import with_habits
from sandbox.engine.admission.queueing import as_admitted
from sandbox.engine.cluster import Cluster
from sandbox.engine.controllers import quota_queue
from sandbox.engine.controllers.job import ending
from sandbox.engine.errors import Denial
from sandbox.engine.objects.kinds import WORKLOADS
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Json, Pod, Resource
from sandbox.engine.simulation import Simulation


@dataclass(frozen=True)
class Case:
    sim: Simulation
    subject: Subject
    manifest: Json  # as its user would write it
    refusal: Denial | None = None  # of the subject itself, which therefore does not exist
    as_sent: Json | None = None  # what was refused, before any defaults

    @staticmethod
    def of(sim: Simulation, subject: Subject) -> Case | None:
        cluster = sim.cluster
        if workload := health.workload_of(cluster, subject):
            return Case(sim, subject, manifests.of_resource(workload))
        pods = health.pods_of(cluster, subject)
        return Case(sim, subject, manifests.of_pod(cluster, pods[0])) if pods else None

    @property
    def cluster(self) -> Cluster:
        return self.sim.cluster

    @cached_property
    def workload(self) -> Resource | None:
        return None if self.refusal else health.workload_of(self.cluster, self.subject)

    @cached_property
    def pods(self) -> list[Pod]:
        return [] if self.refusal else health.pods_of(self.cluster, self.subject)

    @property
    def template(self) -> Json:
        return manifests.template_in(self.manifest)

    @property
    def spec(self) -> Json:
        """Of its pods, as written."""
        spec: Json = self.template.get("spec", {})
        return spec

    @cached_property
    def makes_pods(self) -> bool:
        return self.subject.kind in ("Pod", *WORKLOADS) and "dnsPolicy" in self.spec  # so it was decoded

    @cached_property
    def next_pod(self) -> Admitted:
        template = self.template
        if self.workload:
            metadata, spec = with_habits(self.cluster, self.workload, template["metadata"], template["spec"])
            template = {"metadata": metadata, "spec": spec}
        return admitted(self.cluster, self.subject.namespace, self.subject.name, template)

    @cached_property
    def shape(self) -> PodShape | None:
        """Of the pod that is in trouble, or of the one that is refused."""
        if self.pod and self.cluster.shape(self.pod).queued:
            return as_admitted(self.cluster, self.cluster.shape(self.pod))
        if self.pod and not self.denial:
            return self.cluster.shape(self.pod)
        return self.next_pod.shape if self.makes_pods else None

    @cached_property
    def values(self) -> list[Value]:
        return values(self.cluster, self.subject.namespace, self.spec, self.next_pod.spec)

    @cached_property
    def stuck(self) -> list[Pod]:
        """Those of the present template first, and the newest of them."""
        cluster, waits = self.cluster, self.subject.kind != "Deployment"
        found = [pod for pod in self.pods if health.is_stuck(cluster, pod) and (pod.active or waits)]
        return sorted(found, key=lambda pod: (pod.key in self.outdated, -pod.serial))

    @cached_property
    def casualty(self) -> Pod | None:
        """The pod that was last evicted or OOM-killed."""
        hurt = [pod for pod in self.pods if health.was_evicted(pod) or health.oom_kill(pod)]
        return next((pod for pod in reversed(hurt) if pod.key not in self.outdated), None)

    @cached_property
    def pod(self) -> Pod | None:
        """The one that tells most about what is wrong."""
        failed = [pod for pod in self.pods if pod.phase == "Failed"]
        return next(iter(self.stuck), None) or self.casualty or next(reversed(failed), None)

    @cached_property
    def denial(self) -> Denial | None:
        """The refusal that holds it up."""
        if self.refusal:
            return self.refusal
        if self.pod and self.cluster.shape(self.pod).queued:
            return quota_queue.obstacle(self.cluster, self.pod)
        retry = workloads.retry(self.cluster, self.workload) if self.workload else None
        if not retry or not _is_about_a_pod(retry.denial):
            return retry.denial if retry else None
        fresh = self.next_pod.denial
        return fresh if fresh and fresh.because() != retry.denial.because() else retry.denial

    @property
    def pod_refused(self) -> bool:
        return bool(self.denial and self.makes_pods and _is_about_a_pod(self.denial))

    @cached_property
    def obstacles(self) -> Obstacles | None:
        """If the scheduler finds no node for it."""
        pod = self.pod
        if not pod or pod.node or not pod.decision or self.denial:
            return None
        known = self.cluster.shape(pod).scheduler in self.cluster.pod_index.profiles
        return Obstacles(self.cluster, pod) if known else None

    @cached_property
    def pending(self) -> list[Pod]:
        return [pod for pod in self.stuck if not pod.node]

    @cached_property
    def wanted(self) -> int:
        """How many pods it wants at once."""
        workload = self.workload
        if workload and workload.kind == "CronJob":
            jobs = [job for job in self.cluster.owned_by(workload, "Job") if not ending(job)]
            return max(sum(map(_at_once, jobs)), 1)
        if workload and workload.kind == "Job":
            return _at_once(workload)
        return workloads.counts(workload).wanted if workload else 1

    @cached_property
    def old_pods(self) -> list[Pod]:
        """Those that a rollout has yet to replace."""
        return [pod for pod in self.pods if pod.active and pod.key in self.outdated]

    @cached_property
    def outdated(self) -> set[str]:
        return workloads.outdated(self.cluster, self.workload) if self.workload else set()

    @property
    def missing(self) -> int:
        """How many more pods of its present template it needs on nodes."""
        placed = sum(pod.active and bool(pod.node) and pod.key not in self.outdated for pod in self.pods)
        return max(self.wanted - placed, 1)

    @property
    def paused(self) -> bool:
        return bool(self.workload and self.workload.spec.get("paused"))

    @property
    def wedged(self) -> bool:
        """Its controller waits for a pod of an earlier template, which will never be ready."""
        waits = self.subject.kind in ("StatefulSet", "DaemonSet")
        return waits and bool(self.stuck) and self.stuck[0].key in self.outdated and self.stuck[0].active

    @cached_property
    def signature(self) -> tuple[object, ...]:
        """Differs once a change has moved it on, even if only to its next obstacle."""
        ready = sum(pod.ready and pod.key not in self.outdated for pod in self.pods)
        stage = (ready, self.paused, self.wedged, bool(self.old_pods))
        if denial := self.denial:
            return (
                *stage,
                denial.quota,
                str([each.resource for each in denial.overdrafts] or denial.because()),
            )
        if self.obstacles:
            return (*stage, self.obstacles.fewest)
        return (
            *stage,
            self.pod and standing(self.cluster, self.pod).state,
            bool(self.pod and self.pod.decision),
        )


def _is_about_a_pod(denial: Denial) -> bool:
    return denial.code != 409 and denial.message.startswith(('pods "', 'Pod "'))


def _at_once(job: Resource) -> int:
    parallelism: int = job.spec["parallelism"]
    left: int = job.spec.get("completions", parallelism) - job.status.get("succeeded", 0)
    return max(min(parallelism, left), 1)
