"""What REST and the stream take and give, beside the picture. Times are simulated milliseconds."""

import time
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from sandbox.classroom import Classroom
from sandbox.engine.actions import Result
from sandbox.engine.records import Json
from sandbox.formats.actions import RunRequest
from sandbox.formats.fields import Form
from sandbox.formats.limits import MAX_SECONDS
from sandbox.models import Run, Sandbox
from sandbox.picture.types import FeedItem, Gauge, NodeRow, Picture
from sandbox.store import anchor

MOST_PER_PAGE = 1000
FEED_LENGTH = 200

ONE_LINE = r"^[^\x00-\x1f\x7f-\x9f]*$(?!\n)"
Line = Annotated[str, Meta(max_length=1000, pattern=ONE_LINE)]
"""Text without control characters, which is safe in a query and on a terminal."""
Count = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Limit = Annotated[int, Meta(ge=1, le=MOST_PER_PAGE)]
WorkState = Literal["queued", "running", "finished", "failed", "cancelled"]


class Answer(msgspec.Struct, rename="camel"):
    pass


class Failure(Answer, omit_defaults=True):
    """Why a request was refused. `line` and `column` count from 1."""

    detail: str
    line: int | None = None
    column: int | None = None
    field: str | None = None


class NewSandbox(Form, kw_only=True):
    seed: Annotated[int, Meta(ge=0, le=2**53 - 1)] = 0  # as in a scenario
    title: Line = ""
    lesson: Line = ""


class When(Form, kw_only=True):
    """A revision, or a simulated time on the surviving line of history."""

    revision: Count | None = None
    now: Count | None = None


class Explaining(Form, kw_only=True):
    optional: Annotated[bool, Meta(description="If there is no such pod, answer 204 and not 404.")] = False


class Forking(When, kw_only=True):
    student: Annotated[Line, Meta(description="A seated student's key, whose copy this is.")] = ""


class Access(Answer):
    """Keep these tokens: the server stores only their digests."""

    id: str
    token: str
    view_token: str


class PlaybackChange(Form, kw_only=True):
    playing: bool
    speed: Annotated[float, Meta(ge=0.01, le=100_000)] | None = None
    seconds: Annotated[float, Meta(ge=0, le=MAX_SECONDS)] | None = None
    pause_on_trouble: bool | None = None


class Playback(Answer):
    """`now` is the time at the moment of the answer. `halted` says why playback stopped by itself."""

    playing: bool
    speed: float
    now: int
    until: int | None
    halted: str
    pause_on_trouble: bool

    @classmethod
    def of(cls, sandbox: Sandbox) -> Playback:
        now = anchor.present(sandbox, time.time())
        return cls(
            sandbox.playing, sandbox.speed, now, sandbox.until, sandbox.halted, sandbox.pauses_on_trouble
        )


class SandboxInfo(Answer):
    id: str
    title: str
    lesson: str
    seed: int
    revision: int
    now: int
    can_edit: bool
    playback: Playback
    room: Annotated[str, Meta(description="The address for other computers, if the server has one.")]
    kinds_with_pods: Annotated[tuple[str, ...], Meta(description="Those that have a story.")]


class Results(Answer):
    results: list[Result]


class NewRun(RunRequest, kw_only=True):
    """Exactly one of `seconds`, `steps` and `until: settled`."""

    wait: bool = False


class RunInfo(Answer):
    """`loops` is what goes on repeating in a settled cluster, and `error` is why the run failed."""

    id: int
    state: WorkState
    now: int
    loops: list[str]
    error: str

    @classmethod
    def of(cls, run: Run) -> RunInfo:
        state: Any = str(run.state)
        return cls(run.id, state, run.clock, run.loops, run.error)


class ObjectQuery(Form, kw_only=True):
    kind: Line
    namespace: Line = ""
    name: Line = ""
    selector: Line = ""
    limit: Limit = MOST_PER_PAGE
    after: Line = ""


class ObjectPage(Answer):
    results: list[Json]
    next: str | None


class OneObject(Form, kw_only=True):
    kind: Line
    namespace: Line = "default"
    name: Line


class PictureQuery(When, kw_only=True):
    open: Annotated[str, Meta(description="Nodes whose pods are wanted, separated by commas.")] = ""
    resource: Annotated[Line, Meta(description="What the bars measure.")] = "memory"


class FeedQuery(Form, kw_only=True):
    namespace: Line = ""
    name: Line = ""
    limit: Limit = FEED_LENGTH


class Feed(Answer):
    results: list[FeedItem]


class Claim(Form, kw_only=True):
    """An `expect` step, and for `refused` the results of the latest action."""

    expect: Json
    results: tuple[Result, ...] = ()


class Text(Form, kw_only=True):
    text: str


class LessonSummary(Answer):
    slug: str
    title: str
    summary: str


class Lessons(Answer):
    results: list[LessonSummary]


class StreamRequest(Form, kw_only=True):
    """The first message on a stream carries `token`. Later ones carry `open` and `resource` alone."""

    token: Line = ""
    since: Count | None = None
    open: tuple[str, ...] = ()
    resource: Line = "memory"


PictureChanges: Any = msgspec.defstruct(
    "PictureChanges",
    [
        (field.name, field.type | msgspec.UnsetType, msgspec.UNSET)
        for field in msgspec.structs.fields(Picture)
        if field.name != "nodes"
    ],
    bases=(Answer,),
    module=__name__,
)


class StreamMessage(Answer):
    """What changed since the previous message. `nodeNames` is there when the list of nodes changed.

    After a rewind, `rewound` is true and `feed` replaces all earlier events. `acted` is the revision at
    which the latest step of history began, and `undo` is the label of what an undo would take back.
    While `fleet` stays the same, `changedGauges` stands in for `gauges`: each comes with its position.
    """

    revision: int
    playback: Playback
    running: bool
    rewound: bool
    acted: int
    undo: str | None
    picture: PictureChanges
    changed_nodes: list[NodeRow]
    feed: list[FeedItem]
    classroom: Classroom | msgspec.UnsetType = msgspec.UNSET
    node_names: list[str] | msgspec.UnsetType = msgspec.UNSET
    changed_gauges: list[tuple[int, Gauge]] | msgspec.UnsetType = msgspec.UNSET
