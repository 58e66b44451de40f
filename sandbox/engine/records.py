"""The records that make up a cluster's state.

Records are immutable, so forks, the undo trail and the journal can share them. They are stored by
position: add a field at the end with a default, and never reorder or remove one.
Times are simulated milliseconds; memory is bytes and CPU is millicores.
"""

from typing import Any, Literal

import msgspec

from sandbox.engine.identity import uid_of

Json = dict[str, Any]
Labels = dict[str, str]
Phase = Literal["Pending", "Running", "Succeeded", "Failed"]
Curve = tuple[tuple[int, int], ...]
"""(time, amount) points: straight in between, flat before the first and after the last."""
Origin = Literal["", "exported", "inferred"]
"""Whether an object came with an import, or was implied by one."""
Applied = dict[str, str]
"""The JSON that each field manager last applied. A client-side `kubectl apply` is the manager ""."""

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE


class Record(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """Base of everything stored."""


class Owner(Record, frozen=True):
    """The controller of an object."""

    api_version: str
    kind: str
    name: str
    uid: str


class Resource(Record, frozen=True):
    """Any API object but a pod. `body` holds its top-level fields other than metadata and status."""

    key: str  # kind/namespace/name
    api_version: str
    kind: str  # with its group appended when it is a custom resource
    namespace: str  # empty when cluster-wide
    name: str
    uid: str
    created: int
    serial: int  # orders objects by creation
    body: Json
    status: Json
    labels: Labels
    annotations: Labels
    owner: Owner | None = None
    generation: int = 1
    version: int = 0
    deleted: int | None = None
    other_metadata: Json | None = None
    applied: Applied | None = None
    origin: Origin = ""

    @property
    def spec(self) -> Json:
        spec: Json = self.body.get("spec") or {}
        return spec


class Resizing(Record, frozen=True):
    """Where a resize stands. The pod's spec has what is desired; these are by container name."""

    allocated: dict[str, Json]  # what its kubelet has set aside
    actual: dict[str, Json]  # what its containers run with
    asked: int
    accepted: int = 0
    verdict: str = ""  # Deferred or Infeasible
    message: str = ""
    judged: int = 0  # the pod's generation at the verdict
    error: str = ""  # why what is allocated cannot be applied


class Template(Record, frozen=True):
    """All that pods made alike have in common. `id` is a digest of the rest."""

    id: int
    namespace: str
    labels: Labels
    annotations: Labels
    spec: Json  # admitted, and without nodeName
    owner: Owner | None = None
    other_metadata: Json | None = None
    resizing: Resizing | None = None  # here, because it changes what the pod is charged


class Shortage(Record, frozen=True):
    """How a resource that some node lacked was spread over the nodes."""

    resource: str
    wanted: int
    free: int
    most_free: int
    roomiest: str


class Refusal(Record, frozen=True):
    """One reason for which the scheduler turned nodes down."""

    plugin: str
    reason: str
    count: int
    nodes: tuple[str, ...] = ()  # named in clusters of up to 100 nodes


class Option(Record, frozen=True):
    """A node on which preemption would have made room, with what the scheduler compares such nodes by."""

    node: str
    victims: tuple[str, ...]  # most important first
    priorities: tuple[int, ...]
    workloads: tuple[str, ...]  # the victims'; empty for a bare pod
    over_budget: int
    started: int  # when the first victim did


class Decision(Record, frozen=True):
    """What the scheduler saw when it last tried a pod."""

    at: int
    node_count: int
    feasible: int = 0
    ranking: bytes = b""  # see scheduler/ranking.py
    refusals: tuple[Refusal, ...] = ()
    shortages: tuple[Shortage, ...] = ()
    blocker: str = ""  # a reason that rules out every node at once
    preemption: str = ""  # why preemption did not help, in Kubernetes' words
    victims: tuple[str, ...] = ()  # the pods it preempted
    options: tuple[Option, ...] = ()  # the least harmful ways to preempt, the chosen one first


class Waiting(Record, frozen=True):
    """The place in the scheduler's queue of a pod that has been tried or has had its gates lifted."""

    order: int
    attempts: int = 0
    parked: int = 0  # the kinds of change that would bring it back into the queue; 0 while it is there
    backoff_until: int = 0
    nominated: str = ""


class Badness(Record, frozen=True):
    """One line of the kernel's ranking, when a node ran out of memory."""

    pod: str
    container: str
    usage: int
    adjustment: int  # oom_score_adj
    score: int


class Exit(Record, frozen=True):
    code: int
    reason: str
    started: int
    at: int
    prompted: bool = False  # by a user's `finish` or `use`, so no sign of a loop
    usage: int = 0  # at an OOM kill
    limit: int = 0  # that it ran into; 0 if the node ran out
    ranking: tuple[Badness, ...] = ()  # if the node ran out: the highest scores, the victim's first


class Pull(Record, frozen=True):
    """An image that is not on the node, and how the latest attempt to pull it went."""

    reason: str = ""  # empty before the first
    at: int = 0
    backoff: int = 0


class Run(Record, frozen=True):
    """The life of one container. Before its turn has come it has neither `exit` nor `restart_at`."""

    started: int | None  # None while it is not running
    restarts: int = 0
    exit: Exit | None = None  # the latest
    earlier_exit: Exit | None = None
    restart_at: int | None = None
    backoff: int = 0  # the delay that the next restart will wait
    memory: Curve | None = None  # set by `use`, until the container restarts
    cpu: Curve | None = None
    storage: Curve | None = None
    pull: Pull | None = None
    crashing: bool = False  # started from one of the Settings' crashingImages
    old_image: str = ""  # what it still has, if its image was patched

    @property
    def crash_wait(self) -> int:
        """How long its restart is being put off, if it is in CrashLoopBackOff."""
        wait = self.restart_at - self.exit.at if self.exit and self.restart_at and not self.pull else 0
        return wait if wait > SECOND else 0


class Rank(Record, frozen=True):
    """One line of an eviction ranking."""

    pod: str
    usage: int
    request: int
    priority: int
    critical: bool = False
    measured: bool = True


class Ending(Record, frozen=True):
    """Why a pod was ended by something other than its own containers."""

    at: int
    reason: str = ""  # status.reason
    message: str = ""
    disruption: str = ""  # the DisruptionTarget condition's reason
    disruption_message: str = ""
    ranking: tuple[Rank, ...] = ()
    resource: str = ""  # what the node was short of


class Outside(Record, frozen=True):
    """What a program outside the sandbox, such as a second scheduler, wrote to a pod's status."""

    conditions: tuple[Json, ...] = ()
    nominated: str = ""

    def condition(self, name: str) -> Json:
        return next((each for each in self.conditions if each["type"] == name), {})


class Pod(Record, frozen=True):
    key: str  # namespace/name
    template: int
    entropy: int  # the UID is spelled from this
    created: int
    serial: int
    version: int = 0
    node: str = ""
    phase: Phase = "Pending"
    ready: bool = False
    due: int | None = None  # when its kubelet next has something to do for it
    bound: int | None = None
    decision: Decision | None = None
    started: int | None = None
    ready_changed: int | None = None
    runs: tuple[Run, ...] | None = None  # None: every container has run undisturbed since `started`
    waiting: Waiting | None = None
    deleted: int | None = None  # when it was told to stop
    grace: int = 0  # seconds
    ending: Ending | None = None
    generation: int = 1
    volumes: dict[str, Curve] | None = None  # what its emptyDirs hold
    applied: Applied | None = None  # not an annotation, which would stop equal pods from sharing a template
    outside: Outside | None = None
    real_uid: str = ""  # of an imported pod
    held_by: str = ""  # why its kubelet said that a container was waiting, when it was exported

    @property
    def uid(self) -> str:
        return self.real_uid or uid_of(self.entropy)

    @property
    def namespace(self) -> str:
        return self.key.partition("/")[0]

    @property
    def name(self) -> str:
        return self.key.partition("/")[2]

    @property
    def finished(self) -> bool:
        return self.phase == "Succeeded" or self.phase == "Failed"

    @property
    def active(self) -> bool:
        """Counted as a replica: neither finished nor told to stop."""
        return self.deleted is None and (self.phase == "Running" or self.phase == "Pending")


class Memo(Record, frozen=True, tag=True):
    """What a controller or kubelet remembers between its turns. Each defines its own subclass."""


class Counters(msgspec.Struct, array_like=True):
    """The few numbers that move on nearly every change, stored whole with each batch of changes."""

    random: int
    now: int = 0
    version: int = 0  # of the latest change to an object
    order: int = 0  # of the latest entry to a queue
    acted_at: int = 0  # when a user last did something
    news_at: int = 0  # when something last happened that was not a loop repeating itself
    busy_until: int = 0  # the end of what is under way without any record changing, such as a usage ramp
    next_node: int = 0  # where the scheduler resumes its search in a large cluster
    stirred: int = 0  # kinds of change that parked pods have not yet been told of
    turns: int = 0  # pieces of work done so far, which say exactly how far a run got
