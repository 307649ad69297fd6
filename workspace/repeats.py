"""Files that a load need not read: the very ones that were last loaded into a graph which has not changed since."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..loaders.report import FileReport
from ..store.terms import graph_iri
from ..store.view import View
from .arrays import keep_arrays, kept_arrays
from .reader import Reader


class Reading(NamedTuple):
    """What a load reports of the files of one kind."""

    files: list[FileReport]
    institutions: list[str]
    records: int


class Repeatable:
    """The files for one graph, and `how` they are to be read. `earlier` is their reading, if they can be passed over."""

    def __init__(self, reader: Reader | None, graph: str, paths: Sequence[Path], how: object) -> None:
        self._graph, self._paths, self._how = graph, paths, how
        self._files = self._fingerprint()
        self._changes = self._changes_in(reader.view) if reader and self._files else ""
        self.earlier = self._recall(reader) if reader and self._files else None

    def is_overtaken(self, view: View) -> bool:
        """Whether another load has changed the graph since these files were passed over."""
        return self.earlier is not None and self._changes != self._changes_in(view)

    def remember(self, reader: Reader, made_by_this_load: bool, reading: Reading) -> None:
        if not self._files or self._files != self._fingerprint() or any(file.refusals for file in reading.files):
            return
        changes = self._changes_in(reader.view)
        if made_by_this_load or changes == self._changes:
            said = json.dumps([list(map(asdict, reading.files)), *reading[1:]])
            keep_arrays(reader, f"loaded-{self._graph}", self._files + changes, {"reading": np.array(said)})

    def _recall(self, reader: Reader) -> Reading | None:
        if (kept := kept_arrays(reader, f"loaded-{self._graph}", self._files + self._changes)) is None:
            return None
        files, *rest = json.loads(kept["reading"].item())
        return Reading([FileReport(**file) for file in files], *rest)

    def _changes_in(self, view: View) -> str:
        return repr(view.select("internal/commits_to", "provenance", written=graph_iri(self._graph)))

    def _fingerprint(self) -> str:
        """Empty where there is nothing that can be read twice. The loader says what is wrong with a file."""
        if not self._paths or not all(path.is_file() for path in self._paths):
            return ""
        try:
            return repr([version("competrace"), self._how, *((path.name, _hash(path)) for path in self._paths)])
        except OSError:
            return ""


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
