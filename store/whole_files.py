"""Writes a file so that a reader, or the next run after a crash, finds the old one or the new one whole."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO


@contextmanager
def replacing(path: Path, *, synced: bool = True, permissions: int = 0o666) -> Iterator[IO[bytes]]:
    """What can be made again need not be `synced` to the disk."""
    pending = path.with_suffix(f".{uuid.uuid4().hex}")
    try:
        with open(pending, "x+b", opener=partial(os.open, mode=permissions)) as file:
            yield file
            if synced:
                file.flush()
                os.fsync(file.fileno())
        pending.replace(path)
    finally:
        pending.unlink(missing_ok=True)
