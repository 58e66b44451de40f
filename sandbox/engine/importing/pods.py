"""From an exported pod's status to its record, and the annotations that keep it behaving as it did."""

from msgspec.structs import replace

from sandbox.engine.events.eviction import recorded_eviction
from sandbox.engine.events.images import BACKING_OFF, FAILED, NEVER_PULLED
from sandbox.engine.importing.clock import ExportClock
from sandbox.engine.kubelet.images import longer
from sandbox.engine.objects.annotations import PREFIX
from sandbox.engine.objects.conditions import condition
from sandbox.engine.objects.containers import Role, in_run_order, undisturbed
from sandbox.engine.objects.durations import format_duration
from sandbox.engine.objects.resources import stated
from sandbox.engine.records import HOUR, MINUTE, SECOND, Ending, Exit, Json, Labels, Pod, Pull, Run

STARTING_FOR = 2 * MINUTE
"""A younger pod that is not yet Ready is taken to be on its way, and an older one to be stuck."""
_FOR_EVER = 10 * 365 * 24 * HOUR
_CANNOT_PULL = (BACKING_OFF, FAILED, NEVER_PULLED, "InvalidImageName")
_ON_ITS_WAY = ("", "ContainerCreating", "PodInitializing")
_REJECTED = ("Pod was rejected", "Pod The node", "Pod Node ", "Pod Predicate")
_PHASES = {"Pending": "Pending", "Running": "Running", "Succeeded": "Succeeded", "Failed": "Failed"}


