"""The API server's refusals."""

from collections.abc import Iterable

from sandbox.engine.events.wording import listed
from sandbox.engine.objects.kinds import Kind
from sandbox.engine.records import Json, Record


class Overdraft(Record, frozen=True):
    """One item of a quota that a request would take past its limit."""

    resource: str
    requested: str
    used: str
    hard: str


class Denial(Record, frozen=True):
    """A refusal, with the quota's arithmetic if a quota made it."""

    code: int
    message: str
    quota: str = ""
    overdrafts: tuple[Overdraft, ...] = ()
    unspecified: tuple[tuple[str, tuple[str, ...]], ...] = ()  # resource -> the containers that omit it

    def because(self) -> str:
        if self.overdrafts:
            sums = [
                f"{o.resource} at {o.used} of {o.hard}, with no room for {o.requested} more"
                for o in self.overdrafts
            ]
            return f"quota {self.quota} has {'; and '.join(sums)}"
        if self.unspecified:
            items = [resource for resource, _ in self.unspecified]
            containers = sorted({name for _, names in self.unspecified for name in names})
            who = (
                f"container {containers[0]} does not"
                if len(containers) == 1
                else f"{listed(containers)} do not"
            )
            return f"quota {self.quota} makes every container state {listed(items)}, and {who}"
        _, found, cause = self.message.replace(" is invalid: ", " is forbidden: ").partition(
            " is forbidden: "
        )
        return (cause if found else self.message).rstrip(".")


class ApiError(Exception):
    """`reason` and `details` are those of a Status, where its code does not imply them."""

    def __init__(
        self,
        code: int,
        message: str,
        denial: Denial | None = None,
        *,
        reason: str = "",
        details: Json | None = None,
    ) -> None:
        super().__init__(message)
        self.denial = denial or Denial(code, message)
        self.reason, self.details = reason, details


_CAUSES = {
    "Required value": "FieldValueRequired",
    "Forbidden": "FieldValueForbidden",
    "Duplicate value": "FieldValueDuplicate",
    "Not found": "FieldValueNotFound",
    "Unsupported value": "FieldValueNotSupported",
    "Too long": "FieldValueTooLong",
    "Too many": "FieldValueTooMany",
}


def aggregate(problems: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(problems))
    return distinct[0] if len(distinct) == 1 else f"[{', '.join(distinct)}]"


def details_of(qualified: str, name: str) -> Json:
    """For a resource such as `deployments.apps`, or a kind such as `Deployment.apps`."""
    kind, _, group = qualified.partition(".")
    return {field: text for field, text in (("name", name), ("group", group), ("kind", kind)) if text}


def not_found(kind: Kind, name: str) -> ApiError:
    return ApiError(404, f'{kind.resource} "{name}" not found', details=details_of(kind.resource, name))


def already_exists(kind: Kind, name: str) -> ApiError:
    message = f'{kind.resource} "{name}" already exists'
    return ApiError(409, message, reason="AlreadyExists", details=details_of(kind.resource, name))


def forbidden(kind: Kind, name: str, why: str) -> ApiError:
    message = f'{kind.resource} "{name}" is forbidden: {why}'
    return ApiError(403, message, details=details_of(kind.resource, name))


def invalid(kind: Kind | str, name: str, problems: list[str]) -> ApiError:
    """`kind` may be the qualified name of something that is never stored, such as `Scale.autoscaling`."""
    qualified = kind if isinstance(kind, str) else kind.qualified
    details = details_of(qualified, name) | {"causes": [_cause(problem) for problem in problems]}
    return ApiError(422, f'{qualified} "{name}" is invalid: {aggregate(problems)}', details=details)


def _cause(problem: str) -> Json:
    field, _, message = problem.partition(": ")
    reason = _CAUSES.get(message.partition(":")[0], "FieldValueInvalid")
    return {"reason": reason, "message": message, "field": field}


def conflict(resource: str, name: str, why: str) -> ApiError:
    message = f'Operation cannot be fulfilled on {resource} "{name}": {why}'
    return ApiError(409, message, details=details_of(resource, name))
