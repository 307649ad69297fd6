"""Commands that split a broad skill into its parts."""

import click

COMMANDS: list[click.Command] = []
