"""`Workspace.decomposition`."""

from ..folder import Folder


class Decomposition:
    def __init__(self, workspace: Folder) -> None:
        self.workspace = workspace
