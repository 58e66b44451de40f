"""`kubesandbox ask`: play files with no server, and answer a what-if about the cluster they leave."""

import click
lazy import msgspec

from sandbox.commands import playing
lazy from sandbox.advice.questions import Unanswerable, ask
lazy from sandbox.advice.questions.types import Question
lazy from sandbox.advice.reading import QUESTIONS, read_question
lazy from sandbox.report import advice as report
lazy from sandbox.report.ending import ending_of
lazy from sandbox.report.progress import progress


@click.command("ask", short_help="Answer a what-if, such as whether losing a node is survived.")
@click.argument("question")
@playing.files_argument
@click.option("--about", metavar="KIND/NAME", help="For replicas. A name alone is a Deployment's.")
@click.option("-n", "--namespace", help="For replicas, if not default; for quota-plan, if not all.")
@click.option("--like", metavar="NODE", help="For fewest-nodes: the node to copy, if not the commonest.")
@click.option("--cpu", metavar="QUANTITY", help="For fewest-nodes: each node's CPUs.")
@click.option("--memory", metavar="QUANTITY", help="For fewest-nodes: each node's memory.")
@playing.nodes_option
@playing.steps_option
@playing.seed_option
@playing.output_option
@click.pass_context
def command(
    ctx: click.Context,
    /,
    question: str,
    files: tuple[str, ...],
    nodes: tuple[str, ...],
    steps: int | None,
    seed: int | None,
    output: str,
    **options: str | None,
) -> None:
    """Play manifests or a scenario, then answer QUESTION by simulation, with the limiting reason.

    \b
    QUESTION is one of:
      replicas      How many more replicas of a workload fit?
      node-loss     Do we survive losing any one node?
      zone-loss     Do we survive losing any one zone?
      drain-each    Can every node be drained in turn?
      fewest-nodes  How few nodes of this size are enough?
      at-limits     What if every pod grows to its limit?
      quota-plan    Which ResourceQuota and LimitRange would fit?
      emptiable     Which nodes can I empty?

    FILE is as for `run`: a file, a folder, `-` or the name of a lesson.

    Exits with 0 once answered, but 1 if the answer is no; 2 if the input cannot be read or lacks what the
    question names; and 130 on Ctrl-C.

    \b
    Examples:
      kubesandbox ask node-loss nodes.yaml manifests/
      kubesandbox ask replicas --about deployment/web nodes.yaml app.yaml
      kubesandbox ask fewest-nodes --cpu 8 --memory 32Gi manifests/ -o json
    """
    with playing.reading_input(Unanswerable), progress() as tell:
        asked = _question(question, {name: value for name, value in options.items() if value is not None})
        scenario, notices = playing.read(files, seed, steps, nodes=nodes, report=tell)
        ending = ending_of(scenario, steps, tell)
        answer = ask(ending.sim, asked, tell)
    if output == "json":
        click.echo(report.to_json(answer, notices, ending.imports))
    else:
        report.show_answer(answer, notices, ending.imports)
    ctx.exit(1 if answer.holds is False else 0)


def _question(name: str, options: dict[str, str]) -> Question:
    if name not in QUESTIONS:
        raise click.UsageError(f"QUESTION comes first, and is one of {', '.join(QUESTIONS)}.")
    fields = QUESTIONS[name].__struct_fields__
    if "name" in fields:
        if "about" not in options:
            raise click.UsageError(f"{name} needs a workload, such as --about deployment/web.")
        workload = playing.read_subject(
            "--about", options.pop("about"), options.get("namespace"), "Deployment"
        )
        options |= msgspec.structs.asdict(workload)
    for option in options:
        if option not in fields:
            raise click.UsageError(f"{name} does not take --{option}.")
    return read_question({"question": name, **options})
