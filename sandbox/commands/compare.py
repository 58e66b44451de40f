"""`kubesandbox compare`: play two alternatives with no server, and show them side by side."""

import click

from sandbox.commands import playing
lazy from sandbox.advice.compare import compare
lazy from sandbox.formats.files import STANDARD_INPUT
lazy from sandbox.report import advice as report
lazy from sandbox.report.ending import ending_of, origin_of
lazy from sandbox.report.progress import progress


@click.command("compare", short_help="Play two alternatives, and show them side by side.")
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@click.option(
    "--base",
    metavar="FILE",
    multiple=True,
    help="Manifests to apply before each of A and B. Can be repeated.",
)
@playing.nodes_option
@playing.seed_option
@playing.output_option
def command(
    first: str, second: str, base: tuple[str, ...], nodes: tuple[str, ...], seed: int | None, output: str
) -> None:
    """Play A and B in a cluster each: what runs, what is stuck, what was disrupted, how full the nodes are.

    Each is as for `run`: a file, a folder, `-` or the name of a lesson. Disruption is counted from the end
    of the steps that they begin with alike, such as those of --base.

    Exits with 0 once compared, 2 if the input cannot be read, and 130 on Ctrl-C.

    \b
    Examples:
      kubesandbox compare today.yaml proposal.yaml
      kubesandbox compare --base nodes.yaml --base v1.yaml surge.yaml recreate.yaml
    """
    if STANDARD_INPUT in base or first == second == STANDARD_INPUT:
        raise click.UsageError("Standard input can be read only once, so `-` may be one of A and B.")
    with playing.reading_input(), progress() as tell:
        left, left_notices = playing.read((*base, first), seed, nodes=nodes)
        right, right_notices = playing.read((*base, second), seed, nodes=nodes)
        one, other = (ending_of(scenario, None, tell) for scenario in (left, right))
        names = ("A", "B") if first == second or STANDARD_INPUT in (first, second) else (first, second)
        answer = compare(one.sim, other.sim, names, origin_of(left, right, tell))
    notices = [
        f"{name}: {notice}"
        for name, of in zip(names, (left_notices, right_notices), strict=True)
        for notice in of
    ]
    imports = one.imports + [each for each in other.imports if each not in one.imports]
    if output == "json":
        click.echo(report.to_json(answer, notices, imports))
    else:
        report.show_answer(answer, notices, imports)
