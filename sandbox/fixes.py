"""Previewing a fix, and applying it. Both go as its trial did: settle, then act and settle in turn."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from sandbox import sandboxes
from sandbox.advice import trial
from sandbox.advice.compare import compare
from sandbox.advice.types import Answer
from sandbox.engine.actions import Action, Result
from sandbox.engine.records import Json
from sandbox.engine.simulation import Simulation
from sandbox.formats.actions import read_action
from sandbox.formats.errors import within
from sandbox.formats.limits import AliasAllowance
from sandbox.history import moments, past
from sandbox.history.labels import label_of
from sandbox.models import Sandbox, Step
from sandbox.slices import deadline
from sandbox.store.journal import Thinned
from sandbox.store.turns import Conflict, changing, locked, stage

_ONE_BY_ONE = "send these to actions/ one by one, each followed by a run"


class Preview(NamedTuple):
    revision: int
    future: Simulation
    comparison: Answer
    refusals: tuple[Result, ...]


def preview(sandbox_id: str, written: Sequence[Json]) -> Preview:
    _read(written)
    revision, present = past.present(sandbox_id)
    pulse = deadline(_ONE_BY_ONE)
    trial.settle(present, pulse)
    outcome = trial.play(present, written, before=(), pulse=pulse)
    comparison = compare(present, outcome.fork, ("Before", "After"), present)
    return Preview(revision, outcome.fork, comparison, outcome.refusals)


def apply(
    sandbox_id: str, written: Sequence[Json], title: str = "", tried_on: int | None = None
) -> tuple[Step, list[Result]]:
    """All of the actions as one step of history, or none: half a plan could leave nodes cordoned."""
    actions, results = _read(written), []
    with locked(sandbox_id) as sandbox:
        if tried_on is not None:
            _check_unchanged(sandbox, tried_on)
        with changing(sandbox) as turn:
            step, pulse = sandboxes.begin_in_the_present(sandbox, turn), deadline(_ONE_BY_ONE)
            trial.settle(turn.sim, pulse)
            for action in actions:
                # Each action is a revision of its own, so that a rewind can land in the middle of a fix.
                stage(sandbox, turn)
                results += _accepted(sandboxes.perform(turn, action))
                stage(sandbox, turn)
                trial.settle(turn.sim, pulse)
            step.label = title or _untitled(actions, results)
            sandbox.anchored_at = time.time()
    return step, results


def _read(written: Sequence[Json]) -> list[Action]:
    actions, allowance = [], AliasAllowance()
    for index, action in enumerate(written):
        with within("actions", index):
            actions.append(read_action(action, allowance))
    return actions


def _check_unchanged(sandbox: Sandbox, tried_on: int) -> None:
    """Time may have passed, since the trial was made on the settled cluster."""
    with suppress(Thinned):  # steps outlast thinning
        past.locate(sandbox, tried_on)
    if step := moments.steps_of(sandbox).filter(first__gt=tried_on).first():
        raise Conflict(
            f"The sandbox has changed since this fix was tried ({step.label}), so nothing was done. "
            "Ask for advice again."
        )


def _accepted(results: list[Result]) -> list[Result]:
    for result in results:
        if result.code >= 400:
            raise Conflict(
                f"Nothing was done, since an action was refused with {result.code}: {result.message}"
            )
    return results


def _untitled(actions: Sequence[Action], results: Sequence[Result]) -> str:
    return label_of(actions[0], results) if len(actions) == 1 else f"Did {len(actions):,} actions"
