"""`kubesandbox kubeconfig`: hand kubectl a sandbox, leaving the user's own kubeconfig alone."""

from pathlib import Path

import click

from sandbox.commands.data_folder import chosen_sandbox, data_dir_option, django_on
from sandbox.home import last_address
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
        sandbox = chosen_sandbox(sandbox_id)
        secret = tokens.mint(sandbox, can_edit=not view_only)
    click.echo(to_yaml(kubeconfig(url or last_address(), sandbox.id, secret)), nl=False)
