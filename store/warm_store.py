"""The latest generation as a query worker keeps it: open between queries, and in memory once that pays."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock, Thread

from pyoxigraph import RdfFormat, Store

from ..errors import CompetraceError
from .dumping import in_pieces
from .generations import Generations, Snapshot

IDLE_SECONDS = 0.5
COPY_AFTER_SECONDS = 2
MEMORY_PER_BYTE = 1.6


class WarmStore:
    """Oxigraph joins and sorts several times as fast in memory. No answer is kept.

    The copy is made beside the queries, if it fits in `room` bytes, when they have cost about as much as it will.
    """

    def __init__(self, room: float) -> None:
        self._room = room / MEMORY_PER_BYTE
        self._in_use = Lock()
        self._generations: Generations | None = None
        self._generation: str | None = None
        self._on_disk: Snapshot | None = None
        self._in_memory: Store | None = None
        self._spent, self._last_used = 0.0, 0.0
        Thread(target=self._let_go, daemon=True).start()

    @contextmanager
    def latest(self, root: Path) -> Iterator[Store]:
        with self._in_use:
            self._generations = generations = Generations(root)
            self._move_to(generations.current())
            if self._in_memory is not None:
                yield self._in_memory
                return
            snapshot = self._on_disk or generations.open()
            self._move_to(snapshot and snapshot.generation)
            self._on_disk, start, before = snapshot, time.thread_time(), self._spent
            try:
                yield snapshot.store if snapshot else Store()
            finally:
                self._spent, self._last_used = before + time.thread_time() - start, time.monotonic()
                if snapshot and before < COPY_AFTER_SECONDS <= self._spent:
                    Thread(target=self._copy, args=(snapshot, root), daemon=True).start()

    def _move_to(self, generation: str | None) -> None:
        if generation != self._generation:
            self._generation, self._on_disk, self._in_memory, self._spent = generation, None, None, 0.0

    def _copy(self, snapshot: Snapshot, root: Path) -> None:
        copy, size = Store(), 0

        def take(quads: bytes) -> None:
            nonlocal size
            if (size := size + len(quads)) > self._room or Generations(root).current() != snapshot.generation:
                raise OSError("too large, or out of date")
            copy.bulk_load(quads, RdfFormat.N_QUADS, lenient=True)

        with suppress(OSError, CompetraceError):
            if sum(file.stat().st_size for file in root.glob(f"*/{snapshot.generation}/*/*.sst")) <= self._room:
                in_pieces(snapshot.store, None, take)
                with self._in_use:
                    self._in_memory = copy if self._generation == snapshot.generation else self._in_memory

    def _let_go(self) -> None:
        """An open generation cannot be deleted, and a copy must not outlast a student who was forgotten."""
        while True:
            time.sleep(IDLE_SECONDS)
            with self._in_use, suppress(OSError, CompetraceError):
                if time.monotonic() - self._last_used >= IDLE_SECONDS:
                    self._on_disk = None
                if self._generations and self._in_memory is not None:
                    self._move_to(self._generations.current())
