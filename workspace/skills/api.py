"""`Workspace.skills`."""

from ..folder import Folder


class Skills:
    """Text against the skills of a taxonomy."""

    def __init__(self, workspace: Folder) -> None:
        self._workspace = workspace
