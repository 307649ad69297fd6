"""`Workspace.ontology`."""

from ..folder import Folder


class Ontology:
    """The backbone and the glossary, for an ontology engineer."""

    def __init__(self, workspace: Folder) -> None:
        self._workspace = workspace
