"""The long fault check: `python -m tests.faults --faults 200`."""

import shutil
import sys
from contextlib import ExitStack
from pathlib import Path

import click

from tests.browser.chromium import chromium
from tests.browser.driving import visit
from tests.deployment import Deployment, lacking
from tests.faults import nemesis, trial
from tests.live import eventually


@click.command()
@click.option("--faults", default=200, show_default=True)
@click.option("--seed", default=0, show_default=True)
@click.option("--browser", is_flag=True, help="Chromium follows too, and must end as a fresh page looks.")
@click.option(
    "--sabotage",
    type=click.Choice(["no-keys", "no-sync"]),
    help="See the check fail: retry without keys, or let PostgreSQL acknowledge before it has written.",
)
@click.option("--logs", type=click.Path(file_okay=False, path_type=Path), help="Keep the logs here.")
def main(faults, seed, browser, sabotage, logs):
    """Write to a deployment while its parts are killed, then check that nothing was lost or doubled."""
    if reason := lacking():
        raise click.ClickException(reason)
    with ExitStack() as stack:
        deployment = stack.enter_context(Deployment(webs=2, workers=2))
        if logs:
            stack.callback(_keep_logs, deployment, logs)
        if sabotage == "no-sync":
            _commit_without_waiting(deployment)
        habits = {"asks_advice": True, "sends_keys": sabotage != "no-keys"}
        tables = stack.enter_context(trial.busy_tables(deployment, seed, **habits))
        if browser:
            page = stack.enter_context(chromium()).new_context().new_page()
            visit(page, tables[0].box)
        tally = nemesis.inflict(deployment, faults, seed, lambda so_far: print(so_far.total(), end="\r"))
        problems = trial.problems_of(deployment, tables)
        if browser:
            problems += _page_converges(page, tables[0].box)
    _report(tally, tables, problems)
    sys.exit(bool(problems))


def _commit_without_waiting(deployment):
    deployment.postgres.execute("ALTER SYSTEM SET synchronous_commit = off")
    deployment.postgres.execute("SELECT pg_reload_conf()")


def _keep_logs(deployment, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for part in deployment.parts:
        shutil.copy(part.log, folder)


def _page_converges(page, box):
    def shown_on(page):
        pods = [lane.aria_snapshot() for lane in page.locator(".lane.used").all()]
        texts = page.locator(".headline h1, .offline").all_inner_texts()
        clock = page.get_by_role("timer", name="Simulated time").inner_text()
        return texts, clock, pods

    visit(fresh := page.context.new_page(), box)
    try:
        eventually(lambda: "web-" in str(shown := shown_on(page)) and shown == shown_on(fresh), every=0.5)
    except AssertionError:
        yield f"did not converge: the page shows {shown_on(page)}, and a fresh one {shown_on(fresh)}"


def _report(tally, tables, problems):
    writers = [writer for table in tables for writer in table.writers]
    counts = {
        "actions acknowledged": sum(len(writer.acknowledged) for writer in writers),
        "actions in doubt": sum(len(writer.in_doubt) for writer in writers),
        "runs and inquiries": sum(len(writer.work) for writer in writers),
        "forks": sum(len(writer.forks) for writer in writers),
        "retries": sum(writer.retries for writer in writers),
        "stream connections": sum(follower.connections for table in tables for follower in table.followers),
    }
    for what, count in {"faults": tally.total(), **tally, **counts, "problems": len(problems)}.items():
        print(f"{count:8,} {what}")
    print(*problems, sep="\n")


main()
