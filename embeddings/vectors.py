"""Text to unit vectors, through a cache on disk so that no text is encoded twice."""

import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .onnx_encoder import REPOSITORY, WEIGHTS, OnnxEncoder
from .torch_encoder import TorchEncoder

DEFAULT_ENCODER = "default"
TEXTS_PER_SAVE = 512
Matrix = NDArray[np.float64]
Progress = Callable[[str, int, int], None]


def silent(task: str, done: int, total: int) -> None:
    """Progress that nobody watches."""


def unit(vectors: Matrix) -> Matrix:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def encoder_identity(encoder: str) -> str:
    """Changes when a model folder's files do, so that a retrained model meets none of its old vectors."""
    folder = Path(encoder)
    files = sorted(path for path in folder.rglob("*") if path.is_file()) if folder.is_absolute() else []
    stamps = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return hashlib.sha256(repr((encoder, stamps)).encode()).hexdigest()[:16]


class Vectors:
    def __init__(self, folder: Path, encoder: str, progress: Progress = silent, *, saves: bool = True) -> None:
        self.file = folder / f"{encoder_identity(encoder)}.sqlite"
        self.model = f"{REPOSITORY}/{WEIGHTS}" if encoder == DEFAULT_ENCODER else encoder
        self._name, self._saves = encoder, saves
        self._progress = progress

    @cached_property
    def _encoder(self) -> OnnxEncoder | TorchEncoder:
        return OnnxEncoder() if self._name == DEFAULT_ENCODER else TorchEncoder(self._name)

    def of(self, texts: Sequence[str], task: str = "Encoding text") -> Matrix:
        """A row per text; `texts` may not be empty."""
        return unit(self._raw(texts, task).astype(float))

    def compact(self, texts: Sequence[str], task: str) -> NDArray[np.float32]:
        """As `of`, in half the memory."""
        raw = self._raw(texts, task)
        return raw / np.sqrt(np.einsum("ij,ij->i", raw, raw))[:, None]

    def passing(self, texts: Sequence[str]) -> Matrix:
        """As `of`, for texts that are too many or too private to keep: the cache is neither read nor written."""
        return unit(np.array(list(self._encoder.encode(texts)), dtype=float))

    def _raw(self, texts: Sequence[str], task: str) -> NDArray[np.float32]:
        self.file.parent.mkdir(parents=True, exist_ok=True)
        try:
            found = self._fetch(texts, task)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise
            self.file.unlink()
            found = self._fetch(texts, task)
        packed = b"".join(found[text] for text in texts)
        return np.frombuffer(packed, dtype="<f4").reshape(len(texts), -1)

    def _fetch(self, texts: Sequence[str], task: str) -> dict[str, bytes]:
        keys = {text: hashlib.blake2b(text.encode(), digest_size=16).digest() for text in texts}
        with closing(sqlite3.connect(self.file, timeout=60)) as cache:
            cache.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB NOT NULL)")
            rows = {
                text: cache.execute("SELECT vector FROM vectors WHERE key = ?", (key,)).fetchone()
                for text, key in keys.items()
            }
            found = {text: row[0] for text, row in rows.items() if row}
            missing = [text for text in keys if text not in found]
            for start in range(0, len(missing), TEXTS_PER_SAVE):
                batch = missing[start : start + TEXTS_PER_SAVE]
                self._progress(task, start, len(missing))
                found.update(zip(batch, (vector.astype("<f4").tobytes() for vector in self._encoder.encode(batch))))
                if not self._saves:
                    continue
                with cache:
                    cache.executemany(
                        "INSERT OR IGNORE INTO vectors VALUES (?, ?)", [(keys[text], found[text]) for text in batch]
                    )
            if missing:
                self._progress(task, len(missing), len(missing))
        return found
