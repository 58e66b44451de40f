"""`kubesandbox export`: a stored sandbox as a file."""

from pathlib import Path

import click

from sandbox.commands.data_folder import chosen_sandbox, data_dir_option, django_on
lazy from sandbox.history import exports


@click.command("export", short_help="Print a sandbox as a scenario, or as manifests.")
@click.argument("sandbox_id", metavar="[ID]", required=False)
@click.option("--manifests", is_flag=True, help="Print its present objects, and not how it came to them.")
@data_dir_option
def command(sandbox_id: str | None, manifests: bool, folder: Path | None) -> None:
    """Print the sandbox with this ID, or the latest one, as a scenario that replays to the same state.

    \b
    Examples:
      kubesandbox export > story.yaml && kubesandbox run story.yaml
      kubesandbox export --manifests > cluster.yaml
    """
    with django_on(folder):
        sandbox = chosen_sandbox(sandbox_id)
        text = exports.manifests_text(sandbox) if manifests else exports.scenario_text(sandbox)
    click.echo(text.encode(), nl=False)
