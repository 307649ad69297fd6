"""The options of commands that ask language models."""

import os
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from .options import Command, together

if TYPE_CHECKING:
    from ...curation.models import Model

model_options = together(
    click.option("--model", "model_names", multiple=True, metavar="NAME", help="A model to ask. Repeat it for each."),
    click.option(
        "--server",
        metavar="URL",
        help="Their OpenAI-compatible server. Default: $COMPETRACE_LLM_URL. A key is read from $COMPETRACE_LLM_KEY.",
    ),
    click.option("--models", "model_file", metavar="FILE", help="Models on several servers, in TOML."),
    click.option("--seconds", type=float, help="The time limit of one request. Default: 120."),
    click.option("--retries", type=int, help="After a time-out, 429 or server error. Default: 3."),
    click.option("--parallel", type=int, help="Requests at a time to each server. Default: 1."),
    click.option("--max-tokens", type=int, help="The longest answer, reasoning included. Default: 4096."),
    click.option("--schema/--no-schema", default=None, help="Have the server enforce the answer's form. Default: yes."),
    click.option("--prompts", metavar="DIR", help="A folder of prompt files to use in place of the built-in ones."),
)
LIMITS = ("seconds", "retries", "parallel", "max_tokens", "schema")


class Asked(NamedTuple):
    names: tuple[str, ...]
    models: "Callable[[], list[Model]]"
    is_configured: bool

    def if_any(self) -> "list[Model]":
        """For a command that can do without."""
        return self.models() if self.is_configured else []


def asks_models(command: Command) -> Command:
    """Adds the options, and passes the command `asked` and `prompts`."""

    @wraps(command)
    def run(*given: Any, model_names: tuple[str, ...], server: str | None, model_file: str | None, **rest: Any) -> Any:
        from ...curation.models import FILE_VARIABLE, configured

        limits = {name: rest.pop(name) for name in LIMITS}
        is_configured = bool(model_names or server or model_file or os.environ.get(FILE_VARIABLE))
        asked = Asked(model_names, lambda: configured(model_names, server, model_file, **limits), is_configured)
        return command(*given, asked=asked, **rest)

    return model_options(run)
