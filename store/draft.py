"""The writer's private copy of the store, which takes only differences and remembers what they touched."""

from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor

from pyoxigraph import NamedNode, RdfFormat, Store

from .named_queries import source
from .terms import Iri, graph_iri, states_type, subject_of
from .view import View

BULK_FROM = 5000
WHOLE_UP_TO = 600_000


class Draft(View):
    """Bulk writes run beside the caller, and a read waits for those to the graphs that it reads.

    `whole` has every line of a new store by subject, while it is small, which spares validation from reading them back.
    """

    def __init__(self, store: Store, generation: str, starts_empty: bool) -> None:
        super().__init__(store, generation)
        self.touched: dict[str, set[Iri]] = defaultdict(set)
        self.untyped: set[Iri] = set()
        self.whole: dict[str, list[str]] | None = defaultdict(list) if starts_empty else None
        self._added = 0
        self._writer = ThreadPoolExecutor(1)
        self._writing: dict[str, Future[None]] = {}

    def change(self, graph: str, old: Iterable[str], new: Iterable[str]) -> set[Iri]:
        """Turn the `old` lines of a graph into the `new`; return the subjects that differ."""
        before, after = set(old), set(new)
        removed, added = before - after, after - before
        if not removed and not added:
            return set()
        self.settle(graph)
        name = NamedNode(graph_iri(graph))
        if removed:
            deletion = source("internal/delete").replace("<urn:graph>", str(name))
            self.store.update(deletion.replace("# triples", "\n".join(removed)))
        document = "\n".join(added)
        if len(added) >= BULK_FROM:
            self._writing[graph] = self._writer.submit(
                self.store.bulk_load, document, RdfFormat.N_TRIPLES, to_graph=name, lenient=True
            )
        else:
            self.store.load(document, RdfFormat.N_TRIPLES, to_graph=name)
        return self._remember(graph, removed, added)

    def replace(self, graph: str, new: Iterable[str]) -> set[Iri]:
        return self.change(graph, self.lines(graph), new)

    def settle(self, graph: str | None = None) -> None:
        """Wait until one graph, or all, holds what was written to it."""
        for name, pending in list(self._writing.items()):
            if graph in (None, name):
                pending.result()

    def close(self) -> None:
        self._writer.shutdown(cancel_futures=True)
        self._writing.clear()
        del self.store

    def _remember(self, graph: str, removed: set[str], added: set[str]) -> set[Iri]:
        by_subject: dict[str, list[str]] = defaultdict(list)
        for line in added:
            by_subject[line[1 : line.index(">")]].append(line)
        self._added += len(added)
        if self.whole is None or removed or self._added > WHOLE_UP_TO:
            self.whole = None
        else:
            for subject, lines in by_subject.items():
                self.whole[subject] += lines
        subjects = {*map(Iri, by_subject), *map(subject_of, removed)}
        self.touched[graph] |= subjects
        self.untyped.update(subject_of(line) for line in removed if states_type(line))
        return subjects

    def _run(self, text: str, graph: str | None = None) -> object:
        self.settle(graph)
        return super()._run(text, graph)
