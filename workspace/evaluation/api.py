"""`Workspace.evaluation`."""

from ..folder import Folder


class Evaluation:
    def __init__(self, workspace: Folder) -> None:
        self.workspace = workspace
