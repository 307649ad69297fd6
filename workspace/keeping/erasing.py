"""Takes students out of a draft: their records, all that is keyed by them, and their ids in people's text."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any
from urllib.parse import unquote

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Triple, parse

from ...loaders.rdf import graph_name
from ...loaders.taxonomies.schemes import CROSSWALK, SCHEMES, scheme_of
from ...store.draft import Draft
from ...store.terms import BASE, PREFIXES, Iri, ct
from ...store.view import View
from ..derive.pipeline import Changes
from ..merging import Revision
from ..sources import stored_transcripts
from ..writing_transcripts import write_transcripts
from .graphs import graph_names, is_stewards, is_wording, students_in
from .wording import register

STAND_IN = "FORGOTTEN"
MINTED = f"{BASE}/id/"
FROM_FILES = ("postings", "catalogue", "listings")
WITHOUT_PEOPLES_TEXT = {
    *(*FROM_FILES, *SCHEMES, CROSSWALK, "transcripts", "institutions", "vocabulary", "settings", "forgotten"),
    *("courses", "mentions", "market", "occupation-targets", "course-skills", "job-skills", "domain-links"),
    *("supports", "relevance", "standing", "scores", "careers"),
}
ONTOLOGY = ("backbone", "glossary")
FREE_TEXT = {PREFIXES["rdfs"] + "comment", ct("fileName")}
SAME_AS = {PREFIXES["owl"] + "sameAs", PREFIXES["schema"] + "sameAs", PREFIXES["skos"] + "exactMatch"}


class StudentId:
    """A `distinctive` id is sought everywhere. One such as 12 or NA is sought only in what people wrote freely."""

    def __init__(self, student: Iri) -> None:
        escaped = student.rpartition("/")[2]
        self.text = unquote(escaped)
        self.spellings = {self.text.lower(), escaped.lower()}
        self.distinctive = any(map(str.isdigit, self.text)) and len(self.text) >= (6 if self.text.isdigit() else 4)
        either = "|".join(map(re.escape, sorted(self.spellings)))
        self.pattern = re.compile(rf"(?:(?<![A-Za-z0-9])|(?<=\\[nrt]))(?:{either})(?![A-Za-z0-9])", re.IGNORECASE)

    def named_in(self, view: View, graph: str) -> list[Triple]:
        found = view.construct("internal/naming", graph, text=self.spellings)
        return [
            quad.triple
            for quad in parse(found, RdfFormat.N_TRIPLES)
            if self.pattern.search(f"{_text(quad.subject)} {_text(quad.object)}")
        ]


def erase(draft: Draft, students: Collection[Iri]) -> Changes:
    draft.settle()
    nodes = {node for student in students for node in _nodes_about(draft, student)}
    transcripts = stored_transcripts(draft, students)
    changes = Changes(listed_courses=write_transcripts(draft, Revision(transcripts)), removed_students=set(transcripts))
    _remove(draft, nodes)
    for student in students:
        _strike_id(draft, StudentId(student))
    return changes


def is_mentioned(view: View, student: Iri) -> bool:
    return any(_quads_at(view, NamedNode(student)))


def still_naming(view: View, student: Iri) -> dict[str, int]:
    """By graph, the triples from catalogues, postings and others' transcripts that hold the same word."""
    sought = StudentId(student)
    counts = {graph: len(sought.named_in(view, graph)) for graph in FROM_FILES if sought.distinctive}
    return {graph: count for graph, count in counts.items() if count}


def _text(term: object) -> str:
    return getattr(term, "value", "")


def _quads_at(view: View, node: NamedNode) -> Iterator[Quad]:
    yield from view.store.quads_for_pattern(node, None, None)
    yield from view.store.quads_for_pattern(None, None, node)


def _is_stewards_node(term: object) -> bool:
    return isinstance(term, NamedNode) and not (term.value.startswith(BASE) or scheme_of(term.value))


