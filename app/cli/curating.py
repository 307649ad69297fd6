"""Commands that ask an LLM or a reviewer."""

import click

COMMANDS: list[click.Command] = []
