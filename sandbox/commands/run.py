"""`kubesandbox run`: play files with no server. Nothing here may import Django."""

import shlex

import click

from sandbox.commands import playing
lazy from sandbox.report.outcome import outcome_of
lazy from sandbox.report.terminal import show


@click.command("run", short_help="Play manifests, a scenario or a puzzle, with no server.")
@playing.files_argument
@playing.seed_option
@playing.output_option
@click.pass_context
def command(ctx: click.Context, files: tuple[str, ...], seed: int | None, output: str) -> None:
    """Play manifests or a scenario, and say what ran, what did not and why.

    FILE is a YAML or JSON file, a folder, `-` for standard input, or the name of a puzzle. Each is applied
    in turn, and the cluster settles before the next.

    Exits with 0 if all is well; 1 if an `expect` fails or, when there is none, if something is refused,
    stuck or harmed; 2 if the input cannot be read; 130 on Ctrl-C.

    \b
    Examples:
      kubesandbox run who-gets-evicted
      kubesandbox run nodes.yaml manifests/
      helm template ./chart | kubesandbox run - -o json
    """
    with playing.reading_input():
        scenario, notices = playing.read(files, seed)
    outcome = outcome_of(scenario, notices)
    if output == "json":
        click.echo(outcome.to_json())
    else:
        seeded = () if seed is None else ("--seed", str(seed))
        show(outcome, scenario.chapters, why=shlex.join(("kubesandbox", "why", *files, *seeded)))
    ctx.exit(0 if outcome.ok else 1)
