"""A workspace's folder: its latest state to read, and commits to change it."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..errors import WorkspaceError
from ..store.generations import Generations
from ..store.progress import Progress, silent
from .arguments import Location
from .reader import Reader

DEFAULT_FOLDER = "competrace-workspace"


class Folder:
    def __init__(
        self, folder: Location | None = None, progress: Progress = silent, language: str | None = None
    ) -> None:
        self.language = language or os.environ.get("COMPETRACE_LANGUAGE") or "en"
        self.folder = Path(folder or os.environ.get("COMPETRACE_WORKSPACE") or DEFAULT_FOLDER).expanduser().resolve()
        self.generations = Generations(self.folder)
        self.progress = progress
        self._opened: Reader | None = None

    def reader(self) -> Reader:
        """The latest commit, which stays as it is for as long as the reader is kept."""
        opened = self._opened
        if opened is None or opened.view.generation != self.generations.current():
            snapshot = self.generations.open()
            if snapshot is None:
                raise WorkspaceError(
                    f"Nothing is loaded in {self.folder}. Start with `competrace load`, or name another --workspace."
                )
            opened = self._opened = Reader(snapshot, self.folder, self.progress)
        return opened

    def commit(self, summary: Callable[[], str], **how: Any) -> str | None:
        from .commit import commit

        return commit(self.generations, self.progress, summary, **how)
