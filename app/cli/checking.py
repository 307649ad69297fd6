"""Commands that check the rankings."""

import click

COMMANDS: list[click.Command] = []
