"""Text to unit vectors, through a cache on disk so that no text is encoded twice."""

import hashlib
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..errors import EncoderError
from ..store.progress import Progress, silent
from .onnx_encoder import REPOSITORY, WEIGHTS, OnnxEncoder
from .spreading import spread
from .torch_encoder import TorchEncoder
from .vector_cache import VectorCache

DEFAULT_ENCODER = "default"
TEXTS_PER_BATCH = 512
Matrix = NDArray[np.float64]


def unit(vectors: Matrix) -> Matrix:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def encoder_identity(encoder: str) -> str:
    """Changes when a model folder's files do, so that a retrained model meets none of its old vectors."""
    folder = Path(encoder)
    files = sorted(path for path in folder.rglob("*") if path.is_file()) if folder.is_absolute() else []
    stamps = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return hashlib.sha256(repr((encoder, stamps)).encode()).hexdigest()[:16]


class Encoding:
    """Texts to packed vectors, by a model that is loaded at first need. Only its name is sent to a cluster."""

    def __init__(self, encoder: str) -> None:
        self._name, self.identity = encoder, encoder_identity(encoder)

    def __call__(self, texts: Sequence[str]) -> list[bytes]:
        return [vector.astype("<f4").tobytes() for vector in self._encoder.encode(texts)]

    def __reduce__(self) -> tuple[object, ...]:
        return _on_a_worker, (self._name, self.identity)

    @cached_property
    def _encoder(self) -> OnnxEncoder | TorchEncoder:
        return OnnxEncoder() if self._name == DEFAULT_ENCODER else TorchEncoder(self._name)


@lru_cache(2)
def _on_a_worker(encoder: str, identity: str) -> Encoding:
    if (encoding := Encoding(encoder)).identity != identity:
        raise EncoderError(
            f"A worker does not see the same files in {encoder} as this machine. Nothing was changed.\n"
            "Put the model in a folder that all machines share, under one path."
        )
    return encoding


def _batches(texts: Sequence[str]) -> list[Sequence[str]]:
    return [texts[start : start + TEXTS_PER_BATCH] for start in range(0, len(texts), TEXTS_PER_BATCH)]


def _unpacked(vectors: list[bytes]) -> NDArray[np.float32]:
    return np.frombuffer(b"".join(vectors), dtype="<f4").reshape(len(vectors), -1)


class Vectors:
    def __init__(self, folder: Path, encoder: str, progress: Progress = silent, *, saves: bool = True) -> None:
        self._encoding = Encoding(encoder)
        self.file = folder / f"{self._encoding.identity}.sqlite"
        self.model = f"{REPOSITORY}/{WEIGHTS}" if encoder == DEFAULT_ENCODER else encoder
        self._saves, self._progress = saves, progress

    def of(self, texts: Sequence[str], task: str = "Encoding text") -> Matrix:
        """A row per text; `texts` may not be empty."""
        return unit(self._raw(texts, task).astype(float))

    def compact(self, texts: Sequence[str], task: str) -> NDArray[np.float32]:
        """As `of`, in half the memory."""
        raw = self._raw(texts, task)
        return raw / np.sqrt(np.einsum("ij,ij->i", raw, raw))[:, None]

    def passing(self, texts: Sequence[str]) -> Matrix:
        """As `of`, for texts that are too many or too private to keep: the cache is neither read nor written."""
        vectors = [vector for batch in spread(self._encoding, _batches(texts)) for vector in batch]
        return unit(_unpacked(vectors).astype(float))

    def mark_personal(self, texts: Sequence[str]) -> None:
        """Texts that could tell of a person, whose vectors go whenever anyone is forgotten."""
        if self._saves and texts:
            VectorCache(self.file).mark_personal(texts)

    def _raw(self, texts: Sequence[str], task: str) -> NDArray[np.float32]:
        cache, distinct = VectorCache(self.file), dict.fromkeys(texts)
        found = cache.read(distinct)
        if missing := [text for text in distinct if text not in found]:
            self._progress(task, 0, len(missing))
            known, batches = len(found), _batches(missing)
            for batch, vectors in zip(batches, spread(self._encoding, batches)):
                found |= (encoded := dict(zip(batch, vectors)))
                if self._saves:
                    cache.save(encoded)
                self._progress(task, len(found) - known, len(missing))
        return _unpacked([found[text] for text in texts])
