"""What the commands that need no server share. Imports are lazy, so that --help is instant."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import click

lazy from sandbox.advice.reading import subject
lazy from sandbox.advice.types import Report, Subject
lazy from sandbox.engine.records import Json
lazy from sandbox.formats.documents import Document
lazy from sandbox.formats.errors import InputError
lazy from sandbox.formats.files import STANDARD_INPUT, read_files
lazy from sandbox.formats.planning import Assumptions, scenario_from
lazy from sandbox.formats.scenarios import Scenario
lazy from sandbox.formats.sources import Source, read_source
lazy from sandbox.lessons import lessons
lazy from sandbox.report.screen import printable
lazy from sandbox.tuning import tune_interpreter

files_argument = click.argument("files", metavar="FILE...", nargs=-1, required=True)
output_option = click.option(
    "-o", "--output", type=click.Choice(["text", "json"]), default="text", show_default=True
)
nodes_option = click.option(
    "--nodes",
    metavar="SPEC",
    multiple=True,
    help="Add nodes, such as 3x4cpu,16Gi or 2xm5.large or kind. Can be repeated.",
)
context_option = click.option("--context", metavar="NAME", help="The kubeconfig context of a live cluster.")
kubeconfig_option = click.option("--kubeconfig", metavar="FILE", help="The kubeconfig of a live cluster.")
seed_option = click.option(
    "--seed", type=click.IntRange(0, 2**53 - 1), metavar="N", help="Draw names and ties from this seed."
)
steps_option = click.option(
    "--steps", type=click.IntRange(min=1), metavar="N", help="Play only the first N steps of a scenario."
)


class BadInput(click.ClickException):
    exit_code = 2


@contextmanager
def reading_input(*other_faults: type[Exception]) -> Iterator[None]:
    faults: tuple[type[Exception], ...] = (InputError, *other_faults)
    try:
        yield
    except faults as error:
        raise BadInput(printable(str(error))) from None


def read(
    files: Sequence[str],
    seed: int | None,
    steps: int | None = None,
    *,
    namespace: str | None = None,
    nodes: Sequence[str] = (),
    report: Report | None = None,
    snapshot: Json | None = None,
) -> tuple[Scenario, list[str]]:
    """The scenario to play, and notices of what was assumed."""
    tune_interpreter()
    if report:
        report(0, 1, "Reading")
    live = [[Source("the cluster", [Document(snapshot, "", 0)])]] if snapshot else []
    scenario, notices = scenario_from(live + _files_or_lesson(files), Assumptions(namespace, nodes))
    if steps and steps > len(scenario.steps):
        raise InputError(f"the last step is number {len(scenario.steps)}", field="--steps")
    return scenario if seed is None else replace(scenario, seed=seed), notices


def read_subject(option: str, written: str, namespace: str | None, usual_kind: str) -> Subject:
    """From `KIND/NAME`, or a name alone."""
    kind, _, name = written.rpartition("/")
    if not name or "/" in kind:
        raise InputError("expected NAME or KIND/NAME, such as deployment/web", field=option)
    try:
        return subject(kind or usual_kind, namespace or "default", name)
    except InputError as error:
        raise InputError(f"{error.message}; a namespace goes in --namespace", field=option) from None


def _files_or_lesson(files: Sequence[str]) -> list[list[Source]]:
    name = "".join(files[:1])
    could_be_a_slug = name.replace("-", "").isalnum() and len(name) < 100 and name != STANDARD_INPUT
    if len(files) > 1 or not could_be_a_slug or Path(name).exists():
        return read_files(files)
    if name not in lessons():
        raise InputError(f"no such file or lesson; the lessons are {', '.join(lessons())}", file=name)
    return [[read_source(name, lessons()[name].text)]]
