"""`Workspace.titles`."""

from ..folder import Folder


class Titles:
    """Job titles against occupations and each other."""

    def __init__(self, workspace: Folder) -> None:
        self._workspace = workspace
