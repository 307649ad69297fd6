"""The backbone and the glossary, read from the store."""

from typing import NamedTuple

from ...embeddings.backbone import Branch, Node
from ...embeddings.glossary import Glossary, Kind, Skill
from ...store.terms import Iri, ct, local_name
from ...store.view import Record, View

KINDS = {ct(kind): kind for kind in Kind}


class BackboneClass(NamedTuple):
    """Level 1 is a job category, 2 a skill group and 3 a knowledge domain."""

    iri: Iri
    label: str
    definition: str
    parent: Iri
    level: int
    examples: tuple[str, ...]


def _records(view: View, graph: str) -> dict[Iri, Record]:
    """Without the engineer's own properties, one of which may also be called "example" or "definition"."""
    found: dict[Iri, Record] = {}
    for subject, predicate, value in view.select("internal/scored_statements", graph):
        found.setdefault(Iri(subject), Record()).setdefault(local_name(predicate), []).append(value)
    return dict(sorted(found.items()))


def backbone_classes(view: View) -> dict[Iri, BackboneClass]:
    """In the order of their IRIs, with the groups and categories that are still empty."""
    records = {iri: record for iri, record in _records(view, "backbone").items() if "definition" in record}
    found: dict[Iri, BackboneClass] = {}
    above = {ct("Competency")}
    for level in (1, 2, 3):
        found |= {
            iri: BackboneClass(iri, record.one("label"), record.one("definition"), parent, level, record.all("example"))
            for iri, record in records.items()
            for parent in above.intersection(record.all("subClassOf"))
        }
        above = {iri for iri, own in found.items() if own.level == level}
    return dict(sorted(found.items()))


def read_branches(view: View) -> dict[str, Branch]:
    """By domain."""
    classes = backbone_classes(view)
    nodes = {iri: Node(iri, own.label, own.definition, own.examples) for iri, own in classes.items()}
    return {
        iri: Branch(nodes[iri], nodes[own.parent], nodes[classes[own.parent].parent])
        for iri, own in classes.items()
        if own.level == 3
    }


def successors(view: View) -> dict[Iri, Iri]:
    """The present IRI of each class or skill that once had another."""
    return {Iri(former): Iri(present) for former, present in view.select("internal/former_iris")}


def read_glossary(view: View) -> Glossary:
    present = successors(view)
    return Glossary(
        Skill(
            iri,
            record.one("prefLabel"),
            kind,
            record.all("altLabel"),
            record.one("definition"),
            record.all("topic"),
            record.all("broader"),
            present.get(record.iri("inDomain"), record.one("inDomain")),
        )
        for iri, record in _records(view, "glossary").items()
        if (kind := next(filter(None, map(KINDS.get, map(Iri, record.all("type")))), None))
    )
