"""Commands for curriculum planners."""

import click

COMMANDS: list[click.Command] = []
