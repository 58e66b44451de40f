"""Playing a sandbox against the wall clock. Nothing runs between the moments when something is due."""

import time
from contextlib import suppress
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from sandbox.celery import ask_for
from sandbox.engine.actions import Until
from sandbox.engine.events import Event
from sandbox.engine.records import SECOND
from sandbox.engine.simulation import Simulation
from sandbox.models import Sandbox
from sandbox.slices import LOST_SECONDS, SLICE_SECONDS, cause_of, run_slice, run_to_event
from sandbox.store import anchor, hints, sql
from sandbox.store.prepared import prepared
from sandbox.store.turns import Overtaken, changing, locked, prepared_to_fail

SEEN_EVERY_SECONDS = 30


def set_playback(
    sandbox_id: str,
    *,
    playing: bool,
    speed: float | None = None,
    seconds: float | None = None,
    pause_on_trouble: bool | None = None,
) -> Sandbox:
    with locked(sandbox_id) as sandbox, changing(sandbox) as turn:
        _switch(sandbox, turn.sim, playing=playing)
        sandbox.speed = speed or sandbox.speed
        if pause_on_trouble is not None:
            sandbox.pauses_on_trouble = pause_on_trouble
        sandbox.until = None if seconds is None else turn.sim.now + round(seconds * SECOND)
        sandbox.held = not playing or seconds is not None
    return sandbox


def stands_idle(sandbox: Sandbox) -> bool:
    """Paused, though nobody asked for that."""
    return not sandbox.playing and not sandbox.held


def play_unless_held(sandbox: Sandbox) -> Sandbox:
    """Clients of the Kubernetes API expect a cluster that lives in real time."""
    if not stands_idle(sandbox):
        return sandbox
    with locked(sandbox.id) as sandbox:
        if stands_idle(sandbox):
            with changing(sandbox) as turn:
                play_in_real_time(sandbox, turn.sim)
    return sandbox


def play_in_real_time(sandbox: Sandbox, sim: Simulation) -> None:
    _switch(sandbox, sim, playing=True)
    sandbox.speed = 1
    catch_up(sandbox, sim)


def _switch(sandbox: Sandbox, sim: Simulation, *, playing: bool) -> None:
    catch_up(sandbox, sim)
    sandbox.playing, sandbox.halted = playing, ""
    sandbox.anchored_at = sandbox.seen_at = time.time()


def catch_up(sandbox: Sandbox, sim: Simulation) -> None:
    """Bring a playing engine to the present. If a slice is not enough, the present slips back to it."""
    if sandbox.playing:
        wall = time.time()
        reached = play_until(sandbox, sim, anchor.present(sandbox, wall), SLICE_SECONDS)
        sandbox.anchored_at = wall if reached else time.time()


def play_until(sandbox: Sandbox, sim: Simulation, until: int, seconds: float) -> bool:
    """Whether it got there in that many seconds, with no trouble to pause for."""
    if not sandbox.pauses_on_trouble:
        return run_slice(sim, Until(until), seconds).remaining is None
    if trouble := run_to_event(sim, until, _is_trouble, seconds):
        _pause_for(sandbox, trouble)
    return sim.now >= until


def _is_trouble(event: Event) -> bool:
    return event.cause.warning or bool(event.cause.fate)


def _pause_for(sandbox: Sandbox, trouble: list[Event]) -> None:
    worst = next((event for event in reversed(trouble) if event.cause.fate), trouble[-1])
    sandbox.playing, sandbox.held = False, True
    sandbox.halted = f"Paused on trouble with {worst.name} ({worst.cause.fate or worst.cause.reason})."


def note_seen(sandbox: Sandbox) -> None:
    """Someone watches or called, so playback goes on."""
    wall = time.time()
    if sandbox.playing and sandbox.seen_at + SEEN_EVERY_SECONDS < wall < anchor.idle_at(sandbox):
        Sandbox.objects.filter(id=sandbox.id).update(seen_at=wall)


def play_slice(sandbox_id: str) -> None:
    with locked(sandbox_id) as sandbox:
        if not sandbox.playing:
            return
        try:
            with prepared_to_fail(), changing(sandbox) as turn:
                catch_up(sandbox, turn.sim)
                if time.time() >= anchor.idle_at(sandbox):
                    sandbox.playing = False
                    sandbox.halted = f"Paused after {anchor.IDLE_SECONDS // 60} minutes with nobody watching."
        except Overtaken:
            pass  # the other writer planned the next slice
        except Exception as error:
            if Sandbox.objects.filter(id=sandbox_id).exists():  # or else it was deleted under the slice
                _halt(sandbox, cause_of(error))


@prepared
def _earliest() -> QuerySet[Any, Any]:
    planned = Sandbox.objects.filter(playing=True, wake_at__isnull=False)
    return planned.order_by("wake_at").values_list("wake_at")[:1]


def queue_due_slices(lag: float = 0) -> float | None:
    """Ask for a slice of each sandbox whose time came `lag` seconds ago. Returns the earliest planned."""
    wall = time.time()
    earliest: float | None = next((at for (at,) in _earliest()), None)
    if earliest is not None and earliest <= wall - lag:
        for (sandbox_id,) in _claim_due(wall - lag, wall + LOST_SECONDS):
            ask_for("play_slice", sandbox_id)
    return earliest


def _claim_due(by: float, until: float) -> list[tuple[str]]:
    """Of several tickers, only the one that moves a sandbox's time on gets it.

    One that has a writer is left for the next look, since waiting would hold up all the others.
    """
    table = Sandbox._meta.db_table
    unless_locked = "FOR NO KEY UPDATE SKIP LOCKED" if connection.features.has_select_for_update else ""
    due = f"SELECT id FROM {table} WHERE playing AND wake_at<=%s {unless_locked}"
    return sql.fetch(f"UPDATE {table} SET wake_at=%s WHERE id IN ({due}) RETURNING id", (until, by))


def pause_all() -> None:
    for sandbox_id in Sandbox.objects.filter(playing=True).values_list("id", flat=True):
        with suppress(Sandbox.DoesNotExist), locked(sandbox_id) as sandbox, changing(sandbox) as turn:
            _switch(sandbox, turn.sim, playing=False)


def halt_all() -> None:
    """Pause what a killed server left playing, without playing the time for which it was down."""
    for sandbox in Sandbox.objects.filter(playing=True):
        _halt(sandbox, "Paused because the server was restarted.")


def _halt(sandbox: Sandbox, cause: str) -> None:
    Sandbox.objects.filter(id=sandbox.id).update(playing=False, until=None, wake_at=None, halted=cause)
    hints.announce(sandbox)
