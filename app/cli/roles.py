"""Commands that predict the role that a text calls for."""

import click

COMMANDS: list[click.Command] = []
