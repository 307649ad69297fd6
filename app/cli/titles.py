"""Commands for job titles."""

import click

from ...loaders.taxonomies.schemes import SCHEMES
from ...workspace.answer import Answer
from ...workspace.api import Workspace
from .matching import matches

scheme_option = click.option(
    "--scheme",
    type=click.Choice(list(SCHEMES), case_sensitive=False),
    help="Default: the first that is loaded of esco, onet, rome and occo.",
)


@click.group()
def titles() -> None:
    """Match job titles to occupations, and relate them to each other."""


@titles.command()
@scheme_option
@matches("TITLE", top=5)
def match(workspace: Workspace, texts: list[str], top: int, scheme: str | None) -> Answer:
    """List the occupations that a raw TITLE names, and say when that is unsure."""
    return workspace.titles.match(texts, scheme=scheme, top=top)


COMMANDS = [titles]
