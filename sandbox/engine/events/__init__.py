"""What happened, as data. Kubernetes' words and the plain sentence are both drawn from it when read."""

from typing import ClassVar, Literal

from sandbox.engine.records import Record

Fate = Literal["evicted", "oom-killed", "preempted"]


class Cause(Record, frozen=True, tag=True):
    """Subclasses are stored under their class name, with their fields by position."""

    reason: ClassVar[str]
    component: ClassVar[str] = ""
    warning: ClassVar[bool] = False
    routine: ClassVar[tuple[str, ...]] = ("Killing",)  # reasons among its reports that are no warning
    fate: ClassVar[Fate | None] = None
    loop: ClassVar[str] = ""  # what to say of its subject when this is found to repeat for ever

    def message(self, key: str) -> str:
        """Kubernetes' words for the object `namespace/name`; empty where it records no event."""
        return ""

    def sentence(self, name: str) -> str:
        raise NotImplementedError

    def reports(self, key: str) -> list[tuple[str, str]]:
        """The reason and message of each Kubernetes event that this stands for."""
        message = self.message(key)
        return [(self.reason, message)] if message else []


class Occurrence[C: Cause](Record, frozen=True):
    at: int
    kind: str
    key: str  # namespace/name
    cause: C

    @property
    def namespace(self) -> str:
        return self.key.partition("/")[0]

    @property
    def name(self) -> str:
        return self.key.partition("/")[2]


Event = Occurrence[Cause]
