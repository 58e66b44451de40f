"""What comes of resizing a pod in place."""

import msgspec

from sandbox.engine.events import Cause
from sandbox.engine.records import Json

_OBSTACLES = {
    "Deferred": "the other pods on {node} have booked the room, so it waits until some leave or shrink",
    "Infeasible": "it asks for more than all of {node}, and is not tried again",
    "Error": "a container uses more memory than its new limit, so the old limits stay until it uses less",
}


def obstacle(reason: str, node: str) -> str:
    return _OBSTACLES[reason].format(node=node)


class ResizeHeld(Cause, frozen=True):
    reason = "ResizeHeld"
    warning = True
    node: str
    why: str
    text: str

    def sentence(self, name: str) -> str:
        return f"The resize of {name} is held up ({self.why}): {obstacle(self.why, self.node)}."


class Resized(Cause, frozen=True):
    reason = "ResizeCompleted"
    component = "kubelet"
    node: str
    summary: str

    @staticmethod
    def of(node: str, spec: Json) -> Resized:
        summary = {
            field: [{"name": each["name"], "resources": _in_order(each["resources"])} for each in spec[field]]
            for field in ("initContainers", "containers")
            if field in spec
        }
        return Resized(node, msgspec.json.encode(summary).decode())

    def message(self, key: str) -> str:
        return f"Pod resize completed: {self.summary}"

    def sentence(self, name: str) -> str:
        return f"{name} was resized in place on {self.node}."


def _in_order(resources: Json) -> Json:
    return {
        side: dict(sorted(resources[side].items())) for side in ("limits", "requests") if side in resources
    }
