"""python -m tests.parity: see docs/parity.md."""

import signal
import sys
from itertools import chain
from multiprocessing import Process
from pathlib import Path

import click

from tests.parity.case import Case, cases
from tests.parity.real import real_cluster
from tests.parity.record import record
from tests.parity.replay import fix_replays, plan_replays
from tests.parity.simulated import differences
from tests.parity.trials import Trial, play_as_needed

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


@main.command("random")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--first", default=0, help="The first seed.")
@click.option("--count", default=200, help="How many scenarios.")
@click.option("--planes", default=2, help="Control planes to run at once.")
@click.option("--runs", default=3, help="The most real runs of a scenario; 0 uses only those in FOLDER.")
def random_scenarios(folder, first, count, planes, runs):
    """Play random scenarios on real Kubernetes and on the engine, and report each difference."""
    folder.mkdir(parents=True, exist_ok=True)
    seeds = range(first, first + count)
    workers = [Process(target=play_as_needed, args=(folder, seeds[n::planes], runs)) for n in range(planes)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    trials = [Trial(folder, seed) for seed in seeds]
    outcomes = {trial: trial.outcome() for trial in trials if trial.runs}
    held = [outcome for outcome in outcomes.values() if not outcome.differences]
    for trial, outcome in outcomes.items():
        if outcome.differences:
            heading = f"== {trial.case.file}, real runs: {len(trial.runs)}"
            click.echo("\n".join(map(str, [heading, *outcome.differences])))
    click.echo(
        f"{len(held)} of {len(outcomes)} hold, on {sum(each.facts for each in held)} facts; "
        f"{sum(each.varying for each in held)} more vary between real runs; "
        f"{count - len(outcomes)} scenarios have no real run"
    )
    sys.exit(len(held) < count)


@main.command()
@click.option("--plans", default=12, help="How many rearrangements.")
@click.option("--fixes", default=30, help="How many other fixes.")
def replay(plans, fixes):
    """Run the kubectl commands of advice on real Kubernetes, and compare with what advice saw."""
    failed = 0
    with real_cluster() as cluster:
        for title, faults in chain(plan_replays(cluster, plans), fix_replays(cluster, fixes)):
            failed += bool(faults)
            click.echo("\n  ".join([f"{'FAILS' if faults else 'works'}: {title}", *faults]))
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
