"""Vectors on disk, by the hash of their text. Whatever is damaged is left out, and so is encoded again."""

import hashlib
import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

WAIT_SECONDS = 60
# A changed byte in the header or the schema shows as a read-only file, or as an error in sound SQL.
DAMAGE = ("SQLITE_CORRUPT", "SQLITE_CORRUPT_INDEX", "SQLITE_NOTADB", "SQLITE_READONLY", "SQLITE_ERROR")
LAST_CHECKSUM = b"\xff" * 4


def text_key(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()


def _sealed(key: bytes, vector: bytes) -> bytes:
    return key + zlib.crc32(vector, zlib.crc32(key)).to_bytes(4)


def _intact(cache: sqlite3.Connection, texts: Iterable[str]) -> dict[str, bytes]:
    found = {}
    for text in texts:
        key = text_key(text)
        for stored, vector in cache.execute(
            "SELECT key, vector FROM vectors WHERE key BETWEEN ? AND ?", (key, key + LAST_CHECKSUM)
        ):
            if isinstance(vector, bytes) and stored == _sealed(key, vector):
                found[text] = vector
    return found


def _mark(cache: sqlite3.Connection, texts: Iterable[str]) -> None:
    cache.execute("CREATE TABLE IF NOT EXISTS personal (key BLOB PRIMARY KEY) WITHOUT ROWID")
    cache.executemany("INSERT OR IGNORE INTO personal VALUES (?)", [(text_key(text),) for text in texts])


class DisorderedIndexError(Exception):
    """What was just saved cannot be found."""


class VectorCache:
    """SQLite does not notice a changed value, so a row's key ends in a checksum. Rows of early versions have none."""

    def __init__(self, file: Path) -> None:
        self._file = file

    def read(self, texts: Iterable[str]) -> dict[str, bytes]:
        with self._surviving_faults(), self._opened("BEGIN") as cache:
            return _intact(cache, texts)
        return {}

    def save(self, vectors: Mapping[str, bytes]) -> None:
        rows = [(_sealed(text_key(text), vector), vector) for text, vector in vectors.items()]
        with self._surviving_faults(), self._opened() as cache:
            cache.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
            if len(_intact(cache, vectors)) < len(vectors):
                raise DisorderedIndexError

    def mark_personal(self, texts: Iterable[str]) -> None:
        with self._surviving_faults(), self._opened() as cache:
            _mark(cache, texts)

    def drop_personal(self, texts: Iterable[str]) -> None:
        """These and all that were marked, so that no byte of them is left. A cache that cannot be changed is deleted."""
        try:
            with self._opened() as cache:
                _mark(cache, texts)
                keys = [(key, key + LAST_CHECKSUM) for (key,) in cache.execute("SELECT key FROM personal")]
                cache.executemany("DELETE FROM vectors WHERE key BETWEEN ? AND ?", keys)
                cache.execute("DROP TABLE personal")
        except (sqlite3.DatabaseError, UnicodeDecodeError):
            self._file.unlink(missing_ok=True)

    @contextmanager
    def _opened(self, begin: str = "BEGIN IMMEDIATE") -> Iterator[sqlite3.Connection]:
        """A writer takes its lock at once: SQLite does not wait for one who has read first."""
        self._file.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._file, timeout=WAIT_SECONDS)) as cache, cache:
            cache.text_factory = bytes
            cache.execute("PRAGMA secure_delete = ON")
            cache.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB NOT NULL)")
            cache.execute(begin)
            yield cache

    @contextmanager
    def _surviving_faults(self) -> Iterator[None]:
        """A damaged file is deleted. A busy, full or read-only disk only means that nothing is kept."""
        with suppress(OSError):
            try:
                yield
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorname in DAMAGE and os.access(self._file, os.W_OK):
                    self._file.unlink()
            except (UnicodeDecodeError, DisorderedIndexError):
                self._file.unlink()
