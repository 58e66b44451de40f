import os
import platform
import secrets
from functools import partial
from random import Random
from tempfile import TemporaryDirectory

import click

from benchmarks import (
    advice,
    day,
    hall,
    hard,
    history,
    importing,
    kubectl,
    largest,
    page,
    race,
    reading,
    running,
    tenfold,
    trace,
)
from benchmarks.rows import HEADER
from benchmarks.workloads import HARD, LARGE, LARGEST, Size
from tests.live import Server

SIZED: dict[str, tuple[tenfold.Sized, Size]] = {
    "largest": (largest.cluster, LARGEST),
    "rollout": (hard.rollout, HARD),
    "zone-loss": (hard.zone_loss, HARD),
    "preemptions": (hard.preemptions, HARD),
    "unfit": (hard.unfit, HARD),
    "quotas": (hard.quotas, HARD),
    "day": (day.day, LARGE),
}
GROUPS = {
    "race": race.races,
    **{name: partial(work, size=size) for name, (work, size) in SIZED.items()},
    "trace": trace.at_once,
    "tenfold": lambda _server, random: tenfold.growth(SIZED, random),
    "small": running.small,
    "large": running.large,
    "page": page.largest,
    "history": history.tenfold,
    "command-line": running.command_line,
    "import": importing.large_export,
    "reading": reading.everything,
    "advice": advice.chapters,
    "plans": advice.plans,
    "questions": advice.questions,
    "kubectl": kubectl.side_by_side,
    **hall.GROUPS,
}
"""Each yields rows, given a new server and a seeded generator."""


@click.command()
@click.argument("groups", nargs=-1, type=click.Choice(list(GROUPS)))
@click.option("--seed", type=int, default=lambda: secrets.randbelow(10**6), help="By default, a fresh one.")
def main(groups: tuple[str, ...], seed: int) -> None:
    """Time the server and the command line, and print a Markdown table. Soaks run only by name."""
    for variable in ("DATABASE_URL", "REDIS_URL"):
        os.environ.pop(variable, None)
    click.echo(
        f"Seed {seed}; Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n"
    )
    click.echo(HEADER)
    failed = False
    for name in groups or [each for each in GROUPS if not each.startswith("soak")]:
        try:
            with TemporaryDirectory() as folder, Server(folder) as server:
                for row in GROUPS[name](server, Random(seed)):
                    click.echo(row)
        except SystemExit as reason:  # a group that lacks a program or a file does not hold up the rest
            click.echo(f"{name}: {reason}", err=True)
            failed = True
    raise SystemExit(failed)


main()
