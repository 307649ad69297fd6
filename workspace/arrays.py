"""Results that are costly to work out and follow from their key, kept on disk. Any of them may be deleted."""

import hashlib
import json
import uuid
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import numpy as np

from .reader import Reader
from .settings import METHOD_VERSION

KEPT_PER_NAME = 2
DAMAGED = (OSError, ValueError, EOFError, zipfile.BadZipFile)
Arrays = dict[str, np.ndarray]


def cached_arrays(reader: Reader, name: str, key: str, build: Callable[[], Arrays]) -> Arrays:
    """`key` must change with whatever `build` depends on, the encoder apart."""
    if (arrays := kept_arrays(reader, name, key)) is None:
        keep_arrays(reader, name, key, arrays := build())
    return arrays


def kept_arrays(reader: Reader, name: str, key: str) -> Arrays | None:
    with suppress(*DAMAGED), _array_path(reader, name, key).open("rb") as file, np.load(file) as arrays:
        return dict(arrays)
    return None


def keep_arrays(reader: Reader, name: str, key: str, arrays: Arrays) -> None:
    _keep(_array_path(reader, name, key), lambda file: np.savez(file, allow_pickle=False, **arrays))


def cached_json(reader: Reader, name: str, key: str, build: Callable[[], Any]) -> Any:
    """Tuples come back as lists."""
    path = _path(reader, name, key, ".json")
    with suppress(*DAMAGED):
        return json.loads(path.read_bytes())
    value = build()
    _keep(path, lambda file: file.write(json.dumps(value).encode()))
    return value


def _array_path(reader: Reader, name: str, key: str) -> Path:
    return _path(reader, name, f"{reader.vectors.file.stem} {key}", ".npz")


def _path(reader: Reader, name: str, key: str, suffix: str) -> Path:
    stem = hashlib.sha256(f"{METHOD_VERSION} {key}".encode()).hexdigest()[:24]
    return reader.root / "cache" / name / f"{stem}{suffix}"


def _keep(path: Path, write: Callable[[IO[bytes]], object]) -> None:
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        pending = path.with_suffix(f".{uuid.uuid4().hex}")
        with pending.open("wb") as file:
            write(file)
        pending.replace(path)
        for old in sorted(path.parent.iterdir(), key=lambda kept: kept.stat().st_mtime_ns)[:-KEPT_PER_NAME]:
            old.unlink()
