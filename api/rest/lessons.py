"""The lessons, and the checking of scenario files. None of it touches a sandbox."""

from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api import shapes
from api.rest.schema import described
from sandbox.formats.fields import read_form
from sandbox.formats.scenarios import read_scenario
from sandbox.lessons import Lesson, lessons

_SCENARIO = {"type": "object", "description": "A scenario file, as JSON.", "additionalProperties": True}


def _lesson(slug: str) -> Lesson:
    if slug not in lessons():
        raise NotFound(f"There is no such lesson. The lessons are {', '.join(lessons())}.")
    return lessons()[slug]


class Lessons(APIView):
    @described("listLessons", shapes.Lessons)
    def get(self, request: Request) -> Response:
        """The lessons, in teaching order."""
        summaries = [
            shapes.LessonSummary(slug, lesson.scenario["title"], lesson.scenario["summary"])
            for slug, lesson in lessons().items()
        ]
        return Response(shapes.Lessons(summaries))


class LessonScenario(APIView):
    @described("getLesson", _SCENARIO)
    def get(self, request: Request, slug: str) -> Response:
        """A lesson's scenario, with its `expect` steps."""
        return Response(_lesson(slug).scenario)


class LessonText(APIView):
    @described("getLessonText", shapes.Text)
    def get(self, request: Request, slug: str) -> Response:
        """A lesson's file, as it was written."""
        return Response(shapes.Text(text=_lesson(slug).text))


class Scenarios(APIView):
    @described("readScenario", _SCENARIO, body=shapes.Text)
    def post(self, request: Request) -> Response:
        """Check a scenario file and return it as JSON. Nothing is stored."""
        return Response(read_scenario(read_form(request.data, shapes.Text).text))
