"""A progress bar on standard error, for searches that last long enough to need one."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

lazy from rich.console import Console
lazy from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn
lazy from rich.table import Column

from sandbox.advice.types import Report, unheard
from sandbox.report.screen import printable

QUIET_SECONDS = 0.5


@contextmanager
def progress() -> Iterator[Report]:
    """It leaves nothing behind, and in a pipe or a log it shows nothing."""
    if not sys.stderr.isatty():
        yield unheard
        return
    doing_column = TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True, ratio=1))
    bar = Progress(
        BarColumn(bar_width=20),
        MofNCompleteColumn(),
        doing_column,
        console=Console(stderr=True),
        transient=True,
        expand=True,
        redirect_stdout=False,
    )
    task, due = bar.add_task(""), time.monotonic() + QUIET_SECONDS

    def report(done: int, total: int, doing: str) -> None:
        bar.update(task, completed=done, total=total, description=printable(doing))
        if time.monotonic() >= due:
            bar.start()

    try:
        yield report
    finally:
        bar.live.stop()
