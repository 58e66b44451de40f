import os
import platform
import secrets
from random import Random
from tempfile import TemporaryDirectory

import click

from benchmarks import advice, hall, hard, importing, kubectl, largest, page, running
from benchmarks.rows import HEADER
from tests.live import Server

GROUPS = {
    "race": running.race,
    "small": running.small,
    "large": running.large,
    "largest": largest.cluster,
    "page": page.largest,
    "rollout": hard.rollout,
    "zone-loss": hard.zone_loss,
    "preemptions": hard.preemptions,
    "unfit": hard.unfit,
    "quotas": hard.quotas,
    "command-line": running.command_line,
    "import": importing.large_export,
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
    """Time the one-process server and the command line, and print a Markdown table."""
    for variable in ("DATABASE_URL", "REDIS_URL"):
        os.environ.pop(variable, None)
    click.echo(
        f"Seed {seed}; Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n"
    )
    click.echo(HEADER)
    for name in groups or GROUPS:
        with TemporaryDirectory() as folder, Server(folder) as server:
            for row in GROUPS[name](server, Random(seed)):
                click.echo(row)


main()
