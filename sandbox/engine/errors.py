"""The API server's refusals."""

from __future__ import annotations

from collections.abc import Iterable

from sandbox.engine.events.wording import listed
from sandbox.engine.objects.kinds import Kind
from sandbox.engine.records import Record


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
    def __init__(self, code: int, message: str, denial: Denial | None = None) -> None:
        super().__init__(message)
        self.denial = denial or Denial(code, message)


def aggregate(problems: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(problems))
    return distinct[0] if len(distinct) == 1 else f"[{', '.join(distinct)}]"


def not_found(kind: Kind, name: str) -> ApiError:
    return ApiError(404, f'{kind.resource} "{name}" not found')


def forbidden(kind: Kind, name: str, why: str) -> ApiError:
    return ApiError(403, f'{kind.resource} "{name}" is forbidden: {why}')


def invalid(kind: Kind, name: str, problems: list[str]) -> ApiError:
    return ApiError(422, f'{kind.qualified} "{name}" is invalid: {aggregate(problems)}')


def conflict(resource: str, name: str, why: str) -> ApiError:
    return ApiError(409, f'Operation cannot be fulfilled on {resource} "{name}": {why}')
