"""What a browser has been shown of a sandbox, and so what it should be sent next."""

from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple

import msgspec
from django.db.models import Case, Exists, QuerySet, Subquery, When

from api.shapes import FEED_LENGTH, PictureChanges, Playback, StreamMessage
from sandbox import classroom, playback, runs
from sandbox.classroom import Classroom
from sandbox.engine.simulation import Simulation
from sandbox.history import rewinding
from sandbox.models import Lesson, Sandbox, Step, Student
from sandbox.picture import draw, with_rows_open
from sandbox.picture.types import FeedItem, Picture
from sandbox.store import journal, line
from sandbox.store.prepared import prepared
from sandbox.store.turns import reading

FLEET_BYTES_PER_SECOND = 90_000  # a page whose bars show another resource than memory has two streams


class View(NamedTuple):
    resource: str
    open_nodes: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False)
class Shown:
    """Browsers that were shown the same share one of these, and are in step for as long as they do."""

    revision: int
    picture: Picture | None = None
    classroom: Classroom | None = None


class Watcher(NamedTuple):
    """All that a browser's next message depends on, so that equal watchers can share one."""

    view: View
    can_edit: bool
    shown: Shown


class Update(NamedTuple):
    text: str
    shown: Shown
    rest_seconds: float  # that it should be followed by, to bound the traffic


class _State(NamedTuple):
    running: bool
    acted: int  # the revision at which the latest step began
    undo: str | None  # that step's label, if it can be undone
    rewound_at: int | None
    has_lesson: bool
    has_students: bool


@prepared
def _with_its_state(sandbox_id: str) -> QuerySet[Sandbox]:
    """In one statement, so that `running: false` never comes with a picture from before the run's end."""
    steps = Step.objects.filter(sandbox=sandbox_id).order_by("-first")
    return Sandbox.objects.filter(id=sandbox_id).annotate(
        running=Exists(runs.unended(sandbox_id)),
        acted=Subquery(steps.values("first")[:1]),
        undo=Subquery(steps.values_list(Case(When(undoable=True, then="label")))[:1]),
        rewound_at=Subquery(line.rewinds(sandbox_id).values("revision")[:1]),
        has_lesson=Exists(Lesson.objects.filter(sandbox=sandbox_id)),
        has_students=Exists(Student.objects.filter(sandbox=sandbox_id)),
    )


class Scene:
    """One sandbox, read once for all who watch it. For one thread at a time."""

    def __init__(self, sandbox_id: str) -> None:
        self._sandbox_id = sandbox_id
        self._revision = 0
        self._pictures: dict[View, Picture] = {}  # of that revision
        self._acted = 0
        self._undo: str | None = None

    def updates_for(self, watchers: set[Watcher]) -> dict[Watcher, Update]:
        with reading(self._sandbox_id, _with_its_state) as (sandbox, sim):
            is_new = sandbox.revision != self._revision
            self._draw(sim, {watcher.view for watcher in watchers}, {} if is_new else self._pictures)
        state = _State(*attrgetter(*_State._fields)(sandbox))
        if state.acted != self._acted:
            self._undo = _label_to_undo(sandbox) if state.undo is None else state.undo
        self._revision, self._acted = sandbox.revision, state.acted
        playback.note_seen(sandbox)
        room = classroom.EMPTY
        if state.has_lesson or state.has_students:
            room = classroom.look(sandbox.id, with_seats=any(watcher.can_edit for watcher in watchers))
        news = {
            since: _news(sandbox, state.rewound_at or 0, since)
            for since in {each.shown.revision for each in watchers}
        }
        sights = {
            (view, can_edit): Shown(sandbox.revision, self._pictures[view], room.seen_by(editor=can_edit))
            for view, can_edit, _ in watchers
        }

        def update_for(view: View, can_edit: bool, before: Shown) -> Update:
            picture, after, (rewound, feed) = (
                self._pictures[view],
                sights[view, can_edit],
                news[before.revision],
            )
            message = StreamMessage(
                revision=sandbox.revision,
                playback=Playback.of(sandbox),
                running=state.running,
                rewound=rewound,
                acted=self._acted,
                undo=self._undo,
                feed=feed,
                **_changes(before.picture, picture),
            )
            if after.classroom and after.classroom != before.classroom:
                message.classroom = after.classroom
            encoded = msgspec.json.encode(message)
            paced = picture.fleet and before.picture and (sandbox.playing or state.running)
            return Update(encoded.decode(), after, len(encoded) / FLEET_BYTES_PER_SECOND if paced else 0)

        return {watcher: update_for(*watcher) for watcher in watchers}

    def _draw(self, sim: Simulation, views: set[View], drawn: dict[View, Picture]) -> None:
        overviews = {View(view.resource) for view in views}
        pictures = {view: drawn.get(view) or draw(sim, (), view.resource) for view in overviews}
        self._pictures = pictures | {
            view: drawn.get(view) or with_rows_open(sim, pictures[View(view.resource)], view.open_nodes)
            for view in views - overviews
        }


def _label_to_undo(sandbox: Sandbox) -> str | None:
    step = rewinding.last_undoable(sandbox)
    return step.label if step else None


def _news(sandbox: Sandbox, rewound_at: int, since: int) -> tuple[bool, list[FeedItem]]:
    """Whether it was rewound after that revision, and the events to add or to start over with."""
    if since >= sandbox.revision:
        return False, []
    if since < rewound_at:
        return since > 0, journal.latest_feed(line.of(sandbox), FEED_LENGTH)
    unbroken = line.Line(sandbox.id, [range(since + 1, sandbox.revision + 1)])
    return False, journal.latest_feed(unbroken, FEED_LENGTH)


def _changes(old: Picture | None, new: Picture) -> dict[str, Any]:
    """The fields of a message that turn one picture into the other."""
    fields = {
        name: getattr(new, name)
        for name in PictureChanges.__struct_fields__
        if old is None or getattr(new, name) != getattr(old, name)
    }
    rows, names = {row.name: row for row in old.nodes} if old else {}, [row.name for row in new.nodes]
    changes: dict[str, Any] = {"changed_nodes": [row for row in new.nodes if row != rows.get(row.name)]}
    if old is None or names != list(rows):
        changes["node_names"] = names
    if old and "gauges" in fields and "fleet" not in fields:
        pairs = enumerate(zip(old.gauges, fields.pop("gauges"), strict=True))
        changes["changed_gauges"] = [(place, gauge) for place, (was, gauge) in pairs if was != gauge]
    return changes | {"picture": PictureChanges(**fields)}
