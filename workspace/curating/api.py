"""`Workspace.curation`."""

from ..folder import Folder


class Curation:
    """Induction, review, decisions and augmentation."""

    def __init__(self, workspace: Folder) -> None:
        self._workspace = workspace
