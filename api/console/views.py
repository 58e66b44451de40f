"""The console's two calls. Both are POSTs only because they have a body."""

from rest_framework.request import Request
from rest_framework.response import Response

from api.console.completion import complete
from api.console.execution import execute, looking
from api.console.shapes import Completions, ConsoleLine, ConsoleReply
from api.rest.access import SandboxView
from api.rest.retries import idempotent, takes_key
from api.rest.schema import described
from sandbox.formats.fields import read_form


class Console(SandboxView):
    permission_classes = ()  # it depends on the line

    @described("console", ConsoleReply, body=ConsoleLine, example={"line": "get pods -o wide"})
    @takes_key
    def post(self, request: Request, id: str) -> Response:
        """Carry out a line of kubectl. The status is 200 even when it fails. A view token can only read."""
        # A viewer's line changes nothing, so its answer is not stored against a repeat.
        return self._answer_once(request) if self.token.can_edit else self._answer(request)

    @idempotent
    def _answer_once(self, request: Request) -> Response:
        return self._answer(request)

    def _answer(self, request: Request) -> Response:
        return Response(execute(self.token, read_form(request.data, ConsoleLine)))


class ConsoleCompletions(SandboxView):
    permission_classes = ()

    @described("completeConsoleLine", Completions, body=ConsoleLine, example={"line": "get no"})
    def post(self, request: Request, id: str) -> Response:
        """What the last word of a line could become."""
        typed = read_form(request.data, ConsoleLine)
        with looking(self.sandbox, typed.namespace) as session:
            return Response(Completions(complete(session, typed.line)))
