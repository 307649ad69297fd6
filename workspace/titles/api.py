"""`Workspace.titles`."""

from collections.abc import Sequence

from ..answer import Answer
from ..folder import Files, Folder, paths_of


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

    def similar(
        self,
        titles: str | Sequence[str],
        among: Sequence[str] | None = None,
        *,
        scheme: str | None = None,
        top: int = 10,
        model: str | None = None,
    ) -> Answer:
        """The `top` titles most related to each, among those given or else the loaded postings and occupations."""
        from .similar import similar

        return similar(self._workspace.reader(), titles, among, scheme, top, model)

    def evaluate_gold(self, gold: Files, *, scheme: str | None = None, model: str | None = None) -> Answer:
        """MAP and MRR of `match` on each table, and of `similar` on each folder."""
        from .gold import evaluate_gold

        return evaluate_gold(self._workspace.reader(), paths_of(gold), scheme, model)
