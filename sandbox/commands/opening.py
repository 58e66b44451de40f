"""`--open`: store what was played as a sandbox, and carry on with it in the browser."""

import click
lazy from django.core.management import call_command

from sandbox.commands.data_folder import django_on
from sandbox.commands.serve import open_in_browser, serving
from sandbox.formats.scenarios import Scenario
from sandbox.home import last_address
lazy from sandbox import sandboxes, server
lazy from sandbox.store import tokens


def open_scenario(scenario: Scenario, title: str) -> None:
    """With the server that has the data folder, or else with one that runs until Ctrl-C."""
    with django_on(None):
        call_command("migrate", verbosity=0, skip_checks=True)
        sandbox = sandboxes.replay(scenario, title)
        path = f"/s/{sandbox.id}/#token={tokens.mint(sandbox, can_edit=True)}"

    def announce(address: str) -> None:
        click.echo(f"It is open at {address}{path}", err=True)
        open_in_browser(address + path)

    with serving():
        try:
            server.serve(server.listen("127.0.0.1", None), announce)
        except server.AlreadyServing:
            announce(last_address())
