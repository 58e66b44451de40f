"""Celery's entrances. Each is safe to deliver twice."""

from sandbox import inquiries, playback, runs
from sandbox.celery import app


@app.task
def advance_run(sandbox_id: str, run_id: int, slices: int) -> None:
    runs.advance(sandbox_id, run_id, slices)


@app.task
def play_slice(sandbox_id: str) -> None:
    playback.play_slice(sandbox_id)


@app.task
def work_on_inquiry(inquiry_id: int) -> None:
    inquiries.work_on(inquiry_id)
