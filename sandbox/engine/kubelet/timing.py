"""How long pods take to start, run and stop: what their annotations say, or else the sandbox's Settings."""

from sandbox.engine.cluster import Cluster
from sandbox.engine.objects.containers import Container
from sandbox.engine.objects.kinds import SINGLETON_NAME, resource_key
from sandbox.engine.objects.settings import DEFAULT_SETTINGS, Settings
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import SECOND, Run

SETTINGS = resource_key("Settings", "", SINGLETON_NAME)
_CRASH_AFTER = SECOND
_SHORTEST_GRACE = 2  # seconds between SIGTERM and SIGKILL, whatever was asked


def settings_of(cluster: Cluster) -> Settings:
    stored = cluster.resources.get(SETTINGS)
    return Settings.parse(stored.body) if stored else DEFAULT_SETTINGS


def starts_plainly(settings: Settings, shape: PodShape) -> bool:
    """Whether the settings leave this pod to start at once and run for ever."""
    timed = settings.start_up != SECOND or (shape.of_job and settings.job_run_time is not None)
    return not timed and not any(
        settings.cannot_pull(image) or settings.crashes(image) for _, image in shape.images
    )


def start_up(settings: Settings, shape: PodShape) -> int:
    return shape.start_up if "start-up" in shape.notes else settings.start_up


def stopped_at(cluster: Cluster, shape: PodShape, grace: int) -> int:
    """When a pod that is told to stop now is gone, having either shut down or been killed."""
    shut_down: int = shape.notes.get("shut-down", settings_of(cluster).shut_down)
    return cluster.now + min(shut_down, max(grace, _SHORTEST_GRACE) * SECOND)


def planned_exit(
    settings: Settings, shape: PodShape, container: Container, run: Run
) -> tuple[int, int] | None:
    """When a running container exits by itself, and with what code."""
    if run.started is None:
        return None
    if run.crashing:
        return run.started + _CRASH_AFTER, 1
    run_for = container.run_for
    if run_for is None and container.role == "app" and shape.of_job:
        run_for = settings.job_run_time
    return None if run_for is None else (run.started + run_for, container.exit_code)
