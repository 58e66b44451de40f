"""The vocabulary that the page, REST, the command line and scenario files share."""

from typing import Annotated, Any

import msgspec

from sandbox.engine import actions
from sandbox.engine.actions import Action, Goal, Settled, Steps, Target, Turns, Until
from sandbox.engine.objects.durations import LONGEST, parse_duration
from sandbox.engine.objects.quantity import Quantity
from sandbox.engine.objects.selectors import Selector
from sandbox.engine.records import SECOND, Counters, Json
from sandbox.formats.documents import read_documents
from sandbox.formats.errors import InputError, within
from sandbox.formats.fields import Form, Name, Targeted, converted, parsed, read_form
from sandbox.formats.limits import MAX_SECONDS, AliasAllowance, plain_copy
from sandbox.formats.manifests import objects_in, objects_of
from sandbox.formats.sources import read_source

_MOST_USAGE = {"memory": "1Pi", "cpu": "1M", "ephemeralStorage": "1Pi"}


class _Aimed(Targeted, kw_only=True):
    def target(self) -> Target:
        # A forgotten name must not mean every object.
        if not self.name and not self.selector:
            raise InputError("give `name` or `selector`")
        return super().target()

    def action(self) -> Action:
        raise NotImplementedError


class _Delete(_Aimed, kw_only=True):
    force: bool = False

    def action(self) -> Action:
        return actions.Delete(self.target(), self.force)


class _Patch(_Aimed, kw_only=True):
    patch: Json

    def action(self) -> Action:
        return actions.Patch(self.target(), self.patch)


class _Resize(_Patch, kw_only=True):
    def action(self) -> Action:
        return actions.Resize(self.target(), self.patch)


class _Evict(_Aimed, kw_only=True):
    def action(self) -> Action:
        return actions.Evict(self.target())


class _Bind(_Aimed, kw_only=True):
    node: Name

    def action(self) -> Action:
        return actions.Bind(self.target(), self.node)


class _Finish(_Aimed, kw_only=True):
    exit_code: Annotated[int, msgspec.Meta(ge=0, le=255)] = 0

    def action(self) -> Action:
        return actions.Finish(self.target(), self.exit_code)


class _Use(_Aimed, kw_only=True):
    memory: str | int | float | None = None
    cpu: str | int | float | None = None
    ephemeral_storage: str | int | float | None = None
    over: str = "0s"
    container: Name | None = None
    volume: Name | None = None

    def action(self) -> Action:
        storage = self.ephemeral_storage
        if self.memory is None and self.cpu is None and storage is None:
            raise InputError("give `memory`, `cpu` or `ephemeralStorage`")
        over = parsed("over", parse_duration, self.over)
        if not 0 <= over <= MAX_SECONDS * SECOND:
            raise InputError("must be between 0s and a year", field="over")
        return actions.Use(
            self.target(),
            memory=None if self.memory is None else _usage("memory", self.memory).value,
            cpu=None if self.cpu is None else _usage("cpu", self.cpu).milli,
            over=over,
            container=self.container,
            storage=None if storage is None else _usage("ephemeralStorage", storage).value,
            volume=self.volume,
        )


def _usage(field: str, written: str | float) -> Quantity:
    amount = parsed(field, Quantity.parse, str(written))
    if not 0 <= amount.milli <= Quantity.parse(_MOST_USAGE[field]).milli:
        raise InputError(f"must be between 0 and {_MOST_USAGE[field]}", field=field)
    return amount


class _OnNodes(_Aimed, kw_only=True):
    kind: Name = "Node"


class _Drain(_OnNodes, kw_only=True):
    force: bool = False
    delete_emptydir_data: bool = False

    def action(self) -> Action:
        return actions.Drain(self.target(), self.force, self.delete_emptydir_data)


class _Fail(_OnNodes, kw_only=True):
    def action(self) -> Action:
        return actions.Fail(self.target())


class _Recover(_OnNodes, kw_only=True):
    def action(self) -> Action:
        return actions.Recover(self.target())


FORMS: dict[str, type[_Aimed]] = {
    "delete": _Delete,
    "patch": _Patch,
    "resize": _Resize,
    "evict": _Evict,
    "bind": _Bind,
    "finish": _Finish,
    "use": _Use,
    "drain": _Drain,
    "fail": _Fail,
    "recover": _Recover,
}
VERBS = ("apply", "import", *FORMS, "request")


class RunRequest(Form, kw_only=True):
    """How long to let the cluster run: exactly one of `seconds`, `steps` and `until`."""

    seconds: Annotated[float, msgspec.Meta(ge=0, le=MAX_SECONDS)] | None = None
    steps: Annotated[int, msgspec.Meta(ge=1, le=10**9)] | None = None
    until: str | None = None
    turns: Annotated[int, msgspec.Meta(ge=0, le=2**53)] | None = None  # where in those seconds work stops

    def goal(self, now: Counters) -> Goal:
        if self.seconds is not None:
            time = now.now + round(self.seconds * SECOND)
            if time > LONGEST:
                raise InputError("a sandbox's clock stops at 100 years", field="seconds")
            return Until(time) if self.turns is None else Turns(time, now.turns + self.turns)
        return Settled() if self.steps is None else Steps(self.steps)


def read_run(value: Any) -> RunRequest:
    """Read what follows `run:`, such as `{"seconds": 60}`."""
    request = read_form(value, RunRequest)
    if request.turns is not None and request.seconds is None:
        raise InputError("this goes with `seconds`", field="turns")
    if sum(field is not None for field in (request.seconds, request.steps, request.until)) != 1:
        raise InputError("give exactly one of `seconds`, `steps` and `until: settled`")
    if request.until not in (None, "settled"):
        raise InputError("the only value is `settled`", field="until")
    return request


def read_action(value: Any, allowance: AliasAllowance | None = None) -> Action:
    """Read a mapping with one key, such as `{"delete": {"name": "web"}}`."""
    verb, argument = verb_and_argument(plain_copy(value), VERBS)
    if verb == "apply" and isinstance(argument, str):
        # Errors name a line of the text, which says more than the field would.
        return _apply(objects_of(read_documents(argument, allowance)), like_kubectl=True)
    if verb == "import" and isinstance(argument, str):
        return actions.Import(read_source("", argument, allowance).objects())
    with within(verb):
        if verb == "request":
            return _request(argument)
        if verb in FORMS:
            return read_form(argument, FORMS[verb]).action()
        if not isinstance(argument, list):
            raise InputError("expected a list of objects, or YAML or JSON text")
        objects: list[Json] = []
        for index, item in enumerate(argument):
            with within(index):
                objects += objects_in(item)
        return _apply(objects, like_kubectl=False) if verb == "apply" else actions.Import(objects)


def verb_and_argument(value: Any, verbs: tuple[str, ...]) -> tuple[str, Any]:
    choices = ", ".join(verbs)
    if not isinstance(value, dict) or len(value) != 1:
        raise InputError(f"expected a mapping with exactly one of these keys: {choices}")
    ((verb, argument),) = value.items()
    if verb not in verbs:
        raise InputError(f"unknown action; the choices are {choices}", field=verb)
    return verb, argument


def _apply(objects: list[Json], like_kubectl: bool) -> Action:
    if not objects:
        raise InputError("there are no objects to apply")
    return actions.Apply(objects, like_kubectl)


def _request(value: Any) -> Action:
    """What a client of the Kubernetes API asked for, with options that no other action has."""
    action: Action = converted(value, actions.Request)
    if isinstance(action, actions.Aimed):
        parsed("target", Selector.parse, action.target.selector or "")
    return action
