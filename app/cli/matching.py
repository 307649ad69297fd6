"""What the commands that match texts share: one text or a file of them, and --top rows for each."""

import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from ...loaders.lines import lines_in, read_lines
from ...workspace.answer import Answer
from ...workspace.api import Workspace
from .options import Command, format_option, in_workspace
from .output import show


def texts_of(text: str | None, file: str | None, name: str) -> list[str]:
    if (text is None) == (file is None):
        raise click.UsageError(f"Give either {name} or --input FILE.")
    if file is None:
        return [(text or "").encode(errors="replace").decode()]
    if file == "-":
        return lines_in(sys.stdin.buffer.read().decode(errors="replace"), "The standard input")
    return read_lines(Path(file))


def matches(name: str, top: int) -> Callable[[Callable[..., Answer]], Command]:
    """Adds the argument `name`, --input, --top, --format and --workspace; calls command(workspace, texts, top=...)."""

    def decorate(command: Callable[..., Answer]) -> Command:
        @click.argument("text", metavar=f"[{name}]", required=False)
        @click.option("--input", "file", metavar="FILE", help="One text per line; - is the standard input.")
        @click.option(
            "--top",
            type=click.IntRange(min=0),
            default=top,
            metavar="N",
            help=f"Rows per text; 0 is all. Default: {top}.",
        )
        @format_option
        @in_workspace
        @wraps(command)
        def run(workspace: Workspace, text: str | None, file: str | None, layout: str, **options: Any) -> None:
            show(command(workspace, texts_of(text, file, name), **options), layout, None, whole=True)

        return run

    return decorate
