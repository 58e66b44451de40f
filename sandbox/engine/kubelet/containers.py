"""Containers starting in turn, exiting and backing off, and the pod's phase that follows from them."""

from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from sandbox.engine.cluster import Cluster
from sandbox.engine.events.images import PullBackingOff, PullFailed
from sandbox.engine.events.kubelet import BackingOff, Exited, OomKilled, Restarting, Started
from sandbox.engine.kubelet import images, timing
from sandbox.engine.kubelet.usage import charged_memory, container_memory, container_storage, runs_of
from sandbox.engine.objects.containers import undisturbed
from sandbox.engine.objects.curves import first_above, total, value_at
from sandbox.engine.objects.settings import Settings
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import MINUTE, SECOND, Badness, Curve, Ending, Exit, Phase, Pod, Pull, Run

KILLED = 137
_BACKOFF_RESET = 10 * MINUTE


def is_stopping(pod: Pod) -> bool:
    return pod.deleted is not None or pod.ending is not None


def has_begun(run: Run) -> bool:
    return run.started is not None or run.exit is not None


def has_ended(run: Run) -> bool:
    """For good."""
    return run.exit is not None and run.started is None and run.restart_at is None


def deadline(pod: Pod, shape: PodShape) -> int | None:
    seconds = shape.spec.get("activeDeadlineSeconds")
    return pod.started + seconds * SECOND if seconds and pod.started is not None else None


