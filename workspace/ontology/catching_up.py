"""Keeps reviewed changes when a file is loaded that was exported before them.

Each amendment is stored as the axioms that it removed and added, and leaves its mark among the ontology's annotations.
Exports carry the marks, so a file shows which amendments it lacks.
"""

import hashlib
from collections.abc import Set

from pyoxigraph import Literal, RdfFormat

from ...loaders.owl.axioms import Axiom, names_in
from ...loaders.owl.document import Document
from ...loaders.owl.names import CT, OWL, RDF, RDFS, OntologyError
from ...store.draft import Draft
from ...store.terms import Iri, ct, describe, mint
from ...store.view import View
from .wording import named, some_of

KEPT = (
    "The file was exported before `backbone apply`, and the reviewed changes that it lacks are kept. "
    "Export again to see them in Protégé, or to change them."
)


def marked(old: Document, new: Document) -> Document:
    """The digest tells this amendment from one that was undone."""
    number = max(_marks(old), default=(0, ""))[0] + 1
    digest = hashlib.sha256("\n".join([*old.paragraphs(), *new.paragraphs()]).encode()).hexdigest()[:12]
    return Document({*new.axioms, Axiom(new.iri, CT.amendment, Literal(f"{number}-{digest}"))})


def record_amendment(draft: Draft, old: Document, new: Document) -> None:
    node = mint("amendment", max(_marks(new))[1])
    removed, added = (Document(one.axioms - other.axioms).paragraphs() for one, other in ((old, new), (new, old)))
    lines = describe(node, a=ct("Amendment"), removedStatements=removed, addedStatements=added)
    draft.change("edits", draft.lines("edits", [node]), lines)


def caught_up(given: Document, in_use: Document, view: View, source: str) -> Document:
    """With each later amendment of the backbone in use made again. Another ontology is left as it is."""
    if in_use.iri not in given.about:
        return given
    shared = max(_marks(given) & _marks(in_use), default=(0, ""))
    for _, mark in sorted(mark for mark in _marks(in_use) if mark > shared):
        for record in view.records("edits", [mint("amendment", mark)]).values():
            removed, added = (
                Document.parse("\n".join(record.all(name)), RdfFormat.N_TRIPLES).axioms
                for name in ("removedStatements", "addedStatements")
            )
            if clashing := _clashing(given, removed, added):
                names = [named(given if name in given.about else in_use, name) for name in sorted(clashing)]
                raise OntologyError(
                    f"{source} was exported before `backbone apply`, and both changed {some_of(names)}. "
                    "Export again, and repeat your edit on that file in Protégé. Nothing was changed."
                )
            given = Document((given.axioms - removed) | added)
    return given


def _marks(document: Document) -> set[tuple[int, str]]:
    texts = (own.value for _, said, own in document.axioms if said == CT.amendment and isinstance(own, Literal))
    return {(int(number), text) for text in texts if (number := text.partition("-")[0]).isdecimal()}


def _clashing(given: Document, removed: Set[Axiom], added: Set[Axiom]) -> set[Iri]:
    """The classes of which the file changed the same value, needs one that was removed, or lacks one that is needed."""
    replaced = {axiom[:2] for axiom in removed - given.axioms}
    reworded = {axiom.subject for axiom in added - given.axioms if axiom[:2] in replaced}
    rest = given.axioms - removed
    used = {name for axiom in rest for name in names_in(axiom)}
    needed = {axiom.subject for axiom in added if axiom.predicate != CT.amendment}
    needed |= {axiom.object for axiom in added if axiom.predicate == RDFS.subClassOf}
    missing = needed - _classes(rest | added) - {CT.Competency}
    return {name for name in reworded | missing | (_classes(removed) & used) if isinstance(name, Iri)}


def _classes(axioms: Set[Axiom]) -> set[Iri]:
    return set(Document(axiom for axiom in axioms if axiom.predicate == RDF.type).of_type(OWL.Class))
