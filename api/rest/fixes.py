"""Previewing a fix, and applying it."""

from typing import Annotated

from msgspec import Meta
from rest_framework.request import Request
from rest_framework.response import Response

from api import shapes
from api.rest.access import SandboxView
from api.rest.history import StepTaken
from api.rest.retries import idempotent
from api.rest.schema import described
from sandbox import fixes
from sandbox.advice.types import Answer
from sandbox.engine.actions import Result
from sandbox.engine.records import Json
from sandbox.formats.fields import Form, read_form
from sandbox.picture import draw
from sandbox.picture.types import Picture

MOST_ACTIONS = 5000

Actions = Annotated[list[Json], Meta(min_length=1, max_length=MOST_ACTIONS)]
_EXAMPLE = {"actions": [{"patch": {"kind": "Deployment", "name": "web", "patch": {"spec": {"replicas": 2}}}}]}


class PreviewRequest(Form, kw_only=True):
    """`open` names the nodes whose pods are wanted, in a cluster too large to list them all."""

    actions: Actions
    open: tuple[str, ...] = ()
    resource: shapes.Line = "memory"


class Preview(shapes.Answer):
    """The cluster after the actions, and how that differs from `revision` left to settle by itself."""

    revision: int
    picture: Picture
    comparison: Answer
    refusals: tuple[Result, ...]


class FixRequest(Form, kw_only=True):
    """With `revision`, that of the advice, it is refused if anyone has acted on the sandbox since."""

    actions: Actions
    title: shapes.Line = ""
    revision: shapes.Count | None = None


class Fixed(StepTaken):
    results: list[Result]


class Previewing(SandboxView):
    permission_classes = ()  # it works on a fork

    @described("preview", Preview, body=PreviewRequest, example=_EXAMPLE)
    def post(self, request: Request, id: str) -> Response:
        """What the actions would lead to, run until settled after each. Nothing is stored."""
        form = read_form(request.data, PreviewRequest)
        seen = fixes.preview(id, form.actions)
        picture = draw(seen.future, set(form.open), form.resource)
        return Response(Preview(seen.revision, picture, seen.comparison, seen.refusals))


class Fixing(SandboxView):
    @described("fix", Fixed, body=FixRequest, example=_EXAMPLE)
    @idempotent
    def post(self, request: Request, id: str) -> Response:
        """Do the actions as one step of history, run until settled after each. If one is refused, none is."""
        form = read_form(request.data, FixRequest)
        step, results = fixes.apply(id, form.actions, form.title, form.revision)
        return Response(Fixed(step.last, step.sandbox.clock, step.label, results))
