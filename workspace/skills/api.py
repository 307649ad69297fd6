"""`Workspace.skills`."""

from collections.abc import Iterable

from ..answer import Answer
from ..folder import Folder


class Skills:
    """Text against the skills of a taxonomy. With no `scheme`, it is the first loaded of ESCO, ROME, O*NET and OccO."""

    def __init__(self, workspace: Folder) -> None:
        self._workspace = workspace

    def link(
        self, texts: str | Iterable[str], scheme: str | None = None, *, top: int = 5, language: str = "en"
    ) -> Answer:
        """The `top` skills for each text, or all for 0. `fits` is false for those that the text probably does not mean."""
        from .linking import link_texts

        return link_texts(
            self._workspace.reader(), [texts] if isinstance(texts, str) else list(texts), scheme, language, top
        )
