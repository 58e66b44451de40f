"""`kubesandbox kubeconfig`: hand kubectl a sandbox, leaving the user's own kubeconfig alone."""

from pathlib import Path

import click

from sandbox.commands.data_folder import data_dir_option, django_on, stored_sandboxes
from sandbox.home import data_dir, last_address
lazy from sandbox.formats.yaml_out import to_yaml
lazy from sandbox.kubeconfig import kubeconfig
lazy from sandbox.store import tokens


@click.command("kubeconfig", short_help="Print a kubeconfig for a sandbox's Kubernetes API.")
@click.argument("sandbox_id", metavar="[ID]", required=False)
@click.option("--view-only", is_flag=True, help="Let it read, and not write.")
@data_dir_option
@click.option("--url", help="The server's address. By default, the one at which it last ran.")
def command(sandbox_id: str | None, view_only: bool, folder: Path | None, url: str | None) -> None:
    """Print a kubeconfig for the sandbox with this ID, or for the latest one. It holds a new token.

    \b
    Example:
      kubesandbox kubeconfig > sandbox.kubeconfig
      kubectl --kubeconfig sandbox.kubeconfig get pods
    """
    with django_on(folder):
        sandbox = next((each for each in stored_sandboxes() if sandbox_id in (None, each.id)), None)
        if sandbox is None:
            which = f"no sandbox {sandbox_id}" if sandbox_id else "no sandbox"
            raise click.ClickException(
                f"There is {which} in {data_dir()}. `kubesandbox list` shows them all."
            )
        secret = tokens.mint(sandbox, can_edit=not view_only)
    click.echo(to_yaml(kubeconfig(url or last_address(), sandbox.id, secret)), nl=False)
