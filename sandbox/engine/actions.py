"""What users can do to a cluster, and what they get back."""

from typing import Literal

import msgspec

from sandbox.engine.objects.masks import masked
from sandbox.engine.objects.secrets import without_secret_values
from sandbox.engine.records import Json

FieldValidation = Literal["Ignore", "Warn", "Strict"]
"""What becomes of a field that the schema does not have."""
Subresource = Literal["", "status", "resize"]


class Target(msgspec.Struct, frozen=True):
    """One object by name, or those that a label selector such as `app=web` matches."""

    kind: str = "Pod"
    namespace: str = "default"
    name: str | None = None
    selector: str | None = None
    names: tuple[str, ...] | None = None  # instead of either: those of these that exist


class Preconditions(msgspec.Struct, frozen=True, rename="camel"):
    """Act only if the object is still the one that was read."""

    uid: str | None = None
    resource_version: str | None = None


class _Action(msgspec.Struct, tag=str.lower, tag_field="verb"):
    pass


class Apply(_Action):
    objects: list[Json]
    like_kubectl: bool = False
    """Refuse unknown fields, and remove those that the last apply set and this one omits."""
    manager: str = ""  # makes it a server-side apply, which counts only that manager's last
    replacing: bool = False  # as a release does: an imported object also loses the fields that this omits

    def __post_init__(self) -> None:
        # Here, so that no way in can journal a Secret's values.
        self.objects = [without_secret_values(item) for item in self.objects]


class Import(_Action):
    objects: list[Json]

    def __post_init__(self) -> None:
        self.objects = [masked(item) for item in self.objects]


class Renumber(_Action):
    """Go on from this resourceVersion, as a sandbox does after a rewind."""

    version: int


class Create(_Action):
    item: Json
    validation: FieldValidation = "Warn"

    def __post_init__(self) -> None:
        self.item = without_secret_values(self.item)


class Replace(_Action):
    target: Target
    item: Json
    subresource: Subresource = ""
    validation: FieldValidation = "Warn"

    def __post_init__(self) -> None:
        self.item = without_secret_values(self.item, kind=self.target.kind)


class Delete(_Action):
    target: Target
    force: bool = False  # remove a pod without waiting for its kubelet
    grace: int | None = None  # seconds, instead of the pod's own
    orphan: bool = False  # leave what it owns
    preconditions: Preconditions = Preconditions()


class Patch(_Action):
    target: Target
    patch: Json
    subresource: Subresource = ""
    validation: FieldValidation = "Warn"
    strategic: bool = True  # or else a JSON merge patch, in which a list replaces the one before

    def __post_init__(self) -> None:
        self.patch = without_secret_values(self.patch, kind=self.target.kind)


class Resize(_Action):
    target: Target
    patch: Json


class Evict(_Action):
    target: Target
    grace: int | None = None
    preconditions: Preconditions = Preconditions()


class Bind(_Action):
    target: Target
    node: str
    preconditions: Preconditions = Preconditions()


class Finish(_Action):
    target: Target
    exit_code: int = 0


class Use(_Action):
    target: Target
    memory: int | None = None  # bytes
    cpu: int | None = None  # millicores
    over: int = 0  # milliseconds
    container: str | None = None
    storage: int | None = None  # bytes of ephemeral storage
    volume: str | None = None  # an emptyDir, instead of a container


class Drain(_Action):
    target: Target
    force: bool = False  # evict bare pods too
    delete_emptydir_data: bool = False


class Fail(_Action):
    target: Target


class Recover(_Action):
    target: Target


Aimed = Replace | Delete | Patch | Resize | Evict | Bind | Finish | Use | Drain | Fail | Recover
Request = Apply | Renumber | Create | Replace | Delete | Patch | Evict | Bind
Action = Apply | Import | Renumber | Create | Aimed


class Result(msgspec.Struct, frozen=True, omit_defaults=True):
    """The API server's answer for one object."""

    code: int
    message: str  # `pod/web created`, or the refusal
    kind: str = ""
    namespace: str = ""
    name: str = ""
    warnings: tuple[str, ...] = ()  # what was dropped, or is kept but not simulated
    reason: str = ""  # of a refusal, where its code does not imply it
    details: Json | None = None  # of a refusal, as in a Status


class Until(msgspec.Struct, frozen=True, tag="time"):
    """Run until the clock shows this many milliseconds."""

    time: int


class Turns(msgspec.Struct, frozen=True, tag="turns"):
    """Run until the clock shows `time`, but stop working when the count of turns reaches `total`."""

    time: int
    total: int


class Steps(msgspec.Struct, frozen=True, tag="steps"):
    """Run until this many decisions have been made, or none is left to make."""

    count: int


class Settled(msgspec.Struct, frozen=True, tag="settled"):
    """Run until nothing new would happen in the next hour."""


Goal = Until | Turns | Steps | Settled


class Progress(msgspec.Struct, frozen=True):
    """Where a slice of a run left off."""

    remaining: Goal | None  # None once the goal is reached
    loops: tuple[str, ...] = ()  # what goes on repeating in a settled cluster, a sentence each
