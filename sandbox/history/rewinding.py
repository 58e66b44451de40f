"""Going back. Revisions only grow, so a rewind is one more revision, which restores an earlier one."""

from sandbox import runs
from sandbox.engine.objects.durations import format_duration
from sandbox.history import moments, past
from sandbox.models import Sandbox, Step
from sandbox.store import engines, journal, line
from sandbox.store.turns import Conflict, Turn, begin_step, commit, locked, stage, stage_changes


def rewind(sandbox_id: str, revision: int | None = None, now: int | None = None) -> Step:
    with locked(sandbox_id) as sandbox:
        return _restore(sandbox, past.locate(sandbox, revision, now))


def undo(sandbox_id: str) -> Step:
    """Go back to just before the latest step that still stands, and so before all that followed from it."""
    with locked(sandbox_id) as sandbox:
        step = last_undoable(sandbox)
        if step is None:
            raise Conflict("There is nothing to undo.")
        return _restore(sandbox, past.Point(step.first - 1), f"Undid: {step.label}")


def last_undoable(sandbox: Sandbox) -> Step | None:
    steps = moments.steps_of(sandbox).filter(undoable=True)
    for span in line.of(sandbox).spans:
        if step := steps.filter(first__range=(span[0], span[-1])).first():
            return step
    return None


def _restore(sandbox: Sandbox, point: past.Point, label: str = "") -> Step:
    turn = Turn(engines.take(sandbox), restores=point.revision)
    changes = past.difference(turn.sim.snapshot(), journal.state_at(sandbox.id, point.revision))
    step = begin_step(sandbox, turn, undoable=False)
    # No resourceVersion is used twice, and a list made after this is newer than any made before.
    changes.counters.version = sandbox.version + 1
    turn.sim.catch_up(changes)
    stage_changes(sandbox, turn, changes, [])
    if point.then_until is not None:
        past.run_on(turn.sim, point)
        stage(sandbox, turn)
    step.label = label or f"Went back to {format_duration(turn.sim.now)}"
    sandbox.playing, sandbox.held, sandbox.halted = False, True, ""
    runs.cancel_all(sandbox)
    commit(sandbox, turn)
    return step
