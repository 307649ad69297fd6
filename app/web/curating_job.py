"""Runs a decision that rescores in a process of its own, so that the server goes on answering."""

from pathlib import Path
from typing import Any

from ...store.workers import call_in_worker
from ...workspace.api import Workspace


def curate(folder: Path, use_case: str, *arguments: Any, **options: Any) -> list[str]:
    return call_in_worker(getattr(Workspace(folder).curation, use_case), *arguments, **options)
