"""`Workspace.ads`."""

from ..folder import Folder


class Ads:
    """Job ads that are pasted, not loaded."""

    def __init__(self, workspace: Folder) -> None:
        self._workspace = workspace
