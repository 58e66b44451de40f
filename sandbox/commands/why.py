"""`kubesandbox why`: play files with no server, and say why things are stuck and how to fix them."""

import click

from sandbox.commands import playing
lazy from sandbox.advice.advise import advise
lazy from sandbox.advice.commands import aimed_at
lazy from sandbox.report import advice as report
lazy from sandbox.report.ending import ending_of
lazy from sandbox.report.progress import progress
lazy from sandbox.snapshots import LiveCluster


@click.command(
    "why", short_help="Say why something is stuck, here or on a live cluster, with fixes that were tried."
)
@click.argument("files", metavar="FILE... | [POD]", nargs=-1)
@playing.context_option
@playing.kubeconfig_option
@click.option("--about", metavar="KIND/NAME", help="Only this object. A name alone is a pod's.")
@click.option("-n", "--namespace", help="Of POD or --about, and for objects that name none.")
@playing.nodes_option
@playing.steps_option
@playing.seed_option
@playing.output_option
@click.pass_context
def command(
    ctx: click.Context,
    files: tuple[str, ...],
    context: str | None,
    kubeconfig: str | None,
    about: str | None,
    namespace: str | None,
    nodes: tuple[str, ...],
    steps: int | None,
    seed: int | None,
    output: str,
) -> None:
    """Give the cause of each thing that is refused, stuck or harmed, in files or in a live cluster.

    Each fix was tried on a copy of the cluster, and comes with its diff and the kubectl commands for a real
    one. FILE is as for `run`. With --context or --kubeconfig, a snapshot is taken first, and the argument
    is a pod or KIND/NAME. Nothing is written to that cluster.

    Exits with 0 if there is no problem, 1 if there is, 2 if the input cannot be read, and 130 on Ctrl-C.

    \b
    Examples:
      kubesandbox why web-7d9c6-x2x4q --context prod
      kubesandbox why no-room-for-six --steps 7
      kubesandbox why nodes.yaml app.yaml --about deployment/web -n shop
      helm template ./chart | kubesandbox why snapshot.yaml - -o json
    """
    live = (
        LiveCluster(context, kubeconfig, [namespace] if namespace else []) if context or kubeconfig else None
    )
    if live and len(files) + bool(about) > 1:
        raise click.UsageError("With a live cluster, name at most one pod or KIND/NAME.")
    if not live and not files:
        raise click.UsageError("Give a FILE, or --context for a live cluster.")
    if live:
        about, files = about or "".join(files) or None, ()
    with playing.reading_input(), progress() as tell:
        subject = None if about is None else playing.read_subject("--about", about, namespace, "Pod")
        snapshot = live.snapshot(tell) if live else None
        scenario, notices = playing.read(
            files, seed, steps, namespace=namespace, nodes=nodes, report=tell, snapshot=snapshot
        )
        ending = ending_of(scenario, steps, tell)
        if subject and not namespace:
            subject = ending.find(subject)
        advice = advise(ending.sim, about=subject, refused=ending.refused, report=tell)
        if subject and not advice.problems:
            ending.check_has(subject)
    if live:
        advice = aimed_at(advice, live.flags)
    if output == "json":
        click.echo(report.to_json(advice, notices, ending.imports))
    else:
        report.show_advice(advice, notices, ending.imports, subject)
    ctx.exit(1 if advice.problems else 0)
