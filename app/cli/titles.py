"""Commands for job titles."""

import click

COMMANDS: list[click.Command] = []
