"""`Workspace.roles`."""

from ..folder import Folder


class Roles:
    def __init__(self, workspace: Folder) -> None:
        self.workspace = workspace
