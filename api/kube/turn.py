"""A write's turn at the engine."""

from collections.abc import Iterator
from contextlib import contextmanager

from api.kube.call import Call
from api.kube.presenting import in_full
from sandbox import sandboxes
from sandbox.engine.actions import Action, Result
from sandbox.engine.apiserver.lookup import named
from sandbox.engine.errors import ApiError, not_found
from sandbox.engine.records import Json
from sandbox.engine.unmodelled import NO_PART
from sandbox.history.labels import label_of
from sandbox.slices import SLICE_SECONDS
from sandbox.store.collection import Stored
from sandbox.store.turns import Turn, changing, locked, reading

_CHATTER = ("Event", "Lease")  # like statuses, they are no steps for a user to undo


class Desk:
    """Reads and acts for one call, while no one else can write."""

    def __init__(self, call: Call, turn: Turn) -> None:
        self._call, self._turn = call, turn

    def find(self, name: str) -> Json | None:
        cluster, address = self._turn.sim.cluster, self._call.address
        record = named(cluster, address.kind, address.namespace, name)
        return in_full(Stored.in_cluster(cluster, record)) if record else None

    def get(self, name: str) -> Json:
        if found := self.find(name):
            return found
        raise not_found(self._call.address.kind, name)

    def act(self, action: Action) -> list[Result]:
        """Raises the first refusal."""
        results = sandboxes.perform(self._turn, action)
        if self._turn.step:
            self._turn.step.label = label_of(action, results)
        for result in results:
            if result.code >= 400:
                raise ApiError(result.code, result.message, reason=result.reason, details=result.details)
            subject = f"{result.kind.lower()}/{result.name}"
            self._call.request.warnings += [
                text if text.startswith("unknown field") else f"{subject}: {text}"
                for text in result.warnings
                if text != NO_PART  # it changes no answer, and kubectl should print what it always does
            ]
        return results


@contextmanager
def desk_for(call: Call, *, dry_run: bool) -> Iterator[Desk]:
    if dry_run:
        with reading(call.sandbox.id) as (_, sim), sim.rehearsal():
            yield Desk(call, Turn(sim))
        return
    refusal = None
    with locked(call.sandbox.id) as sandbox, changing(sandbox) as turn:
        if call.address.kind.name in _CHATTER or call.address.subresource == "status":
            sandboxes.reach_the_present(sandbox, turn)
        else:
            sandboxes.begin_in_the_present(sandbox, turn)
        try:
            yield Desk(call, turn)
        except ApiError as error:
            refusal = error  # it is stored too: the page shows it, and advice answers it
        if turn.step and not turn.action:
            turn.step = None
        sandboxes.react(sandbox, turn, SLICE_SECONDS)  # before the client can read again
    if refusal:
        raise refusal
