"""The options that commands share."""

import os
from collections.abc import Callable
from functools import partial, wraps
from typing import Any

import click

from ...store.limits import Limits
from ...workspace.answer import Answer
from ...workspace.api import Workspace
from ...workspace.folder import DEFAULT_FOLDER
from .output import show
from .progress import ProgressBars

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]
format_option = click.option(
    "--format", "layout", type=click.Choice(["table", "csv", "json"]), default="table", help="Default: table."
)
top_option = click.option("--top", type=click.IntRange(min=0), metavar="N", help="Show the first N rows; 0 shows all.")


def together(*options: Decorator) -> Decorator:
    """As if they stood above a command in this order."""

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def pairs_option(*names: str, metavar: str, help: str, hint: str = "") -> Decorator:
    """A repeatable NAME=VALUE, passed as a dictionary with its names in lower case."""

    def read(context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
        if not all("=" in text for text in given):
            raise click.BadParameter(f"write {hint or metavar}")
        return {name.strip().lower(): value.strip() for name, _, value in (text.partition("=") for text in given)}

    return click.option(*names, multiple=True, metavar=metavar, callback=read, help=help)


def query_limits(start: str) -> Decorator:
    """Adds the options whose names are `start` and then seconds or megabytes."""
    limit = partial(click.option, show_default=True)
    return together(
        limit(
            f"{start}seconds", type=click.FloatRange(min=0, min_open=True), default=Limits.seconds, help="Time limit."
        ),
        limit(f"{start}megabytes", type=click.IntRange(min=1), default=Limits.megabytes, help="Memory limit."),
    )


def in_workspace(command: Command, default: str | None = None) -> Command:
    """Adds --workspace, and passes the command that Workspace first."""

    @click.option(
        "--workspace", metavar="DIR", help=f"Default: $COMPETRACE_WORKSPACE, or ./{default or DEFAULT_FOLDER}."
    )
    @wraps(command)
    def run(workspace: str | None, **options: Any) -> Any:
        context, bars = click.get_current_context(), ProgressBars()
        context.call_on_close(bars.close)
        named = workspace or context.find_root().params.get("workspace") or os.environ.get("COMPETRACE_WORKSPACE")
        return command(Workspace(named or default, bars), **options)

    return run


def in_language(command: Command) -> Command:
    """Adds --language to a command that is passed a Workspace."""

    @click.option(
        "--language",
        metavar="CODE",
        envvar=["COMPETRACE_LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"],
        default="en",
        help="Of a taxonomy's labels. Default: $COMPETRACE_LANGUAGE, or the locale's.",
    )
    @wraps(command)
    def run(workspace: Workspace, language: str, **options: Any) -> Any:
        workspace.language = language[:2].lower()
        return command(workspace, **options)

    return run


def lists(*, whole: bool = False) -> Callable[[Callable[..., Answer]], Command]:
    """Adds --workspace, --format and --top to a command that returns an Answer, and shows that."""

    def decorate(command: Callable[..., Answer]) -> Command:
        @format_option
        @top_option
        @in_workspace
        @wraps(command)
        def run(workspace: Workspace, layout: str, top: int | None, **options: Any) -> None:
            answer = command(workspace, **options)
            show(answer, layout, top, whole=whole)
            if answer.failed:
                raise SystemExit(1)

        return run

    return decorate
