"""The part of a load that takes in edited ontology files."""

from collections.abc import Sequence
from pathlib import Path

from ...loaders.report import FileReport
from ...store.draft import Draft
from ...store.view import View
from ..derive.pipeline import Changes
from ..folder import Folder
from ..merging import Tally
from ..settings import Settings


class OntologyLoad:
    def __init__(self, paths: Sequence[Path], workspace: Folder) -> None:
        self.files: list[FileReport] = []

    def adjust(self, settings: Settings) -> Settings:
        return settings

    def compare(self, view: View, tally: Tally) -> None: ...

    def write(self, draft: Draft, tally: Tally, changes: Changes) -> None: ...
