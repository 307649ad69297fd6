"""Commands that link text to skills."""

import click

COMMANDS: list[click.Command] = []
