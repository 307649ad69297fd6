"""Triples that wait in a file, to be loaded in a few large steps.

Each bulk load makes the store merge its files again, which at millions of triples costs more than the loading.
"""

import uuid
from pathlib import Path

from pyoxigraph import NamedNode, RdfFormat, Store

FULL_AT_BYTES = 2**30


class Spool:
    def __init__(self, folder: Path, graph: NamedNode) -> None:
        self._path, self._graph = folder / f"{uuid.uuid4().hex}.nt", graph

    def add(self, document: str) -> None:
        with self._path.open("ab") as file:
            file.write(f"{document}\n".encode())

    @property
    def is_full(self) -> bool:
        return self._path.stat().st_size >= FULL_AT_BYTES

    @property
    def is_large(self) -> bool:
        """Too large for other loads to wait behind."""
        return self._path.stat().st_size >= FULL_AT_BYTES // 4

    def load_into(self, store: Store) -> None:
        store.bulk_load(path=self._path, format=RdfFormat.N_TRIPLES, to_graph=self._graph, lenient=True)
        self._path.unlink()
