"""`Workspace.titles`."""

from collections.abc import Sequence

from ..answer import Answer
from ..folder import Folder


class Titles:
    """Job titles against occupations and each other."""

    def __init__(self, workspace: Folder) -> None:
        self._workspace = workspace

    def match(
        self, titles: str | Sequence[str], *, scheme: str | None = None, top: int = 5, model: str | None = None
    ) -> Answer:
        """The `top` occupations for each raw title, or all of them for 0."""
        from .matching import match

        return match(self._workspace.reader(), titles, scheme, top, model)
