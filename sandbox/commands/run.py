"""`kubesandbox run`: play files with no server. Nothing here may import Django."""

import shlex
from importlib import import_module

import click

from sandbox.commands import playing
lazy from sandbox.report.junit import to_junit
lazy from sandbox.report.outcome import outcome_of
lazy from sandbox.report.progress import progress
lazy from sandbox.report.terminal import show


@click.command("run", short_help="Play manifests, an export, a scenario or a lesson, with no server.")
@playing.files_argument
@click.option("-n", "--namespace", help="For objects that name none.")
@playing.nodes_option
@playing.seed_option
@click.option(
    "-o", "--output", type=click.Choice(["text", "json", "junit"]), default="text", show_default=True
)
@click.option("--open", "then_open", is_flag=True, help="Carry on with the result in the browser.")
@click.pass_context
def command(
    ctx: click.Context,
    files: tuple[str, ...],
    namespace: str | None,
    nodes: tuple[str, ...],
    seed: int | None,
    output: str,
    then_open: bool,
) -> None:
    """Play manifests or a scenario, and say what ran, what did not, why, and what would fix it.

    FILE is a file, a folder, an archive, `-` for standard input, or the name of a lesson. Exports of a live
    cluster are loaded first, as they stand. Then each FILE of manifests or usage is applied in turn, and the
    cluster settles before the next.

    Exits with 0 if all is well; 1 if an `expect` fails or, when there is none, if something that was applied
    is refused, stuck or does harm; 2 if the input cannot be read; 130 on Ctrl-C.

    \b
    Examples:
      kubesandbox run who-gets-evicted
      kubesandbox run manifests/ --nodes 3xm5.large
      kubesandbox run snapshot.yaml usage.csv --open
      helm template shop ./chart | kubesandbox run snapshot.yaml - -n shop -o junit
    """
    with playing.reading_input(), progress() as tell:
        scenario, notices = playing.read(files, seed, namespace=namespace, nodes=nodes, report=tell)
        outcome = outcome_of(scenario, notices, tell)
    if output == "text":
        options = {
            "-n": [namespace] if namespace else [],
            "--nodes": nodes,
            "--seed": [] if seed is None else [str(seed)],
        }
        same_input = [
            *files,
            *(word for name, values in options.items() for value in values for word in (name, value)),
        ]
        show(outcome, scenario.chapters, why=shlex.join(("kubesandbox", "why", *same_input)))
    else:
        click.echo(outcome.to_json() if output == "json" else to_junit(outcome))
    if then_open:
        import_module("sandbox.commands.opening").open_scenario(scenario, scenario.title or " ".join(files))
    ctx.exit(0 if outcome.ok else 1)
