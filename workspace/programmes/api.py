"""`Workspace.programmes`."""

from ..folder import Folder


class Programmes:
    def __init__(self, workspace: Folder) -> None:
        self.workspace = workspace
