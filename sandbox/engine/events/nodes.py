"""What happens when nodes are lost, tainted or drained."""

from sandbox.engine.events import Cause
from sandbox.engine.events.wording import bare


class NodeLost(Cause, frozen=True):
    reason = "NodeNotReady"
    component = "node-controller"

    def message(self, key: str) -> str:
        return f"Node {bare(key)} status is now: NodeNotReady"

    def sentence(self, name: str) -> str:
        return (
            f"{name} has sent no heartbeat for 50 s. Its pods stay where they are, but are no longer Ready."
        )


class Stranded(Cause, frozen=True):
    reason = "NodeNotReady"
    component = "node-controller"
    warning = True
    node: str

    def message(self, key: str) -> str:
        return "Node is not ready"

    def sentence(self, name: str) -> str:
        return f"{name} is no longer Ready, since {self.node} has gone silent."


class NodeBack(Cause, frozen=True):
    reason = "NodeReady"
    component = "kubelet"

    def message(self, key: str) -> str:
        return f"Node {bare(key)} status is now: NodeReady"

    def sentence(self, name: str) -> str:
        return f"{name} is Ready again."


class TaintedOut(Cause, frozen=True):
    reason = "TaintManagerEviction"
    component = "taint-eviction-controller"
    fate = "evicted"
    node: str
    taint: str

    def message(self, key: str) -> str:
        return f"Marking for deletion Pod {key}"

    def sentence(self, name: str) -> str:
        why = f"it does not tolerate the taint {self.taint} on {self.node}"
        return f"{name} is deleted, whatever its disruption budget: {why}."


class Collected(Cause, frozen=True):
    reason = "DeletionByPodGC"
    node: str

    def sentence(self, name: str) -> str:
        return f"{name} was removed, since its node {self.node} is gone."


class DrainedOut(Cause, frozen=True):
    reason = "Drained"
    fate = "evicted"
    node: str

    def sentence(self, name: str) -> str:
        return f"{name} was evicted to drain {self.node}."


class DrainHeld(Cause, frozen=True):
    reason = "DrainHeld"
    warning = True
    node: str
    why: str

    def sentence(self, name: str) -> str:
        return f"The drain of {self.node} is held up by {name}: {self.why}"
