"""`kubesandbox snapshot`: a live cluster as one file, with nothing secret in it."""

import click
lazy import msgspec

from sandbox.commands import playing
lazy from sandbox.formats.sources import UNREAD
lazy from sandbox.formats.yaml_out import to_yaml
lazy from sandbox.report.progress import progress
lazy from sandbox.report.screen import printable
lazy from sandbox.snapshots import LiveCluster


@click.command("snapshot", short_help="Print a live cluster as a file that the other commands take.")
@playing.context_option
@playing.kubeconfig_option
@click.option(
    "-n",
    "--namespace",
    "namespaces",
    multiple=True,
    help="One to try, if you may not list namespaces. Can be repeated.",
)
@click.option("-o", "--output", type=click.Choice(["yaml", "json"]), default="yaml", show_default=True)
def command(context: str | None, kubeconfig: str | None, namespaces: tuple[str, ...], output: str) -> None:
    """Read a cluster through your own kubectl, and print it with its usage. Nothing is written to it.

    Secrets are not read, and environment values are masked. What you may not read is left out, and named
    in the file. JSON is much quicker to load for a large cluster.

    \b
    Examples:
      kubesandbox snapshot --context prod > snapshot.yaml
      helm template shop ./chart | kubesandbox run snapshot.yaml - -n shop
    """
    with playing.reading_input(), progress() as tell:
        listing = LiveCluster(context, kubeconfig, namespaces).snapshot(tell)
    click.echo(
        to_yaml(listing).encode() if output == "yaml" else msgspec.json.encode(listing) + b"\n", nl=False
    )
    for line in listing["metadata"].get("annotations", {}).get(UNREAD, "").splitlines():
        click.echo(printable(line), err=True)
