"""Results that are costly to work out and follow from their key, kept on disk. Any of them may be deleted."""

import hashlib
import json
import uuid
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, TypeVar

import numpy as np

from .reader import Reader
from .settings import METHOD_VERSION

KEPT_PER_NAME = 2
T = TypeVar("T")
Arrays = dict[str, np.ndarray]


def cached_arrays(reader: Reader, name: str, key: str, build: Callable[[], Arrays]) -> Arrays:
    """`key` must change with whatever `build` depends on, the encoder apart."""

    def read(file: IO[bytes]) -> Arrays:
        with np.load(file) as arrays:
            return dict(arrays)

    def write(file: IO[bytes], arrays: Arrays) -> None:
        np.savez(file, allow_pickle=False, **arrays)

    return _cached(_path(reader, name, f"{reader.vectors.file.stem} {key}", ".npz"), build, read, write)


def cached_json(reader: Reader, name: str, key: str, build: Callable[[], Any]) -> Any:
    """Tuples come back as lists."""
    return _cached(
        _path(reader, name, key, ".json"), build, json.load, lambda file, value: file.write(json.dumps(value).encode())
    )


def _path(reader: Reader, name: str, key: str, suffix: str) -> Path:
    return (
        reader.root / "cache" / name / f"{hashlib.sha256(f'{METHOD_VERSION} {key}'.encode()).hexdigest()[:24]}{suffix}"
    )


def _cached(
    path: Path, build: Callable[[], T], read: Callable[[IO[bytes]], T], write: Callable[[IO[bytes], T], object]
) -> T:
    with suppress(OSError, ValueError, EOFError, zipfile.BadZipFile), path.open("rb") as file:
        return read(file)
    value = build()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        pending = path.with_suffix(f".{uuid.uuid4().hex}")
        with pending.open("wb") as file:
            write(file, value)
        pending.replace(path)
        for old in sorted(path.parent.iterdir(), key=lambda kept: kept.stat().st_mtime_ns)[:-KEPT_PER_NAME]:
            old.unlink()
    return value
