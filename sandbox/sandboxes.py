"""Creating a sandbox, forking it, and acting on it."""

from __future__ import annotations

from sandbox import playback
from sandbox.engine.actions import Action, Result
from sandbox.engine.codec import encode
from sandbox.engine.simulation import Simulation
from sandbox.formats.errors import InputError
from sandbox.models import Sandbox
from sandbox.store import journal
from sandbox.store.turns import Turn, changing, commit, locked


def create(seed: int = 0, title: str = "", lesson: str = "") -> Sandbox:
    sandbox, sim = Sandbox(seed=seed, title=title, lesson=lesson), Simulation.new(seed)
    commit(sandbox, Turn(sim), sim.take_changes(), sim.take_events())
    return sandbox


def fork(source: Sandbox, revision: int | None = None) -> Sandbox:
    """An independent, paused copy, whose history starts with the source's state at `revision`."""
    if revision is None:
        revision = source.revision
    if not 1 <= revision <= source.revision:
        raise InputError(f"this sandbox has revisions 1 to {source.revision}", field="revision")
    sim = journal.load(source.id, revision)
    copy = Sandbox(seed=source.seed, title=source.title, lesson=source.lesson)
    commit(copy, Turn(sim), sim.snapshot(), journal.live_events(source.id, revision, sim.now))
    return copy


def act(sandbox_id: str, action: Action) -> list[Result]:
    with locked(sandbox_id) as sandbox, changing(sandbox) as turn:
        turn.action = encode(action)
        playback.catch_up(sandbox, turn.sim)
        return turn.sim.act(action)
