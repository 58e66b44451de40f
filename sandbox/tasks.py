"""Celery's entrances. Each is safe to deliver twice, or after its sandbox has been deleted."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sandbox import company, inquiries, playback, runs
from sandbox.celery import app
from sandbox.models import Sandbox
from sandbox.monitoring import metrics
from sandbox.slices import STORAGE_ERRORS, report


@contextmanager
def _doing(task: str) -> Iterator[None]:
    try:
        with company.present(), metrics.task_seconds.labels(task).time(), suppress(Sandbox.DoesNotExist):
            yield
    except STORAGE_ERRORS as error:
        report(error)  # the ticker asks for the work again


@app.task
def advance_run(sandbox_id: str, run_id: int, slices: int) -> None:
    with _doing("run"):
        runs.advance(sandbox_id, run_id, slices)


@app.task
def play_slice(sandbox_id: str) -> None:
    with _doing("playback"):
        playback.play_slice(sandbox_id)


@app.task
def work_on_inquiry(inquiry_id: int) -> None:
    with _doing("inquiry"):
        inquiries.work_on(inquiry_id)
