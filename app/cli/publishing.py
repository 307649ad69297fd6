"""Commands that reach another SPARQL server."""

import click

COMMANDS: list[click.Command] = []
