"""The part of a load that takes in edited ontology files."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from ...errors import InputError
from ...loaders.owl.imports import OntologyFile, read_with_imports
from ...loaders.report import FileReport
from ...store.draft import Draft
from ...store.view import View
from ..derive.pipeline import Changes
from ..folder import Folder
from ..merging import Tally
from ..reader import Reader
from ..settings import Settings
from .catching_up import KEPT, caught_up
from .documents import Documents
from .effect import Effect, Positions, effect_of
from .revision import Revision
from .sorting import sort_into_parts

SHOWN_DECISIONS = 10
SHOWN_LETTERS = 200


class OntologyLoad:
    """`effect` is there once the load is concluded or rehearsed."""

    revision: Revision
    effect: Effect

    def __init__(self, paths: Sequence[Path], workspace: Folder) -> None:
        if not paths:
            raise InputError("Name an ontology file.")
        self._workspace = workspace
        self._source = " with ".join(path.name for path in paths)
        self.read: list[OntologyFile] = read_with_imports(paths)
        self.files = [
            FileReport(file.path.name, "ontology", file.sha256, loaded=len(file.axioms)) for file in self.read
        ]
        self._before: Reader | None = None

    def adjust(self, settings: Settings) -> Settings:
        return settings

    def compare(self, view: View, tally: Tally) -> None:
        self._revise(view, tally)
        tally.notes += self.revision.notes

    def write(self, draft: Draft, tally: Tally, changes: Changes) -> None:
        self._revise(draft, tally)
        self.revision.write(draft, changes)
        if (changes.backbone or changes.glossary) and self._workspace.generations.current():
            self._before = self._workspace.reader()

    def conclude(self, tally: Tally) -> None:
        self._measure(self._workspace.reader())
        tally.notes += self.effect.notes + ([self.effect.summary()] if self.effect.axioms else [])
        if self.effect.figures["Students whose rank moves"]:
            most = "The largest move: {student} for {target}, from rank {rank_before} to {rank_after}."
            tally.notes.append(most.format(**self.effect.students[0]))
        said = 'Decision affected: {decision}, by {reviewer}. "{name}" is {change}: {outcome}.'
        tally.notes += [said.format(**row) for row in self.effect.decisions[:SHOWN_DECISIONS]]
        if len(self.effect.decisions) > SHOWN_DECISIONS:
            tally.notes.append(f"More decisions are affected: {len(self.effect.decisions) - SHOWN_DECISIONS:,}.")

    def require_no_later_edit(self) -> None:
        """For files that nobody has just saved or named: they may not overwrite what was edited since."""
        if not self._workspace.generations.current():
            return
        view, saved = self._workspace.reader().view, max(file.path.stat().st_mtime for file in self.read)
        for edit in view.select("internal/last_ontology_edit", "provenance"):
            if saved < datetime.fromisoformat(edit.time).timestamp():
                self.compare(view, Tally())
                if self.revision.new:
                    raise InputError(
                        f"{self._source} was not loaded, as it is older than commit {edit.commit} ({edit.change}) and "
                        "differs from the ontology in use. "
                        "Export again to start from that, or save the file to load it."
                    )

    def rehearse(self) -> Effect:
        self._workspace.reader()
        self._workspace.commit(str, edit=partial(self._alone, Tally()), rehearse=self._measure)
        return self.effect

    def apply(self) -> Effect:
        tally = Tally()
        generation = self._workspace.commit(
            lambda: f"load: {tally.summary() or 'settings changed'}", edit=partial(self._alone, tally), files=self.files
        )
        self._measure(self._workspace.reader())
        self.effect.generation = generation
        return self.effect

    def _alone(self, tally: Tally, draft: Draft) -> Changes:
        self.write(draft, tally, changes := Changes())
        return changes

    def _measure(self, after: Reader) -> None:
        before, self._before = self._before, None
        self.effect = effect_of(self.revision, Positions(before), Positions(before and after), after.view)

    def _revise(self, view: View, tally: Tally) -> None:
        documents, notes, source = Documents(view), list[str](), self._source
        given = sort_into_parts(self.read, documents, notes)
        if as_saved := given.get("backbone"):
            given["backbone"] = caught_up(as_saved, documents.get("backbone"), view, source)
        if is_behind := given.get("backbone") is not as_saved:
            source += ", with the reviewed changes that were applied since its export,"
        self.revision = Revision(documents, given, source)
        self.revision.check(self._workspace.progress)
        self.revision.notes += (notes if self.revision.new else []) + [KEPT] * is_behind
        for part, count in self.revision.unchanged.items():
            tally.counts[f"{part} axioms", "unchanged"] = count
        for part, action, axiom in self.revision.axioms:
            tally.count(
                f"{part} axioms", action, axiom if len(axiom) <= SHOWN_LETTERS else f"{axiom[:SHOWN_LETTERS]}..."
            )
