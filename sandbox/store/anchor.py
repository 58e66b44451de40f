"""The arithmetic of playback: a playing sandbox's `clock` stands for the wall time `anchored_at`."""

from sandbox.engine.records import SECOND
from sandbox.models import Sandbox

FIELDS = (
    "playing",
    "held",
    "speed",
    "anchored_at",
    "until",
    "wake_at",
    "seen_at",
    "halted",
    "pauses_on_trouble",
)
IDLE_SECONDS = 300  # playback stops this long after the last watcher or call
FRAME_SECONDS = 0.05  # timers that fall due within one frame share a slice


def present(sandbox: Sandbox, wall: float) -> int:
    """The simulated time at `wall`. The engine's own clock trails it while nothing is due."""
    if not sandbox.playing:
        return sandbox.clock
    played = max(0, min(wall, idle_at(sandbox)) - sandbox.anchored_at)
    now = sandbox.clock + round(played * sandbox.speed * SECOND)
    return now if sandbox.until is None else min(now, sandbox.until)


def idle_at(sandbox: Sandbox) -> float:
    return sandbox.seen_at + IDLE_SECONDS


def plan(sandbox: Sandbox, next_due: int | None) -> None:
    """Pause at `until`, or else set when the ticker should next ask for a slice."""
    if sandbox.until is not None and sandbox.clock >= sandbox.until:
        sandbox.playing = False
    if not sandbox.playing:
        sandbox.until = sandbox.wake_at = None
        return
    delays = [
        (at - sandbox.clock) / SECOND / sandbox.speed for at in (next_due, sandbox.until) if at is not None
    ]
    wakes = [sandbox.anchored_at + (max(delay, FRAME_SECONDS) if delay > 0 else 0) for delay in delays]
    sandbox.wake_at = min([idle_at(sandbox), *wakes])
