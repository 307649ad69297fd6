"""The writer's private copy of the store, which takes only differences and remembers what they touched."""

from collections import defaultdict
from collections.abc import Iterable

from pyoxigraph import NamedNode, RdfFormat, Store

from .named_queries import source
from .terms import Iri, graph_iri, subject_of
from .view import View

BULK_FROM = 10_000
WHOLE_UP_TO = 600_000


class Draft(View):
    """`whole` is every line of a new store while it is small, which spares validation from reading them back."""

    def __init__(self, store: Store, starts_empty: bool) -> None:
        super().__init__(store)
        self.touched: dict[str, set[Iri]] = defaultdict(set)
        self.untyped: set[Iri] = set()
        self.whole: list[str] | None = [] if starts_empty else None

    def change(self, graph: str, old: Iterable[str], new: Iterable[str]) -> set[Iri]:
        """Turn the `old` lines of a graph into the `new`; return the subjects that differ."""
        before, after = set(old), set(new)
        removed, added = before - after, after - before
        name = NamedNode(graph_iri(graph))
        if removed:
            deletion = source("internal/delete").replace("<urn:graph>", str(name))
            self.store.update(deletion.replace("# triples", "\n".join(removed)))
        if len(added) >= BULK_FROM:
            self.store.bulk_load("\n".join(added), RdfFormat.N_TRIPLES, to_graph=name, lenient=True)
        elif added:
            self.store.load("\n".join(added), RdfFormat.N_TRIPLES, to_graph=name)
        if self.whole is not None:
            self.whole = (
                self.whole + list(added) if not removed and len(self.whole) + len(added) <= WHOLE_UP_TO else None
            )
        subjects = set(map(subject_of, removed | added))
        if subjects:
            self.touched[graph] |= subjects
        self.untyped.update(subject_of(line) for line in removed if "-ns#type> <" in line)
        return subjects

    def replace(self, graph: str, new: Iterable[str]) -> set[Iri]:
        return self.change(graph, self.lines(graph), new)
