"""A lesson in a sandbox: where its teacher has got to, and the students who follow, vote and solve."""

from typing import Annotated, Any, Literal

import msgspec
from django.db.models import Count, QuerySet
from msgspec import Meta

from sandbox.advice.challenges import Judgement, judge
from sandbox.engine.actions import Action, Result
from sandbox.engine.records import Json
from sandbox.formats.documents import read_documents
from sandbox.formats.errors import InputError
from sandbox.formats.fields import Form
from sandbox.formats.limits import AliasAllowance
from sandbox.formats.scenarios import Step, read_challenge, scenario_of
from sandbox.formats.writing import step_for
from sandbox.history import past
from sandbox.models import Lesson, Sandbox, Student
from sandbox.slices import deadline
from sandbox.store import hints
from sandbox.store.prepared import prepared
from sandbox.store.turns import Conflict

MOST_STUDENTS = 1000
Position = Annotated[int, Meta(ge=0, le=10**6)]


class Check(Form, kw_only=True):
    holds: bool
    wanted: str
    seen: str


class Place(Form, kw_only=True):
    """How far a lesson has been played. The challenge counts as one more chapter."""

    chapter: Position = 0
    step: Position = 0  # the next to perform
    phase: Literal["ready", "playing", "done"] = "playing"
    run_until: int | None = None  # when the timed run under way ends
    results: tuple[Result, ...] = ()  # refusals of the latest action, for `expect: {refused}`
    refusals: tuple[Result, ...] = ()  # of this chapter
    checks: tuple[Check, ...] = ()  # of this chapter


class Seat(msgspec.Struct):
    name: str
    forked: bool
    solved: bool


class Classroom(msgspec.Struct):
    """`tally` counts the votes for each choice of this chapter's prediction. Only editors get `seats`."""

    place: Place | None
    students: int
    tally: dict[int, int]
    seats: list[Seat]

    def seen_by(self, *, editor: bool) -> Classroom:
        return self if editor else msgspec.structs.replace(self, seats=[])


EMPTY = Classroom(None, 0, {}, [])


def set_lesson(sandbox: Sandbox, text: str) -> Lesson:
    """Its steps are stored as their actions would be, which is without what is secret."""
    documents = read_documents(text)
    scenario, written = scenario_of(documents), dict(documents[0].value)
    written["steps"] = _harmless(written["steps"], scenario.steps)
    if challenge := scenario.challenge:
        parts = [field for field in ("steps", "trial", "solution") if field in written["challenge"]]
        written["challenge"] |= {f: _harmless(written["challenge"][f], getattr(challenge, f)) for f in parts}
    # The first chapter sets the scene at once, unless it has a question to ask.
    place = Place(phase="ready" if scenario.chapters and scenario.chapters[0].predict else "playing")
    lesson = Lesson(sandbox=sandbox, scenario=msgspec.json.encode(written), place=msgspec.to_builtins(place))
    lesson.save()
    hints.announce(sandbox)
    return lesson


def _harmless(written: list[Any], steps: tuple[Step, ...]) -> list[Json]:
    return [
        step_for(step) if isinstance(step, Action) else own for own, step in zip(written, steps, strict=True)
    ]


def scenario_in(lesson: Lesson) -> Json:
    return msgspec.json.decode(lesson.scenario, type=Json)


def move_to(sandbox: Sandbox, place: Place) -> None:
    if not Lesson.objects.filter(sandbox=sandbox).update(place=msgspec.to_builtins(place)):
        raise Conflict("This sandbox has no lesson.")
    hints.announce(sandbox)


@prepared
def _place(sandbox_id: str) -> QuerySet[Any, Any]:
    return Lesson.objects.filter(sandbox=sandbox_id).values_list("place")


@prepared
def _seats(sandbox_id: str) -> QuerySet[Any, Any]:
    return Student.objects.filter(sandbox=sandbox_id).order_by("id").values_list("name", "copy", "solved")


@prepared
def _votes(sandbox_id: str) -> QuerySet[Any, Any]:
    return Student.objects.filter(sandbox=sandbox_id).values_list("voted_in", "vote").annotate(Count("id"))


def place_in(sandbox_id: str) -> Place | None:
    return next((msgspec.convert(stored, Place) for (stored,) in _place(sandbox_id)), None)


def look(sandbox_id: str, *, with_seats: bool) -> Classroom:
    place, votes = place_in(sandbox_id), _votes(sandbox_id)
    tally = {vote: count for chapter, vote, count in votes if place and vote and chapter == place.chapter}
    rows = _seats(sandbox_id) if votes and with_seats else []
    seats = [
        Seat(name or f"Student {n}", bool(copy), solved) for n, (name, copy, solved) in enumerate(rows, 1)
    ]
    return Classroom(place, sum(count for *_, count in votes), tally, seats)


def attend(sandbox: Sandbox, key: str, name: str, vote: int | None) -> None:
    """`key` is made by the student's browser, and is all that a student has in place of an account."""
    changes: Json = {"name": name}
    if vote is not None:
        place = place_in(sandbox.id)
        if not place or place.phase != "ready":
            raise Conflict("The vote is closed.")
        changes |= {"vote": vote, "voted_in": place.chapter}
    present = Student.objects.filter(sandbox=sandbox)
    if not present.filter(key=key).update(**changes):
        if present.count() >= MOST_STUDENTS:
            raise Conflict(f"A sandbox seats at most {MOST_STUDENTS:,} students. You can still watch.")
        Student.objects.bulk_create([Student(sandbox=sandbox, key=key, **changes)], ignore_conflicts=True)
    hints.announce(sandbox)


def hand_out(source: Sandbox, copy: Sandbox, key: str) -> None:
    """Give a fork of the present its source's lesson, and note whose it is."""
    if lesson := Lesson.objects.filter(sandbox=source).first():
        Lesson.objects.create(sandbox=copy, scenario=lesson.scenario, place=lesson.place)
    if key and Student.objects.filter(sandbox=source, key=key).update(copy=copy):
        hints.announce(source)


def judge_challenge(sandbox: Sandbox) -> Judgement:
    """If it is solved, the teacher whose lesson this is a copy of is told."""
    lesson = Lesson.objects.filter(sandbox=sandbox).first()
    scenario = scenario_in(lesson) if lesson else {}
    if not lesson or not scenario.get("challenge"):
        raise InputError("this sandbox has no challenge")
    challenge = read_challenge(scenario["challenge"], AliasAllowance())
    judgement = judge(past.present(sandbox.id)[1], challenge, deadline("remove some of its workloads"))
    # Early in a lesson, the cluster may well be as the challenge wants it.
    has_begun = lesson.place["step"] >= len(scenario["steps"]) + len(challenge.steps)
    if judgement.solved and has_begun:
        for student in Student.objects.filter(copy=sandbox, solved=False).select_related("sandbox"):
            Student.objects.filter(id=student.id).update(solved=True)
            hints.announce(student.sandbox)
    return judgement
