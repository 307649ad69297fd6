"""Commands for the ontology engineer."""

import click

from ...workspace.api import Workspace
from .options import in_workspace


@click.group()
def backbone() -> None:
    """Choose the backbone."""


@backbone.command()
@click.argument("name")
@in_workspace
def use(workspace: Workspace, name: str) -> None:
    """Switch to the backbone NAME (default or paper), and rescore."""
    click.echo(
        f"Now using the {name} backbone." if workspace.use_backbone(name) else f"Already using the {name} backbone."
    )


COMMANDS = [backbone]
