"""Creating a sandbox, forking it, and acting on it."""

from contextlib import nullcontext

from sandbox import playback
from sandbox.advice.attempts import refused_by
from sandbox.engine.actions import Action, Result, Settled
from sandbox.engine.codec import encode
from sandbox.engine.objects.durations import format_duration
from sandbox.engine.simulation import Simulation
from sandbox.formats.actions import RunRequest
from sandbox.formats.scenarios import Scenario
from sandbox.history import exports, past
from sandbox.history.labels import label_of
from sandbox.models import Sandbox, Step
from sandbox.store import journal
from sandbox.store.turns import Turn, begin_step, changing, commit, locked, stage, stage_changes

REACTION_SECONDS = 0.01  # enough for a small cluster, which then needs no worker to answer a click


def create(seed: int = 0, title: str = "", lesson: str = "") -> Sandbox:
    sandbox, turn = Sandbox(seed=seed, title=title, lesson=lesson), Turn(Simulation.new(seed))
    begin_step(sandbox, turn, "Created the sandbox", undoable=False)
    stage(sandbox, turn)
    commit(sandbox, turn)
    return sandbox


def replay(scenario: Scenario, title: str) -> Sandbox:
    """A new sandbox that has been through the scenario, with each action as a step of its history."""
    made, owns_time = create(scenario.seed, title), scenario.owns_time
    for step in scenario.steps:
        if isinstance(step, Action):
            act(made.id, step)
        if isinstance(step, RunRequest) or (isinstance(step, Action) and not owns_time):
            with locked(made.id) as sandbox, changing(sandbox) as turn:
                turn.sim.run(
                    step.goal(turn.sim.cluster.counters) if isinstance(step, RunRequest) else Settled()
                )
    return made


def fork(source: Sandbox, revision: int | None = None, now: int | None = None) -> Sandbox:
    """An independent, paused copy, whose history starts with the source's present or an earlier moment."""
    point = past.locate(source, revision, now)
    sim = past.load(source, point)
    sim.take_changes()  # the snapshot holds them
    events = journal.live_events(source.id, point.revision, sim.now) + sim.take_events()
    copy = Sandbox(
        seed=source.seed,
        title=source.title,
        lesson=source.lesson,
        parent=source,
        parent_revision=point.revision,
    )
    turn = Turn(sim, refused=journal.refused_manifests(source.id, point.revision, sim))
    begin_step(copy, turn, f"Forked at {format_duration(sim.now)}", undoable=False)
    of_the_present = point == past.Point(source.revision)
    stage_changes(copy, turn, sim.snapshot(), events, copy_of=source if of_the_present else None)
    # Thinning spares the revisions of stored forks, and takes the lock. It never reaches the latest.
    with locked(source.id) if point.revision < source.revision else nullcontext():
        past.locate(source, point.revision)
        turn.also_save.append(exports.prehistory_for(copy, source, point.revision))
        commit(copy, turn)
    return copy


def act(sandbox_id: str, action: Action) -> list[Result]:
    with locked(sandbox_id) as sandbox, changing(sandbox) as turn:
        step = begin_in_the_present(sandbox, turn)
        results = perform(turn, action)
        step.label = label_of(action, results)
        react(sandbox, turn, REACTION_SECONDS)
        return results


def reach_the_present(sandbox: Sandbox, turn: Turn) -> None:
    """The time played before an action is a revision of its own, which an undo leaves alone."""
    if sandbox.playing:
        playback.catch_up(sandbox, turn.sim)
        stage(sandbox, turn)


def begin_in_the_present(sandbox: Sandbox, turn: Turn) -> Step:
    reach_the_present(sandbox, turn)
    return begin_step(sandbox, turn)


def react(sandbox: Sandbox, turn: Turn, seconds: float) -> None:
    """In a playing sandbox, do what an action brings on at once, in a revision of its own."""
    if sandbox.playing and turn.sim.next_due() == turn.sim.now:
        stage(sandbox, turn)
        playback.play_until(sandbox, turn.sim, turn.sim.now, seconds)


def perform(turn: Turn, action: Action) -> list[Result]:
    turn.action = encode(action)
    results = turn.sim.act(action)
    turn.refused = refused_by(action, results)
    return results
