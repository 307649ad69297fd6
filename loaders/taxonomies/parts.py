"""A taxonomy is stored in parts, a graph each, so that a newer file replaces just what the older one said."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from pyoxigraph import Literal, NamedNode

from ...store.terms import Iri, Value, ct, describe
from ..report import CellError, FileReport
from .schemes import scheme_iri

SUPPLEMENT = "/supplement"
AS_SHIPPED = "Use the file as its publisher ships it."


@lru_cache(maxsize=2**17)
def given_iri(text: str, column: str) -> Iri:
    try:
        return Iri(NamedNode(text).value)
    except ValueError:
        raise CellError(column, "is not a URI", AS_SHIPPED) from None


def version_order(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"[0-9]{1,9}", version)))


@dataclass
class Part:
    """A part whose graph ends in SUPPLEMENT speaks only of subjects that the graph of the same name does not."""

    graph: str
    version: str
    language: str = ""
    lines: set[str] = field(default_factory=set)
    defines: set[Iri] = field(default_factory=set)
    refers: Counter[Iri] = field(default_factory=Counter)
    files: list[FileReport] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def scheme(self) -> str:
        return self.graph.partition("/")[0]

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256("\n".join(sorted(self.lines)).encode()).hexdigest()[:32]

    def say(self, subject: Iri, /, **properties: Value | Iterable[Value] | None) -> None:
        self.lines.update(describe(subject, **properties))

    def define(self, concept: Iri, kind: str, code: str = "", /, **properties: Value | Iterable[Value] | None) -> None:
        self.defines.add(concept)
        self.say(concept, a=ct(kind), skos_inScheme=scheme_iri(self.scheme), skos_notation=code, **properties)

    def link(self, subject: Iri, relation: str, other: Iri) -> None:
        self.lines.update(describe(subject, **{relation: other}))
        self.refers[subject] += 1
        self.refers[other] += 1

    def word(self, subject: Iri, /, **texts: str | Iterable[str]) -> None:
        """Texts in the part's language."""
        for name, given in texts.items():
            own = (given,) if isinstance(given, str) else given
            self.say(subject, **{name: [Literal(text, language=self.language) for text in own if text]})

    def name(self, concept: Iri, label: str, column: str, definition: str = "", others: Iterable[str] = ()) -> None:
        if not label:
            raise CellError(column, "is empty", "Every concept needs a label.")
        alternatives = (other for other in others if other != label)
        self.word(concept, skos_prefLabel=label, skos_definition=definition, skos_altLabel=alternatives)
