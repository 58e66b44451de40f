from pathlib import Path

import click
lazy from django.db import transaction

from sandbox.commands.data_folder import data_dir_option, django_on, stored_sandboxes
from sandbox.home import data_dir, last_address
lazy from sandbox.store import tokens


@click.command("list")
@data_dir_option
@click.option("--url", help="The server's address. By default, the one at which it last ran.")
def command(folder: Path | None, url: str | None) -> None:
    """Print a new edit link to each sandbox, latest first."""
    with django_on(folder):
        sandboxes = stored_sandboxes()
        with transaction.atomic():
            secrets = [tokens.mint(sandbox, can_edit=True) for sandbox in sandboxes]
    if not sandboxes:
        click.echo(
            f"There are no sandboxes in {data_dir()}. `kubesandbox serve` opens the page that makes them."
        )
    address = (url or last_address()).rstrip("/")
    for sandbox, secret in zip(sandboxes, secrets, strict=True):
        click.echo(f"{sandbox.created:%Y-%m-%d %H:%M} UTC  {sandbox.title or 'Untitled'}")
        click.echo(f"  {address}/s/{sandbox.id}/#token={secret}")
