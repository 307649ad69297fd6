"""Commands that link text to skills."""

import click

from ...workspace.answer import Answer
from ...workspace.api import Workspace
from .matching import matches

SCHEME = click.option(
    "--scheme", metavar="S", help="esco, rome, onet or occo. Default: the first of those that is loaded."
)
LANGUAGE = click.option(
    "--language", default="en", metavar="TAG", help="Of the labels, if several are loaded. Default: en."
)


@click.group()
def skills() -> None:
    """Link text and courses to the skills of a taxonomy."""


@skills.command()
@SCHEME
@LANGUAGE
@matches("TEXT", top=5)
def link(workspace: Workspace, texts: list[str], scheme: str | None, language: str, top: int) -> Answer:
    """Rank a taxonomy's skills for TEXT, and say which fit."""
    return workspace.skills.link(texts, scheme, top=top, language=language)


COMMANDS: list[click.Command] = [skills]
