"""A sandbox's lesson, and its students."""

from typing import Annotated

from msgspec import Meta
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from api import shapes
from api.rest.access import SandboxView
from api.rest.schema import described
from api.rest.wire import SmallJsonParser
from sandbox import classroom
from sandbox.advice.challenges import Judgement
from sandbox.classroom import Classroom, Place
from sandbox.engine.records import Json
from sandbox.formats.fields import Form, read_form
from sandbox.formats.limits import plain_copy
from sandbox.history.recording import Draft, draft_of
from sandbox.models import Lesson


class Taught(shapes.Answer):
    scenario: Json


class Attendance(Form, kw_only=True):
    """`student` is a random key that the caller makes up and keeps. `vote` is a choice, counted from 1."""

    student: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{16,64}$(?!\n)")]
    name: Annotated[str, Meta(pattern=shapes.ONE_LINE, max_length=40)] = ""
    vote: Annotated[int, Meta(ge=1, le=6)] | None = None


class OwnLesson(SandboxView):
    @described("getOwnLesson", Taught)
    def get(self, request: Request, id: str) -> Response:
        """The scenario that is being played in this sandbox."""
        if lesson := Lesson.objects.filter(sandbox=id).first():
            return Response(Taught(classroom.scenario_in(lesson)))
        raise NotFound("This sandbox has no lesson.")

    @described("setOwnLesson", Taught, body=shapes.Text)
    def put(self, request: Request, id: str) -> Response:
        """Give the sandbox a scenario, which the page then plays from its start."""
        lesson = classroom.set_lesson(self.sandbox, read_form(request.data, shapes.Text).text)
        return Response(Taught(classroom.scenario_in(lesson)))


class LessonPlace(SandboxView):
    parser_classes = (SmallJsonParser,)

    @described("setPlace", Place, body=Place)
    def put(self, request: Request, id: str) -> Response:
        """Note how far the lesson has been played, for everyone who follows."""
        place = read_form(plain_copy(request.data), Place)
        classroom.move_to(self.sandbox, place)
        return Response(place)


class LessonDraft(SandboxView):
    @described("draftLesson", Draft)
    def get(self, request: Request, id: str) -> Response:
        """The sandbox's history as steps, and goals that its present meets."""
        return Response(draft_of(self.sandbox))


class Challenge(SandboxView):
    @described("judgeChallenge", Judgement)
    def post(self, request: Request, id: str) -> Response:
        """Judge the lesson's challenge on a copy of the present."""
        return Response(classroom.judge_challenge(self.sandbox))


class Students(SandboxView):
    permission_classes = ()  # students only view the cluster

    @described("attend", Classroom, body=Attendance)
    def post(self, request: Request, id: str) -> Response:
        """Take a seat, give a name, or vote on the open prediction."""
        form = read_form(request.data, Attendance)
        classroom.attend(self.sandbox, form.student, form.name.strip(), form.vote)
        return Response(classroom.look(id, with_seats=self.token.can_edit))