class Containers:
    """One pod's containers while its kubelet works on them. `save` stores the outcome."""

    def __init__(self, cluster: Cluster, pod: Pod, shape: PodShape | None = None) -> None:
        self.cluster, self.pod, self.now = cluster, pod, cluster.now
        self.shape = shape or cluster.shape(pod)
        self.specs = self.shape.every_container
        self.runs = list(runs_of(pod, self.shape))
        self.busy_until = 0  # the end of what has just been set going

    @cached_property
    def settings(self) -> Settings:
        return timing.settings_of(self.cluster)

    def running(self) -> list[int]:
        return [position for position, run in enumerate(self.runs) if run.started is not None]

    def memory(self) -> list[Curve]:
        return charged_memory(self.pod, self.shape, self.runs, self.now)

    def usages(self) -> list[int]:
        return [value_at(curve, self.now) for curve in self.memory()]

    def usage(self, position: int) -> int:
        return self.usages()[position]

    def planned_exit(self, position: int) -> tuple[int, int] | None:
        return timing.planned_exit(self.settings, self.shape, self.specs[position], self.runs[position])

    # Starting

    def call_next(self, at: int) -> None:
        """Init containers and sidecars start one by one, and the app containers after the last of them."""
        for stage in self.shape.stages:
            for position in stage:
                if not has_begun(run := self.runs[position]) and run.restart_at is None:
                    self.runs[position] = replace(run, restart_at=at)
            run, plain = self.runs[stage[0]], self.specs[stage[0]].role == "init"
            if not (has_ended(run) and run.exit and not run.exit.code if plain else has_begun(run)):
                return

    def start_due(self) -> None:
        first = []
        for position, (container, run) in enumerate(zip(self.specs, self.runs, strict=True)):
            if run.restart_at is not None and run.restart_at <= self.now:
                if self._start(position) and not run.exit:
                    first.append(container)
            elif run.pull and (at := images.backs_off_at(run)) is not None and at <= self.now:
                self.runs[position] = replace(run, pull=images.backing_off(run.pull))
                self.cluster.emit(self.pod, PullBackingOff(self.pod.node, container.image, run.pull.backoff))
        if first:
            started = tuple([(each.name, each.image) for each in first])
            self.cluster.emit(self.pod, Started(self.pod.node, started, 0, first[0].role != "app"))

    def _start(self, position: int) -> bool:
        container, run, pod = self.specs[position], self.runs[position], self.pod
        if pull := images.failed_pull(self.settings, container, run, self.now):
            self.runs[position] = waiting = replace(run, pull=pull, restart_at=self.now + pull.backoff)
            self.cluster.emit(pod, PullFailed(pod.node, container.image, pull.reason))
            self.busy_until = max(self.busy_until, images.backs_off_at(waiting) or 0)
            return False
        self.runs[position] = started = replace(
            run,
            started=self.now,
            restart_at=None,
            restarts=run.restarts + bool(run.exit),
            pull=None,
            crashing=self.settings.crashes(container.image),
        )
        if run.exit:
            self.cluster.emit(pod, Started(pod.node, ((container.name, container.image),), started.restarts))
        else:
            ends = [usage(container, started)[-1][0] for usage in (container_memory, container_storage)]
            self.busy_until = max(self.busy_until, *ends)
        return True

    def take_new_images(self) -> None:
        for position, run in enumerate(self.runs):
            if run.old_image and not has_ended(run):
                self.restart(position, "definition changed, will be restarted")
                self.runs[position] = replace(self.runs[position], old_image="", pull=Pull())

    def restart(self, position: int, why: str) -> None:
        """Because its spec changed: whatever the restartPolicy, and with its back-off forgotten."""
        run = self.runs[position]
        if run.started is not None:
            self.cluster.emit(self.pod, Restarting(self.pod.node, self.specs[position].name, why))
            end = Exit(0, "Completed", run.started, self.now, prompted=True)
            self.runs[position] = Run(None, run.restarts, end, run.exit, restart_at=self.now + SECOND)
        elif run.restart_at is not None and (run.exit or run.pull):
            self.runs[position] = replace(run, restart_at=self.now, backoff=0)

    # Ending

    def exit_due(self) -> None:
        for position in self.running():
            if (planned := self.planned_exit(position)) and planned[0] <= self.now:
                self.exit(position, planned[1])

    def exit(self, position: int, code: int, *, prompted: bool = False) -> None:
        if code or self.specs[position].role != "init":
            self.cluster.emit(self.pod, Exited(self.pod.node, self.specs[position].name, code))
        reason = "Error" if code else "Completed"
        self._end(position, Exit(code, reason, self._started(position), self.now, prompted))

    def oom_kill(self, position: int, limit: int, ranking: tuple[Badness, ...] = ()) -> None:
        usage, prompted = self.usage(position), bool(self.runs[position].memory)
        self.cluster.emit(self.pod, OomKilled(self.pod.node, self.specs[position].name, usage, limit))
        end = Exit(KILLED, "OOMKilled", self._started(position), self.now, prompted, usage, limit, ranking)
        self._end(position, end)

    def _started(self, position: int) -> int:
        started = self.runs[position].started
        assert started is not None
        return started

    def _end(self, position: int, end: Exit) -> None:
        container, run, now = self.specs[position], self.runs[position], self.now
        policy = "Always" if container.sidecar else self.shape.spec["restartPolicy"]
        again = policy != "Never" if end.code else policy == "Always" and container.role != "init"
        ended = Run(None, run.restarts, end, run.exit)
        if again and not is_stopping(self.pod):
            delay = 0 if now - end.started > _BACKOFF_RESET else run.backoff
            ended = replace(ended, restart_at=now + max(delay, SECOND), backoff=images.longer(delay))
            if delay:
                self.cluster.emit(self.pod, BackingOff(container.name, self.pod.uid, delay))
        self.runs[position] = ended

    def _stop_all(self, code: int, reason: str) -> None:
        self.runs = [
            replace(run, restart_at=None, pull=None)
            if run.started is None
            else Run(None, run.restarts, Exit(code, reason, run.started, self.now), run.exit)
            for run in self.runs
        ]

    def fail(self, ending: Ending) -> None:
        self._stop_all(KILLED, "Error")
        self.pod = replace(self.pod, ending=ending)
        self._put("Failed", ready=False, due=None)

    # Storing

    def save(self) -> None:
        pod = self.pod
        lasting = self.runs[: len(self.shape.containers)]
        ready = self.shape.becomes_ready and all(r.started is not None and not r.crashing for r in lasting)
        if is_stopping(pod) or pod.started is None:
            self._put(pod.phase, ready=ready and pod.ready, due=pod.due)
        elif (phase := self._phase()) in ("Succeeded", "Failed"):
            self._stop_all(0, "Completed")
            self._put(phase, ready=False, due=None)
        else:
            self.call_next(self.now)
            due = min((at for at in self._turning_points() if at is not None), default=None)
            self._put(phase, ready=ready, due=None if due is None else max(due, self.now))
            self.cluster.busy_until(self.busy_until)

    def _phase(self) -> Phase:
        apps = [self.runs[position] for position in self.shape.stages[-1]]
        inits = self.runs[len(self.shape.containers) :]
        if any(has_ended(run) and run.exit and run.exit.code for run in inits):
            return "Failed"
        if all(map(has_ended, apps)):
            return "Failed" if any(run.exit and run.exit.code for run in apps) else "Succeeded"
        return "Running" if all(map(has_begun, apps)) else "Pending"

    def _turning_points(self) -> Iterator[int | None]:
        """The moments at which something happens to the pod if it is left alone."""
        yield deadline(self.pod, self.shape)
        memory = self.memory()
        if self.shape.memory_limit and self.running():
            yield first_above(total(memory, self.now), self.shape.memory_limit, self.now)
        for position, (container, run) in enumerate(zip(self.specs, self.runs, strict=True)):
            yield run.restart_at
            yield images.backs_off_at(run)
            if run.old_image and not has_ended(run):
                yield self.now
            if run.started is not None and container.limit:
                yield first_above(memory[position], container.limit, self.now)
            if planned := self.planned_exit(position):
                yield planned[0]

    def _put(self, phase: Phase, *, ready: bool, due: int | None) -> None:
        pod = self.pod
        plain = self.runs == [undisturbed(container.role, pod.started) for container in self.specs]
        changed = pod.ready_changed if ready == pod.ready else self.now
        runs = None if plain else tuple(self.runs)
        self.cluster.put_pod(
            replace(pod, phase=phase, ready=ready, ready_changed=changed, due=due, runs=runs), self.shape
        )
