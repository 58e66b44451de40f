"""What one browser has been shown, and so what it should be sent next."""

import msgspec

from api.shapes import FEED_LENGTH, PictureChanges, Playback, StreamMessage
from sandbox import classroom, playback, runs
from sandbox.history import moments, rewinding
from sandbox.models import Sandbox
from sandbox.picture import draw
from sandbox.picture.types import Gauge, NodeRow, Picture
from sandbox.store import journal, line
from sandbox.store.turns import reading

FLEET_BYTES_PER_SECOND = 160_000


class Watcher:
    def __init__(self, sandbox_id: str, since: int, *, can_edit: bool) -> None:
        self.sandbox_id, self._can_edit = sandbox_id, can_edit
        self.resource = "memory"
        self._classroom: classroom.Classroom | None = None
        self.open_nodes: frozenset[str] = frozenset()
        self.rest_seconds = 0.0  # that the last message should be followed by, to bound the traffic
        self._revision = since
        self._acted = 0
        self._undo: str | None = None
        self._picture: Picture | None = None
        self._nodes: dict[str, NodeRow] | None = None

    def next_message(self) -> str:
        # Asked first, so that `running: false` never comes with a picture from before the run's end.
        running = runs.unended(self.sandbox_id).exists()
        with reading(self.sandbox_id) as (sandbox, sim):
            picture = draw(sim, self.open_nodes, self.resource)
        playback.note_seen(sandbox)
        fields = {
            name: getattr(picture, name)
            for name in PictureChanges.__struct_fields__
            if self._picture is None or getattr(picture, name) != getattr(self._picture, name)
        }
        changed_gauges: list[tuple[int, Gauge]] = []
        if self._picture and "gauges" in fields and "fleet" not in fields:
            pairs = enumerate(zip(self._picture.gauges, fields.pop("gauges"), strict=True))
            changed_gauges = [(place, new) for place, (old, new) in pairs if old != new]
        nodes, shown = {row.name: row for row in picture.nodes}, self._nodes or {}
        rewound = self._rewound_by(sandbox.revision)
        self._follow_steps(sandbox)
        message = StreamMessage(
            revision=sandbox.revision,
            running=running,
            rewound=rewound,
            acted=self._acted,
            undo=self._undo,
            picture=PictureChanges(**fields),
            changed_nodes=[row for row in picture.nodes if row != shown.get(row.name)],
            changed_gauges=changed_gauges or msgspec.UNSET,
            feed=journal.latest_feed(sandbox, FEED_LENGTH, after=0 if rewound else self._revision),
            playback=Playback.of(sandbox),
        )
        if (room := classroom.look(self.sandbox_id, with_seats=self._can_edit)) != self._classroom:
            message.classroom = self._classroom = room
        if self._nodes is None or list(nodes) != list(shown):
            message.node_names = list(nodes)
        encoded = msgspec.json.encode(message)
        paced = picture.fleet and self._picture and (sandbox.playing or running)
        self.rest_seconds = len(encoded) / FLEET_BYTES_PER_SECOND if paced else 0
        self._revision, self._picture, self._nodes = sandbox.revision, picture, nodes
        return encoded.decode()

    def _rewound_by(self, revision: int) -> bool:
        shown = self._revision
        return 0 < shown < revision and line.rewinds(self.sandbox_id, shown, revision).exists()

    def _follow_steps(self, sandbox: Sandbox) -> None:
        latest = moments.steps_of(sandbox).first()
        if latest and latest.first != self._acted:
            undoable = latest if latest.undoable else rewinding.last_undoable(sandbox)
            self._acted, self._undo = latest.first, undoable.label if undoable else None
