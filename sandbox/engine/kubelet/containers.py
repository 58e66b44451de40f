"""Containers starting, exiting and backing off, and the pod's phase that follows from them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from sandbox.engine.cluster import Cluster
from sandbox.engine.events.kubelet import BackingOff, Exited, OomKilled, Started
from sandbox.engine.identity import uid_of
from sandbox.engine.kubelet.usage import container_memory, pod_memory, runs_of
from sandbox.engine.objects.curves import first_above, value_at
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import MINUTE, SECOND, Ending, Exit, Phase, Pod, Run

KILLED = 137
_FIRST_BACKOFF, _LONGEST_BACKOFF, _BACKOFF_RESET = 10 * SECOND, 5 * MINUTE, 10 * MINUTE


def is_stopping(pod: Pod) -> bool:
    return pod.deleted is not None or pod.ending is not None


class Containers:
    """One pod's containers while its kubelet works on them. `save` stores the outcome."""

    def __init__(self, cluster: Cluster, pod: Pod) -> None:
        self.cluster, self.pod, self.shape, self.now = cluster, pod, cluster.shape(pod), cluster.now
        self.runs = list(runs_of(pod, self.shape))

    def running(self) -> list[int]:
        return [position for position, run in enumerate(self.runs) if run.started is not None]

    def usage(self, position: int) -> int:
        return value_at(container_memory(self.shape.containers[position], self.runs[position]), self.now)

    def start_due(self) -> None:
        first = []
        for position, (container, run) in enumerate(zip(self.shape.containers, self.runs, strict=True)):
            if run.restart_at is not None and run.restart_at <= self.now:
                self.runs[position] = replace(
                    run, started=self.now, restart_at=None, restarts=run.restarts + bool(run.exit)
                )
                if run.exit:
                    self.cluster.emit(
                        self.pod,
                        Started(self.pod.node, ((container.name, container.image),), run.restarts + 1),
                    )
                else:
                    first.append(container_memory(container, self.runs[position])[-1][0])
        if first:
            self.cluster.emit(self.pod, Started(self.pod.node, self.shape.images))
            self.cluster.busy_until(max(first))

    def exit(self, position: int, code: int, *, prompted: bool = False) -> None:
        self.cluster.emit(self.pod, Exited(self.pod.node, self.shape.containers[position].name, code))
        self._end(position, code, "Error" if code else "Completed", prompted=prompted)

    def oom_kill(self, position: int, limit: int) -> None:
        name = self.shape.containers[position].name
        self.cluster.emit(self.pod, OomKilled(self.pod.node, name, self.usage(position), limit))
        self._end(position, KILLED, "OOMKilled", prompted=bool(self.runs[position].memory))

    def _end(self, position: int, code: int, reason: str, *, prompted: bool) -> None:
        container, run, now = self.shape.containers[position], self.runs[position], self.now
        assert run.started is not None
        policy = "Always" if container.sidecar else self.shape.spec["restartPolicy"]
        delay = 0 if now - run.started > _BACKOFF_RESET else run.backoff
        restarts = not is_stopping(self.pod) and (policy == "Always" or (policy == "OnFailure" and code != 0))
        self.runs[position] = Run(
            None,
            run.restarts,
            Exit(code, reason, run.started, now, prompted),
            run.exit,
            restart_at=now + max(delay, SECOND) if restarts else None,
            backoff=min(2 * delay or _FIRST_BACKOFF, _LONGEST_BACKOFF),
        )
        if restarts and delay:
            self.cluster.emit(self.pod, BackingOff(container.name, uid_of(self.pod.entropy), delay))

    def _stop_all(self) -> None:
        self.runs = [
            replace(run, restart_at=None)
            if run.started is None
            else Run(None, run.restarts, Exit(KILLED, "Error", run.started, self.now), run.exit)
            for run in self.runs
        ]

    def fail(self, ending: Ending) -> None:
        self._stop_all()
        self.pod = replace(self.pod, ending=ending)
        self._put("Failed", ready=False, due=None)

    def save(self) -> None:
        pod, shape = self.pod, self.shape
        apps = [
            run for container, run in zip(shape.containers, self.runs, strict=True) if not container.sidecar
        ]
        ready = shape.becomes_ready and len(self.running()) == len(self.runs)
        if is_stopping(pod) or pod.started is None:
            self._put(pod.phase, ready=ready and pod.ready, due=pod.due)
        elif all(run.started is None and run.restart_at is None for run in apps):
            self._stop_all()
            self._put(
                "Failed" if any(run.exit and run.exit.code for run in apps) else "Succeeded",
                ready=False,
                due=None,
            )
        else:
            phase: Phase = (
                "Running" if all(run.started is not None or run.exit for run in apps) else "Pending"
            )
            due = min(
                _turning_points(replace(pod, runs=tuple(self.runs)), shape, self.runs, self.now), default=None
            )
            self._put(phase, ready=ready, due=None if due is None else max(due, self.now))

    def _put(self, phase: Phase, *, ready: bool, due: int | None) -> None:
        pod = self.pod
        undisturbed = all(run == Run(pod.started) for run in self.runs)
        changed = pod.ready_changed if ready == pod.ready else self.now
        runs = None if undisturbed else tuple(self.runs)
        self.cluster.put_pod(
            replace(pod, phase=phase, ready=ready, ready_changed=changed, due=due, runs=runs)
        )


def deadline(pod: Pod, shape: PodShape) -> int | None:
    seconds = shape.spec.get("activeDeadlineSeconds")
    return pod.started + seconds * SECOND if seconds and pod.started is not None else None


def _turning_points(pod: Pod, shape: PodShape, runs: Sequence[Run], now: int) -> Iterator[int]:
    """The moments at which something happens to the pod if it is left alone."""
    moments = [deadline(pod, shape)]
    if shape.pod_limit:
        moments.append(first_above(pod_memory(pod, shape, now), shape.pod_limit, now))
    for container, run in zip(shape.containers, runs, strict=True):
        moments.append(run.restart_at)
        if run.started is not None and container.limit:
            moments.append(first_above(container_memory(container, run), container.limit, now))
        if run.started is not None and shape.run_for is not None and not container.sidecar:
            moments.append(run.started + shape.run_for)
    return (moment for moment in moments if moment is not None)
