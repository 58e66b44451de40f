"""What the commands that open the data folder share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
lazy import django
lazy from django.core.exceptions import ImproperlyConfigured
lazy from django.db import DatabaseError, connection

from sandbox.home import DATA_DIR_VARIABLE, data_dir, use_settings
lazy from sandbox.models import Sandbox

data_dir_option = click.option(
    "--data-dir",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help=f"Where sandboxes are kept. By default ${DATA_DIR_VARIABLE}, or else your user data folder.",
)


@contextmanager
def django_on(folder: Path | None) -> Iterator[None]:
    """Set Django up on the folder, and word what commonly goes wrong with it."""
    use_settings(folder)
    try:
        django.setup()
        yield
    except OSError as error:
        raise click.ClickException(f"Cannot use the data folder {data_dir()}: {error}") from None
    except DatabaseError as error:
        raise click.ClickException(f"Cannot use the database: {error}") from None
    except ImproperlyConfigured as error:
        raise click.ClickException(str(error)) from None


def stored_sandboxes() -> list[Sandbox]:
    """Latest first."""
    ever_served = Sandbox._meta.db_table in connection.introspection.table_names()
    return list(Sandbox.objects.order_by("-created")) if ever_served else []


def chosen_sandbox(sandbox_id: str | None) -> Sandbox:
    """The latest, without an ID."""
    for sandbox in stored_sandboxes():
        if sandbox_id in (None, sandbox.id):
            return sandbox
    which = f"no sandbox {sandbox_id}" if sandbox_id else "no sandbox"
    raise click.ClickException(f"There is {which} in {data_dir()}. `kubesandbox list` shows them all.")
