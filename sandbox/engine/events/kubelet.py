"""What kubelets report, and what they would if Kubernetes had an event for it."""

from sandbox.engine.events import Cause
from sandbox.engine.events.wording import bare, size, span


class Started(Cause, frozen=True):
    reason = "Started"
    component = "kubelet"
    node: str
    containers: tuple[tuple[str, str], ...]  # name, image
    restarts: int = 0
    initializing: bool = False

    def message(self, key: str) -> str:
        return f"Started container {self.containers[-1][0]}"

    def reports(self, key: str) -> list[tuple[str, str]]:
        return [
            report
            for name, image in self.containers
            for report in (
                ("Pulled", f'Container image "{image}" already present on machine'),
                ("Created", f"Created container: {name}"),
                ("Started", f"Started container {name}"),
            )
        ]

    def sentence(self, name: str) -> str:
        if self.restarts:
            return f"{name} restarted in place on {self.node} (restart {self.restarts:,})."
        if self.initializing:
            return f"{name} started {self.containers[0][0]} on {self.node}, ahead of its app containers."
        return f"{name} is running on {self.node}."


class Stopping(Cause, frozen=True):
    reason = "Killing"
    component = "kubelet"
    containers: tuple[str, ...]

    def message(self, key: str) -> str:
        return f"Stopping container {self.containers[-1]}"

    def reports(self, key: str) -> list[tuple[str, str]]:
        return [(self.reason, f"Stopping container {name}") for name in self.containers]

    def sentence(self, name: str) -> str:
        return f"{name} is stopping."


class Restarting(Cause, frozen=True):
    reason = "Killing"
    component = "kubelet"
    node: str
    container: str
    why: str

    def message(self, key: str) -> str:
        return f"Container {self.container} {self.why}"

    def sentence(self, name: str) -> str:
        return f"The container {self.container} of {name} is stopped, to start again with its new spec."


class Exited(Cause, frozen=True):
    reason = "Exited"
    node: str
    container: str
    code: int

    def sentence(self, name: str) -> str:
        return f"The container {self.container} of {name} exited with code {self.code}."


class OomKilled(Cause, frozen=True):
    reason = "OOMKilled"
    warning = True
    fate = "oom-killed"
    node: str
    container: str
    usage: int
    limit: int  # its own or its pod's; 0 when it was the node that ran out

    def sentence(self, name: str) -> str:
        if self.limit:
            why = f"its container {self.container} outgrew the limit of {size(self.limit)}"
            return f"{name} was OOM-killed: {why}."
        return (
            f"{name} was OOM-killed: {self.node} ran out of memory before its kubelet could evict, "
            f"and this pod, using {size(self.usage)}, had the kernel's highest score."
        )


class SystemOom(Cause, frozen=True):
    reason = "SystemOOM"
    component = "kubelet"
    warning = True
    container: str
    process: int

    def message(self, key: str) -> str:
        return f"System OOM encountered, victim process: {self.container}, pid: {self.process}"

    def sentence(self, name: str) -> str:
        return f"{name} ran out of memory altogether."


class BackingOff(Cause, frozen=True):
    reason = "BackOff"
    loop = "is in a crash loop"
    component = "kubelet"
    warning = True
    container: str
    pod_uid: str
    delay: int

    def message(self, key: str) -> str:
        namespace, _, name = key.partition("/")
        return (
            f"Back-off restarting failed container {self.container} in pod {name}_{namespace}({self.pod_uid})"
        )

    def sentence(self, name: str) -> str:
        return f"{name} keeps dying, so its next restart waits {span(self.delay)}: CrashLoopBackOff."


class Rejected(Cause, frozen=True):
    reason = "Rejected"
    loop = "and each of its replacements is turned away by the kubelet"
    component = "kubelet"
    warning = True
    node: str
    why: str
    text: str

    def message(self, key: str) -> str:
        return self.text

    def reports(self, key: str) -> list[tuple[str, str]]:
        return [(self.why, self.text)]

    def sentence(self, name: str) -> str:
        return f"The kubelet of {self.node} turned {name} away for good: {self.why}."


class Displaced(Cause, frozen=True):
    reason = "Preempting"
    component = "kubelet"
    warning = True
    fate = "preempted"
    node: str
    by: str

    def message(self, key: str) -> str:
        return "Preempted in order to admit critical pod"

    def sentence(self, name: str) -> str:
        return f"The kubelet of {self.node} stopped {name} to admit the critical pod {bare(self.by)}."


class Overdue(Cause, frozen=True):
    reason = "DeadlineExceeded"
    component = "kubelet"
    deadline: int

    def message(self, key: str) -> str:
        return "Pod was active on the node longer than the specified deadline"

    def sentence(self, name: str) -> str:
        return f"{name} was stopped at its activeDeadlineSeconds, {span(self.deadline)} after it started."
