"""The options of a write, from its query and, for a delete, its body."""

from typing import cast, get_args

import msgspec

from api.kube.bodies import read_mapping
from api.kube.call import Request
from sandbox.engine.actions import FieldValidation, Preconditions
from sandbox.engine.admission.validation.fields import Problems
from sandbox.engine.errors import ApiError, invalid

_POLICIES = ("Foreground", "Background", "Orphan")
_OPTIONS = {"POST": "CreateOptions", "PUT": "UpdateOptions", "PATCH": "PatchOptions"}


class DeleteOptions(msgspec.Struct, rename="camel"):
    grace_period_seconds: int | None = None
    preconditions: Preconditions | None = None
    orphan_dependents: bool | None = None
    propagation_policy: str | None = None
    dry_run: list[str] | None = None

    @property
    def policy(self) -> str | None:
        return (
            self.propagation_policy
            or {True: "Orphan", False: "Background", None: None}[self.orphan_dependents]
        )


def delete_options(request: Request) -> DeleteOptions:
    query = {name: text for name, text in request.query.items() if name != "dryRun"}
    return as_delete_options(request, read_mapping(request) if request.body else query)


def as_delete_options(request: Request, written: object) -> DeleteOptions:
    try:
        options = msgspec.convert(written, DeleteOptions, strict=False)
    except msgspec.ValidationError as error:
        raise ApiError(400, f"invalid DeleteOptions: {error}") from None
    _check(request, "propagationPolicy", options.policy, _POLICIES)
    for word in options.dry_run or ():
        _check(request, "dryRun", word, ("All",))
    return options


def is_dry_run(request: Request) -> bool:
    return bool(_check(request, "dryRun", request.query.get("dryRun"), ("All",)))


def field_validation(request: Request) -> FieldValidation:
    word = _check(request, "fieldValidation", request.query.get("fieldValidation"), get_args(FieldValidation))
    return cast(FieldValidation, word or "Warn")


def field_manager(request: Request) -> str:
    if manager := request.query.get("fieldManager"):
        return manager
    problems = Problems()
    problems.required("fieldManager", "is required for apply patch")
    raise _refusal(request, problems)


def _check(request: Request, name: str, word: str | None, supported: tuple[str, ...]) -> str | None:
    problems = Problems()
    if word:
        problems.one_of(name, word, supported)
    if problems:
        raise _refusal(request, problems)
    return word


def _refusal(request: Request, problems: Problems) -> ApiError:
    return invalid(f"{_OPTIONS.get(request.method, 'DeleteOptions')}.meta.k8s.io", "", problems)
