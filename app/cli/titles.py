"""Commands for job titles."""

from pathlib import Path

import click

from ...loaders.lines import read_lines
from ...loaders.taxonomies.schemes import SCHEMES
from ...workspace.answer import Answer
from ...workspace.api import Workspace
from .evaluating import evaluate
from .matching import matches
from .options import lists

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


@titles.command()
@click.option(
    "--among", metavar="FILE", help="The titles to rank, one per line. Default: the postings and occupations."
)
@scheme_option
@matches("TITLE", top=10)
def similar(workspace: Workspace, texts: list[str], top: int, among: str | None, scheme: str | None) -> Answer:
    """Rank titles by how related they are to TITLE."""
    return workspace.titles.similar(texts, None if among is None else read_lines(Path(among)), scheme=scheme, top=top)


@evaluate.command("titles")
@click.option(
    "--gold", metavar="PATH", multiple=True, help="A table of titles and occupations, or a folder of judgements."
)
@scheme_option
@lists(whole=True)
def evaluate_titles(workspace: Workspace, gold: tuple[str, ...], scheme: str | None) -> Answer:
    """Measure title matching and relatedness."""
    return workspace.titles.evaluate_gold(gold, scheme=scheme)


COMMANDS = [titles]
