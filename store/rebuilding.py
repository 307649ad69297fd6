"""A copy of a store's quads in a new store. Oxigraph keeps the text of deleted triples, and such a copy has none."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from pyoxigraph import RdfFormat, Store

from .dumping import in_pieces

BYTES_PER_BATCH = 128 * 2**20


def rebuild(source: Store, folder: Path) -> None:
    """One batch is loaded while the next is read."""
    target, loads = Store(str(folder)), list[Future[None]]()

    def load(batch: bytes) -> None:
        if loads:
            loads[-1].result()
        loads.append(loader.submit(target.bulk_load, batch, RdfFormat.N_QUADS, lenient=True))

    with ThreadPoolExecutor(1) as loader:
        in_pieces(source, None, load, BYTES_PER_BATCH)
        loads[-1].result()
    if len(loads) > 1:
        target.optimize()
    target.flush()
