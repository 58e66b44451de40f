"""`kubesandbox run`: play files with no server. Nothing here may import Django."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from sandbox.formats.scenarios import Scenario


class _BadInput(click.ClickException):
    exit_code = 2


@click.command("run", short_help="Play manifests, a scenario or a puzzle, with no server.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("-o", "--output", type=click.Choice(["text", "json"]), default="text", show_default=True)
@click.option("--seed", type=click.IntRange(0, 2**53 - 1), help="Draw names and ties from this seed.")
@click.pass_context
def command(ctx: click.Context, files: tuple[str, ...], output: str, seed: int | None) -> None:
    """Play manifests or a scenario, and say what ran, what did not and why.

    FILE is a YAML or JSON file, a folder, `-` for standard input, or the name of a puzzle. Each is applied
    in turn, and the cluster settles before the next.

    Exits with 0 if all is well; 1 if an `expect` fails or, when there is none, if something is refused,
    stuck or harmed; 2 if the input cannot be read.

    \b
    Examples:
      kubesandbox run who-gets-evicted
      kubesandbox run nodes.yaml manifests/
      helm template ./chart | kubesandbox run - -o json
    """
    # Imported late, so that --help is instant.
    from sandbox.formats.errors import InputError
    from sandbox.report.outcome import outcome_of
    from sandbox.report.screen import printable
    from sandbox.report.terminal import show

    try:
        scenario, notices = _read(files)
    except InputError as error:
        raise _BadInput(printable(str(error))) from None
    outcome = outcome_of(scenario if seed is None else replace(scenario, seed=seed), notices)
    if output == "json":
        click.echo(outcome.to_json())
    else:
        show(outcome, scenario.chapters)
    ctx.exit(0 if outcome.ok else 1)


def _read(files: tuple[str, ...]) -> tuple[Scenario, list[str]]:
    from sandbox.formats.documents import read_documents
    from sandbox.formats.errors import InputError
    from sandbox.formats.files import STANDARD_INPUT, read_files
    from sandbox.formats.scenarios import scenario_of
    from sandbox.lessons import lessons

    name = files[0]
    could_be_a_slug = name.replace("-", "").isalnum() and len(name) < 100 and name != STANDARD_INPUT
    if len(files) > 1 or not could_be_a_slug or Path(name).exists():
        return read_files(files)
    if name not in lessons():
        raise InputError(f"no such file or puzzle; the puzzles are {', '.join(lessons())}", file=name)
    return scenario_of(read_documents(lessons()[name].text)), []