def _nodes_about(view: View, student: Iri) -> set[NamedNode]:
    """The student, what points to them and to no other student, and what competrace has pointing to that."""

    def is_about_another(node: NamedNode) -> bool:
        said = view.store.quads_for_pattern(node, None, None)
        return any(other != student for quad in said for other in students_in(quad))

    found, waiting = set[NamedNode](), [NamedNode(student)]
    while waiting:
        found.add(node := waiting.pop())
        for quad in _quads_at(view, node):
            other = quad.subject if quad.object == node else quad.object
            if is_stewards(graph_name(quad)):
                is_same = quad.predicate.value in SAME_AS
                belongs = _is_stewards_node(other) and (is_same or _text(quad.object) == student)
            else:
                belongs = quad.object == node and _text(other).startswith(MINTED)
            if belongs and isinstance(other, NamedNode) and other not in found and not is_about_another(other):
                waiting.append(other)
    return found


def _remove(draft: Draft, nodes: Iterable[NamedNode]) -> None:
    draft.settle()
    lines = defaultdict[str, set[str]](set)
    for quad in (quad for node in nodes for quad in _quads_at(draft, node)):
        lines[graph_name(quad)].add(f"{quad.triple} .")
    for graph, own in lines.items():
        draft.change(graph, own, [])


def _strike_id(draft: Draft, sought: StudentId) -> None:
    for graph in graph_names(draft):
        if is_stewards(graph) and (sought.distinctive or not is_wording(graph)):
            _strike_from_stewards(draft, graph, sought)
        elif graph.partition("/")[0] not in WITHOUT_PEOPLES_TEXT and (sought.distinctive or graph not in ONTOLOGY):
            named = sought.named_in(draft, graph)
            _strike(draft, graph, named if sought.distinctive else list(filter(_is_free_text, named)), sought)


def _strike_from_stewards(draft: Draft, graph: str, sought: StudentId) -> None:
    _remove(draft, _nodes_called(draft, graph, sought))
    _strike(draft, graph, sought.named_in(draft, graph), sought)
    if is_wording(graph) and graph in draft.touched:
        register(draft, [graph])
    if sought.distinctive and sought.pattern.search(graph):
        lines = draft.lines(graph)
        draft.change(graph, lines, [])
        draft.change(sought.pattern.sub(STAND_IN, graph), [], lines)
        draft.touched.pop(graph, None)  # Or the history would name it again.


def _strike(draft: Draft, graph: str, named: list[Triple], sought: StudentId) -> None:
    struck = (_struck(triple, sought, in_ontology=graph in ONTOLOGY) for triple in named)
    draft.change(graph, [f"{triple} ." for triple in named], [f"{triple} ." for triple in struck])


def _nodes_called(view: View, graph: str, sought: StudentId) -> set[NamedNode]:
    """A steward's nodes that have the id in their IRI, or as a whole value."""
    found = set()
    for triple in sought.named_in(view, graph) if sought.distinctive else ():
        found |= {term for term in (triple.subject, triple.object) if sought.pattern.search(_text(term))}
        if sought.pattern.fullmatch(_text(triple.object)):
            found.add(triple.subject)
    return set(filter(_is_stewards_node, found))


def _is_free_text(triple: Triple) -> bool:
    """A load's summary is made of counts."""
    return triple.predicate.value in FREE_TEXT and not _text(triple.object).startswith("load: ")


def _struck(triple: Triple, sought: StudentId, in_ontology: bool) -> Triple:
    def struck(term: Any) -> Any:
        text = sought.pattern.sub(STAND_IN, term.value)
        if isinstance(term, Literal):
            return Literal(text, language=term.language) if term.language or term == Literal(term.value) else term
        return NamedNode(text) if sought.distinctive and (in_ontology or _is_stewards_node(term)) else term

    return Triple(struck(triple.subject), triple.predicate, struck(triple.object))
