"""The command that copies the graph to another SPARQL server."""

import click

from ...workspace.api import Workspace
from .options import in_workspace


@click.command()
@click.argument("url")
@click.option("--update", metavar="URL", help="The server's address for SPARQL Update, if it is not found.")
@click.option("--graph-store", metavar="URL", help="Or its address for the Graph Store Protocol.")
@click.option("--replace", is_flag=True, help="Go on even if the copy there came from another workspace.")
@click.option("--withdraw", is_flag=True, help="Drop the copy from the server instead.")
@in_workspace
def publish(
    workspace: Workspace, url: str, update: str | None, graph_store: str | None, replace: bool, withdraw: bool
) -> None:
    """Copy the graph, student records included, to the SPARQL server at URL.

    It signs in with $COMPETRACE_ENDPOINT_USER and $COMPETRACE_ENDPOINT_PASSWORD, or $COMPETRACE_ENDPOINT_TOKEN.
    """
    publisher = workspace.publisher(url, update=update, graph_store=graph_store)
    if withdraw:
        done = publisher.withdraw(replace)
        click.echo(f"{done.address} holds no copy now. Graphs dropped: {len(done.dropped)}.")
        return
    done = publisher.publish(replace)
    changes = f"Graphs sent: {len(done.sent)}, dropped: {len(done.dropped)}."
    click.echo(
        f"{done.address} holds {done.triples:,} triples, in {done.graphs} graphs. "
        + (changes if done.sent or done.dropped else "It was already up to date.")
    )
    if done.kept_here:
        click.echo(f"Your own named graphs are not published: {', '.join(done.kept_here)}.")
    click.echo("Whoever may query that server can read the student records.", err=True)
    if not done.is_current:
        click.echo("The workspace changed meanwhile. Publish again to pass that on.", err=True)


COMMANDS = [publish]
