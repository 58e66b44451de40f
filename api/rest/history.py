"""Listing a sandbox's past, going back to it, and comparing two branches."""

from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from api import shapes
from api.rest.access import SandboxView
from api.rest.retries import idempotent
from api.rest.schema import described
from api.rest.wire import read_nested, read_query
from sandbox.advice.types import Answer
from sandbox.formats.errors import InputError, within
from sandbox.formats.fields import Form, read_form
from sandbox.history import branches, moments, past, rewinding
from sandbox.history.moments import Moment
from sandbox.models import Sandbox, Step
from sandbox.store import line, tokens


class HistoryQuery(Form, kw_only=True):
    limit: shapes.Limit = 100
    before: shapes.Count | None = None


class History(shapes.Answer):
    """`undo` is the label of what an undo would take back. `earliest` is the first time to go back to."""

    results: list[Moment]
    next: str | None
    undo: str | None
    earliest: int


class StepTaken(shapes.Answer):
    """The step's label in the history, and the revision and time at which it left the sandbox."""

    revision: int
    now: int
    label: str

    @staticmethod
    def of(step: Step) -> StepTaken:
        return StepTaken(step.last, step.sandbox.clock, step.label)


class Side(shapes.When, kw_only=True):
    """A moment of this sandbox, or with `id` and `token` of another. By default, the present."""

    id: shapes.Line = ""
    token: shapes.Line = ""
    name: shapes.Line = ""


class Comparison(Form, kw_only=True):
    left: Side | None = None
    right: Side


class Moments(SandboxView):
    @described("getHistory", History, query=HistoryQuery)
    def get(self, request: Request, id: str) -> Response:
        """What was done to the sandbox and how long it ran in between, latest first."""
        query = read_query(request, HistoryQuery)
        found, last = moments.page(self.sandbox, query.limit, query.before)
        more = replace_query_param(request.build_absolute_uri(), "before", last) if last else None
        undoable = rewinding.last_undoable(self.sandbox)
        earliest = past.beginning(line.of(self.sandbox)).at
        return Response(History(found, more, undoable.label if undoable else None, earliest))


class Rewind(SandboxView):
    @described("rewind", StepTaken, body=shapes.When, example={"revision": 1})
    @idempotent
    def post(self, request: Request, id: str) -> Response:
        """Go back to a revision or to a simulated time. Playback pauses, and runs are cancelled."""
        when = read_form(request.data, shapes.When)
        if when.revision is None and when.now is None:
            raise InputError("give `revision` or `now`")
        return Response(StepTaken.of(rewinding.rewind(id, when.revision, when.now)))


class Undo(SandboxView):
    @described("undo", StepTaken)
    @idempotent
    def post(self, request: Request, id: str) -> Response:
        """Take back the latest action or fix, and all that followed from it. Again, and it goes further."""
        if request.data:
            raise InputError("undo takes no fields; to go back to a given moment, use rewind/")
        return Response(StepTaken.of(rewinding.undo(id)))


class Compare(SandboxView):
    permission_classes = ()  # both sides are only read

    @described("compare", Answer, body=Comparison, example={"left": {"revision": 1}, "right": {}})
    def post(self, request: Request, id: str) -> Response:
        """Two branches side by side: what runs, what is stuck, what was disrupted, how full the nodes are."""
        form = read_nested(request.data, Comparison, left=Side, right=Side)
        with within("left"):
            left = self._branch(form.left or Side())
        with within("right"):
            right = self._branch(form.right)
        if left.name == right.name:
            left, right = left._replace(name="Left"), right._replace(name="Right")
        return Response(branches.side_by_side(left, right))

    def _branch(self, side: Side) -> branches.Branch:
        sandbox = self._sandbox_of(side)
        point = past.locate(sandbox, side.revision, side.now)
        name = side.name or branches.name_for(
            sandbox, side.revision, side.now, own=sandbox.id == self.sandbox.id
        )
        return branches.Branch(name, sandbox, point)

    def _sandbox_of(self, side: Side) -> Sandbox:
        if side.id in ("", self.sandbox.id) and not side.token:
            return self.sandbox
        if token := tokens.find(side.id, side.token):
            return token.sandbox
        raise InputError(
            "there is no sandbox with this `id`, or the token is not one of its own", field="token"
        )
