import atexit
import os
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click
lazy from django.conf import settings

from sandbox.commands.data_folder import data_dir_option, django_on
from sandbox.home import DEFAULT_PORT, data_dir
lazy from sandbox import server


@click.command("serve")
@click.option(
    "--port", type=click.IntRange(0, 65535), help=f"By default {DEFAULT_PORT}, or the next free one."
)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--room", is_flag=True, help="Let other computers on this network join, as a class does.")
@data_dir_option
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
def command(port: int | None, host: str, room: bool, folder: Path | None, no_browser: bool) -> None:
    """Start the server and open the page."""

    def announce(address: str) -> None:
        click.echo(f"kubesandbox is at {address}/")
        home = "the database at DATABASE_URL" if os.environ.get("DATABASE_URL") else data_dir()
        click.echo(f"Sandboxes are kept in {home}. Ctrl-C stops the server, and loses nothing.")
        if room:
            click.echo(
                f"The room's address is {settings.ROOM_ADDRESS}/, unencrypted. Anyone there can use it."
            )
        if not no_browser:
            open_in_browser(address)

    with serving():
        listener = server.listen("0.0.0.0" if room else host, port)
        with django_on(folder):
            server.serve(listener, announce, room=room)


def open_in_browser(address: str) -> None:
    """A text browser would hold up the thread that opens it, and others take a moment to start."""
    opener = threading.Thread(target=webbrowser.open, args=(address,), daemon=True)
    opener.start()
    atexit.register(opener.join, 2)


@contextmanager
def serving() -> Iterator[None]:
    try:
        with suppress(KeyboardInterrupt):
            yield
    except server.CannotServe as error:
        raise click.ClickException(str(error)) from None
