"""The option that spreads a command's work over a cluster."""

from functools import wraps
from typing import Any

import click

from ...embeddings.spreading import cluster
from .options import Command


def on_cluster(command: Command) -> Command:
    """Adds --scheduler."""

    @click.option(
        "--scheduler", metavar="ADDRESS", help="Encode and score on this Dask cluster, as in tcp://HOST:8786."
    )
    @wraps(command)
    def run(*arguments: Any, scheduler: str | None, **options: Any) -> Any:
        with cluster(scheduler):
            return command(*arguments, **options)

    return run
