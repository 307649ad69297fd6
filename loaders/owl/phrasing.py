"""Axioms in the words that Protégé shows."""

import re
from collections.abc import Callable
from typing import Any

from pyoxigraph import Literal

from ...store.terms import Iri, local_name
from .axioms import REIFYING, Anonymous, Axiom, Blank, Items
from .names import OWL, RDF, RDFS, SWRL

Labelling = Callable[[str], str]
WORDS = {
    RDF.type: "Type",
    RDFS.subClassOf: "SubClassOf",
    OWL.equivalentClass: "EquivalentTo",
    OWL.disjointWith: "DisjointWith",
    OWL.someValuesFrom: "some",
    OWL.allValuesFrom: "only",
    OWL.hasValue: "value",
    OWL.hasSelf: "Self",
    OWL.complementOf: "not",
    OWL.datatypeComplementOf: "not",
    OWL.inverseOf: "inverse",
    **{OWL[f"{bound}{kind}Cardinality"]: bound for bound in ("min", "max") for kind in ("", "Qualified")},
    OWL.cardinality: "exactly",
    OWL.qualifiedCardinality: "exactly",
}
JOINING = {OWL.unionOf: " or ", OWL.intersectionOf: " and "}


def phrase(axiom: Axiom, label: Labelling) -> str:
    subject, predicate, value = axiom
    if predicate:
        return f"{_node(subject, label)} {_word(predicate, label)} {_node(value, label)}"
    assert isinstance(subject, Blank)
    if axiom.base is not axiom:
        return f"{phrase(axiom.base, label)}, annotated: {_pairs(subject, label, *REIFYING)}"
    if subject.get(RDF.type) == SWRL.Imp:
        return f"Rule: {_node(subject.get(SWRL.body), label)} -> {_node(subject.get(SWRL.head), label)}"
    return f"{local_name(subject.get(RDF.type)).removeprefix('All')}: {_pairs(subject, label)}"


def _word(predicate: Iri, label: Labelling) -> str:
    return WORDS.get(predicate) or label(predicate)


def _pairs(node: Blank, label: Labelling, *skipped: Iri) -> str:
    return "; ".join(
        _node(value, label) if predicate == OWL.members else f"{_word(predicate, label)} {_node(value, label)}"
        for predicate, value in node
        if predicate not in (RDF.type, *skipped)
    )


def _node(node: Any, label: Labelling) -> str:
    if isinstance(node, Anonymous):
        return "an anonymous individual"
    if isinstance(node, Iri):
        return name if re.fullmatch(r"\S+", name := label(node)) else f"'{name}'"
    if isinstance(node, Literal):
        if not node.language and not node.datatype.value.endswith("#string"):
            return node.value
        return f'"{node.value}"' + (f"@{node.language}" if node.language not in (None, "en") else "")
    if isinstance(node, Items):
        return ", ".join(_node(item, label) for item in node)
    if not isinstance(node, Blank):
        return "?"
    for predicate, word in JOINING.items():
        if isinstance(items := node.get(predicate), Items):
            return f"({word.join(_node(item, label) for item in items)})"
    if restricted := node.get(OWL.onProperty):
        filler = node.get(OWL.onClass) or node.get(OWL.onDataRange)
        parts = (_node(restricted, label), _pairs(node, label, OWL.onProperty, OWL.onClass, OWL.onDataRange))
        return f"({' '.join([*parts, *([_node(filler, label)] if filler else [])])})"
    return f"({_pairs(node, label)})"