class ExportedPod:
    """`pod` is the record but for its template, which is to have `notes` among its annotations."""

    def __init__(self, item: Json, blank: Pod, clock: ExportClock) -> None:
        self._spec, self._status, self._clock = item["spec"], item.get("status", {}), clock
        self.notes: Labels = {}
        self.pod = replace(blank, created=clock.at(item["metadata"].get("creationTimestamp")))
        node, phase = self._spec.get("nodeName", ""), self._status.get("phase", "Pending")
        self.pod = replace(self.pod, node=node, phase=_PHASES.get(phase, "Running"))
        if node:
            self.pod = replace(self.pod, bound=self._since("PodScheduled"))
        if self.pod.finished:
            self._as_finished()
        elif node:
            self._as_live()
        else:
            self.pod = replace(self.pod, phase="Pending")

    def _since(self, name: str) -> int:
        return self._clock.at(condition(self._status, name).get("lastTransitionTime"), self.pod.created)

    def _containers(self) -> list[tuple[Role, Json, Json]]:
        reported = [
            *self._status.get("initContainerStatuses", ()),
            *self._status.get("containerStatuses", ()),
        ]
        by_name = {each.get("name"): each for each in reported}
        return [(role, each, by_name.get(each.get("name"), {})) for role, each in in_run_order(self._spec)]

    def _exit(self, container: Json, state: Json | None) -> Exit | None:
        if not state or "terminated" not in state:
            return None
        ended = state["terminated"]
        code, at = ended.get("exitCode", 0), self._clock.at(ended.get("finishedAt"))
        reason = ended.get("reason") or ("Error" if code else "Completed")
        end = Exit(code, reason, min(self._clock.at(ended.get("startedAt"), at), at), at)
        limit = stated(container, "limits").get("memory")
        if reason == "OOMKilled" and limit:
            # As after a `use`, only that it reached its limit is known, and not where it was heading.
            return replace(end, prompted=True, usage=limit.value, limit=limit.value)
        return end

    def _as_finished(self) -> None:
        pod, status = self.pod, self._status
        at, message = self._since("Ready"), status.get("message", "")
        started = self._clock.at(status.get("startTime"), pod.created)
        unreported = Exit(0, "Completed", started, at) if pod.phase == "Succeeded" else None
        runs = tuple(
            Run(
                None,
                reported.get("restartCount", 0),
                self._exit(container, reported.get("state")) or unreported,
                self._exit(container, reported.get("lastState")),
            )
            for _, container, reported in self._containers()
        )
        disruption, ending = condition(status, "DisruptionTarget"), None
        if reason := status.get("reason"):
            ending = Ending(at, reason, message, disruption.get("reason", ""), disruption.get("message", ""))
            ending = replace(ending, resource=recorded_eviction(message).resource)
        if message.startswith(_REJECTED):
            self.pod = replace(pod, ending=ending)
        else:
            self.pod = replace(pod, started=started, ready_changed=at, runs=runs, ending=ending)

    def _as_live(self) -> None:
        pod, now, containers = self.pod, self._clock.now, self._containers()
        started = self._clock.at(self._status.get("startTime"), pod.bound)
        reasons = [each.get("state", {}).get("waiting", {}).get("reason", "") for *_, each in containers]
        failing = [reason for reason in reasons if reason not in _ON_ITS_WAY]
        restarted = any(each.get("restartCount") for *_, each in containers)
        settling_in = now - started < STARTING_FOR and not failing and not restarted
        if pod.phase == "Pending" and settling_in:
            self.pod = replace(pod, due=now + SECOND)
            return
        self.pod = pod = replace(pod, started=started, ready_changed=self._since("Ready"))
        runs = tuple(self._run(*each) for each in containers)
        if not self.notes and any(run.started is None and not run.exit for run in runs):
            self.notes[f"{PREFIX}start-up"] = format_duration(_FOR_EVER)
        ready = condition(self._status, "Ready").get("status", str(pod.phase == "Running")) == "True"
        # A lost node leaves its pods unready with every container ready, and so does a readiness gate.
        excused = all(each.get("ready") for role, _, each in containers if role != "init")
        if not ready and not excused and not settling_in and pod.phase == "Running":
            self.notes[f"{PREFIX}ready"] = "false"
        gates = [gate.get("conditionType", "") for gate in self._spec.get("readinessGates", ())]
        if gates := [gate for gate in gates if condition(self._status, gate).get("status") == "True"]:
            self.notes[f"{PREFIX}conditions"] = ",".join(f"{gate}=True" for gate in gates)
        plain = runs == tuple(undisturbed(role, started) for role, *_ in containers)
        self.pod = replace(
            pod,
            ready=ready and pod.phase == "Running",
            runs=None if plain else runs,
            due=now + SECOND if self.notes or (settling_in and not ready) else None,
            held_by=next((each for each in failing if each not in (*_CANNOT_PULL, "CrashLoopBackOff")), ""),
        )

    def _run(self, role: Role, container: Json, reported: Json) -> Run:
        pod, now, name = self.pod, self._clock.now, container["name"]
        state, restarts = reported.get("state", {}), max(reported.get("restartCount", 0), 0)
        last, end = self._exit(container, reported.get("lastState")), self._exit(container, state)
        reason = state.get("waiting", {}).get("reason", "")
        if "running" in state:
            if role == "init":
                self.notes[f"{PREFIX}run-for.{name}"] = format_duration(_FOR_EVER)
            since = self._clock.at(state["running"].get("startedAt"), pod.started)
            return Run(since if restarts or role == "init" else pod.started, restarts, last)
        if reason in _CANNOT_PULL:
            images = filter(None, (self.notes.get(f"{PREFIX}unpullable"), container.get("image")))
            self.notes[f"{PREFIX}unpullable"] = ",".join(images)
            wait = longer(HOUR)
            pull = Pull(NEVER_PULLED if reason == NEVER_PULLED else BACKING_OFF, now, wait)
            return Run(None, restarts, last, restart_at=now + wait, pull=pull)
        if end and not self._restarts_after(role, end):
            plain = role == "init" and not end.code and not restarts
            return undisturbed(role, pod.started) if plain else Run(None, restarts, end, last)
        if end or reason == "CrashLoopBackOff":
            latest = end or last or Exit(1, "Error", now, now)
            self._note_crash(container, latest)
            wait = longer(5 * SECOND << min(restarts, 6))
            return Run(None, restarts, latest, last if end else None, now + wait, longer(wait))
        if not state and pod.phase == "Running":
            return undisturbed(role, pod.started)
        return Run(None, restarts, restart_at=now + _FOR_EVER)

    def _restarts_after(self, role: Role, end: Exit) -> bool:
        policy = "Always" if role == "sidecar" else self._spec["restartPolicy"]
        return bool(policy != "Never" if end.code else policy == "Always" and role != "init")

    def _note_crash(self, container: Json, end: Exit) -> None:
        name, lasted = container["name"], format_duration(max(end.at - end.started, SECOND))
        if end.limit:
            request = stated(container, "requests")["memory"]
            self.notes[f"{PREFIX}memory.{name}"] = f"0s={request},{lasted}={end.limit + 2**20}"
        else:
            self.notes[f"{PREFIX}run-for.{name}"] = lasted
            self.notes[f"{PREFIX}exit-code.{name}"] = str(end.code % 256)
