"""The `kubesandbox` command."""

from importlib import import_module

import click

from sandbox.tuning import collect_seldom

_COMMANDS = ("serve", "run", "why", "ask", "compare", "snapshot", "export", "list", "kubeconfig")
_HELP = ("-h", "--help")
_INTERRUPTED = 130  # as shells report a process that SIGINT ended


class _Commands(click.Group):
    """Imports a subcommand only when it is asked for, so that `run` never pays for Django."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"sandbox.commands.{cmd_name}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] not in (*_HELP, "--version")):
            args = ["serve", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        collect_seldom()
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:  # click's own exit code for it is 1, which here means an answer
            click.echo("Interrupted.", err=True)
            ctx.exit(_INTERRUPTED)


@click.group(cls=_Commands, context_settings={"help_option_names": _HELP})
@click.version_option(package_name="kubesandbox", message="kubesandbox %(version)s")
def main() -> None:
    """A simulated Kubernetes cluster: watch quota, scheduling and eviction play out.

    With no command, `serve` is run.
    """
