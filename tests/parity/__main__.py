"""python -m tests.parity: see docs/parity.md."""

import signal
import sys
from pathlib import Path

import click

from tests.parity.case import Case, cases
from tests.parity.real import real_cluster
from tests.parity.record import record
from tests.parity.simulated import differences

CASE_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.group()
def main():
    """Hold the engine against real Kubernetes."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that control planes are stopped


@main.command("record")
@click.argument("files", nargs=-1, required=True, type=CASE_FILE)
def record_cases(files):
    """Play cases on a real control plane and write their answers."""
    with real_cluster() as cluster:
        for case in map(Case, files):
            varied = record(cluster, case)
            click.echo(f"{case.name}: " + (f"left out, since they vary: {varied}" if varied else "steady"))


@main.command()
@click.argument("files", nargs=-1, type=CASE_FILE)
def check(files):
    """Play cases (by default all) on the engine and compare with their answers."""
    chosen, failed = [Case(file) for file in files] or cases(), 0
    for case in chosen:
        if found := differences(case.steps, case.answer()):
            failed += 1
            click.echo("\n".join(map(str, [f"== {case.name}", *found])))
    click.echo(f"{len(chosen) - failed} of {len(chosen)} hold")
    sys.exit(bool(failed))


main()
