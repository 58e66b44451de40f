"""`kubesandbox why`: play files with no server, and say why things are stuck and how to fix them."""

import click

from sandbox.commands import playing
lazy from sandbox.advice.advise import advise
lazy from sandbox.report import advice as report
lazy from sandbox.report.ending import ending_of
lazy from sandbox.report.progress import progress


@click.command("why", short_help="Say why something is stuck, with fixes that were tried.")
@playing.files_argument
@click.option("--about", metavar="KIND/NAME", help="Only this object. A name alone is a pod's.")
@click.option("-n", "--namespace", help="The namespace of --about, if not default.")
@playing.steps_option
@playing.seed_option
@playing.output_option
@click.pass_context
def command(
    ctx: click.Context,
    files: tuple[str, ...],
    about: str | None,
    namespace: str | None,
    steps: int | None,
    seed: int | None,
    output: str,
) -> None:
    """Play manifests or a scenario, then give the cause of each thing that is refused, stuck or harmed.

    Each fix was tried on a copy of the cluster, and comes with its diff and the kubectl commands for a real
    one. FILE is as for `run`: a file, a folder, `-` or the name of a puzzle.

    Exits with 0 if there is no problem, 1 if there is, 2 if the input cannot be read, and 130 on Ctrl-C.

    \b
    Examples:
      kubesandbox why no-room-for-six --steps 7
      kubesandbox why nodes.yaml manifests/
      kubesandbox why nodes.yaml app.yaml --about deployment/web -n shop
      helm template ./chart | kubesandbox why - -o json
    """
    if namespace and not about:
        raise click.UsageError("--namespace goes with --about.")
    with playing.reading_input(), progress() as tell:
        subject = None if about is None else playing.read_subject("--about", about, namespace, "Pod")
        scenario, notices = playing.read(files, seed, steps)
        ending = ending_of(scenario, steps, tell)
        advice = advise(ending.sim, about=subject, refused=ending.refused, report=tell)
        if subject and not advice.problems:
            ending.check_has(subject)
    if output == "json":
        click.echo(report.to_json(advice, notices))
    else:
        report.show_advice(advice, notices, subject)
    ctx.exit(1 if advice.problems else 0)
