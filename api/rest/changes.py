"""The calls that make a sandbox or change one."""

import msgspec
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api import shapes
from api.rest.access import SandboxView
from api.rest.retries import check_key_is_secret, idempotent, once, takes_key
from api.rest.schema import described
from sandbox import classroom, playback, runs, sandboxes
from sandbox.formats.actions import VERBS, read_action
from sandbox.formats.fields import read_form
from sandbox.models import Run, Sandbox
from sandbox.store import tokens
from sandbox.waiting import wait_for

_ACTION = {
    "type": "object",
    "description": "A mapping with one key, as in a scenario's steps.",
    "properties": {verb: {} for verb in VERBS},
    "additionalProperties": False,
    "minProperties": 1,
    "maxProperties": 1,
}
_NODE = {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "node1"}}
_APPLY = {"apply": [{**_NODE, "status": {"capacity": {"cpu": "4", "memory": "16Gi"}}}]}


def _access_to(sandbox: Sandbox) -> Response:
    edit, view = (tokens.mint(sandbox, can_edit=can_edit) for can_edit in (True, False))
    return Response(shapes.Access(sandbox.id, edit, view), status=201)


class Sandboxes(APIView):
    @described("createSandbox", shapes.Access, body=shapes.NewSandbox, example={"seed": 0}, statuses=(201,))
    @idempotent
    def post(self, request: Request) -> Response:
        """Create an empty, paused cluster with the built-in namespaces and priority classes."""
        check_key_is_secret(request)
        new = read_form(request.data, shapes.NewSandbox)
        return _access_to(sandboxes.create(new.seed, new.title, new.lesson))


class Fork(SandboxView):
    permission_classes = ()  # the source is only read

    @described("fork", shapes.Access, body=shapes.Forking, statuses=(201,))
    @idempotent
    def post(self, request: Request, id: str) -> Response:
        """Make an independent, paused copy of the present, of a revision or of a simulated time."""
        check_key_is_secret(request)
        form = read_form(request.data, shapes.Forking)
        copy = sandboxes.fork(self.sandbox, form.revision, form.now)
        if form.revision is None and form.now is None:
            classroom.hand_out(self.sandbox, copy, form.student)
        return _access_to(copy)


class Actions(SandboxView):
    @described("act", shapes.Results, body=_ACTION, example=_APPLY)
    @idempotent
    def post(self, request: Request, id: str) -> Response:
        """Do one action. The status is 200 even when Kubernetes refuses: each result has its own code."""
        return Response(shapes.Results(sandboxes.act(id, read_action(request.data))))


class Runs(SandboxView):
    @described(
        "run",
        shapes.RunInfo,
        body=shapes.NewRun,
        example={"until": "settled", "wait": True},
        statuses=(200, 202),
    )
    @takes_key
    def post(self, request: Request, id: str) -> Response:
        """Let the cluster run. Answers 202 at once, or with `wait` 200 once it has ended and is stored."""

        def start() -> bytes:
            goal = msgspec.to_builtins(read_form(request.data, shapes.NewRun))
            wait = goal.pop("wait")
            return msgspec.json.encode((runs.start(self.sandbox, goal).id, wait))

        # Only the start is done once, so a repeat waits for the same run, and tells how it stands now.
        run_id, wait = msgspec.json.decode(once(request, start))
        run = Run.objects.get(id=run_id)
        if wait:
            run = wait_for(run)
        return Response(
            shapes.RunInfo.of(run),
            status=202 if run.state in Run.UNENDED else 200,
            headers={"Location": request.build_absolute_uri(f"../runs/{run.id}/")},
        )

    @described("cancelRuns", shapes.Playback)
    def delete(self, request: Request, id: str) -> Response:
        """Cancel every run that has not ended, whoever started it. What they have done so far is kept."""
        return Response(shapes.Playback.of(runs.stop(id)))


class OneRun(SandboxView):
    @described("getRun", shapes.RunInfo)
    def get(self, request: Request, id: str, run_id: int) -> Response:
        """Follow a run."""
        return Response(shapes.RunInfo.of(self._run(run_id)))

    @described("cancelRun", shapes.RunInfo)
    def delete(self, request: Request, id: str, run_id: int) -> Response:
        """Cancel a run. What it has done so far is kept."""
        return Response(shapes.RunInfo.of(runs.cancel(self._run(run_id))))

    def _run(self, run_id: int) -> Run:
        if run := Run.objects.filter(sandbox=self.sandbox, id=run_id).first():
            return run
        raise NotFound("This sandbox has no such run.")


class Playing(SandboxView):
    @described(
        "setPlayback", shapes.Playback, body=shapes.PlaybackChange, example={"playing": True, "speed": 60}
    )
    @idempotent
    def put(self, request: Request, id: str) -> Response:
        """Play or pause. With `seconds`, it pauses by itself that much simulated time later."""
        change = read_form(request.data, shapes.PlaybackChange)
        sandbox = playback.set_playback(
            id,
            playing=change.playing,
            speed=change.speed,
            seconds=change.seconds,
            pause_on_trouble=change.pause_on_trouble,
        )
        return Response(shapes.Playback.of(sandbox))
