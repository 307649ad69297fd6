"""A copy of a store's quads in a new store. Oxigraph keeps the text of deleted triples, and such a copy has none."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import IO, cast

from pyoxigraph import RdfFormat, Store

BYTES_PER_BATCH = 128 * 2**20


class _Batches:
    """Takes N-Quads as a file would, and loads one batch while the next is read."""

    def __init__(self, target: Store, loader: ThreadPoolExecutor) -> None:
        self._target, self._loader = target, loader
        self._pending = bytearray()
        self._loading: Future[None] | None = None
        self.count = 0

    def write(self, text: bytes) -> int:
        self._pending += text
        if len(self._pending) >= BYTES_PER_BATCH and b"\n" in text:
            self.load()
        return len(text)

    def flush(self) -> None:
        """A batch is loaded only when it is full."""

    def load(self) -> None:
        self.wait()
        whole = self._pending.rfind(b"\n") + 1
        batch, self._pending = bytes(memoryview(self._pending)[:whole]), self._pending[whole:]
        self._loading = self._loader.submit(self._target.bulk_load, batch, RdfFormat.N_QUADS, lenient=True)
        self.count += 1

    def wait(self) -> None:
        if self._loading:
            self._loading.result()


def rebuild(source: Store, folder: Path) -> None:
    target = Store(str(folder))
    with ThreadPoolExecutor(1) as loader:
        batches = _Batches(target, loader)
        source.dump(cast(IO[bytes], batches), RdfFormat.N_QUADS)
        batches.load()
        batches.wait()
    if batches.count > 1:
        target.optimize()
    target.flush()
