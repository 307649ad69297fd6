"""Word vectors as GloVe publishes them: a word and its numbers on each line, the commonest word first."""

import gzip
import re
import zlib
from collections.abc import Container, Iterable, Iterator
from pathlib import Path
from typing import IO

import numpy as np

from ..errors import InputError
from .limits import require_modest_expansion

COMMON_WORDS = 50_000
MAX_DIMENSIONS = 2048
MAX_LINE_CHARACTERS = 2**16
SIZE_LINE = re.compile(r"\d+\s+\d+")
REMEDY = "Give one GloVe text file, such as glove.6B.100d.txt from https://nlp.stanford.edu/projects/glove/."


def read_glove(path: Path, wanted: Container[str]) -> dict[str, np.ndarray]:
    """By word in lower case: the wanted ones, and the commonest, for the texts that a model will meet later."""
    if path.suffix.lower() == ".zip":
        raise InputError(f"{path.name} is an archive. Unpack it.\n{REMEDY}")
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
            found = _vectors(path.name, _lines(file, path), wanted)
    except UnicodeDecodeError as error:
        raise InputError(f"{path.name} is not UTF-8 text.\n{REMEDY}") from error
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}.\n{REMEDY}") from error
    if not found:
        raise InputError(f"{path.name} holds no word vectors.\n{REMEDY}")
    return found


def _lines(file: IO[str], path: Path) -> Iterator[str]:
    packed, size = path.stat().st_size, 0
    while line := file.readline(MAX_LINE_CHARACTERS):
        require_modest_expansion(path.name, packed or size, size := size + len(line))
        yield line


def _vectors(name: str, lines: Iterable[str], wanted: Container[str]) -> dict[str, np.ndarray]:
    found: dict[str, np.ndarray] = {}
    width = 0
    for number, line in enumerate(lines, 1):
        if not (line := line.strip(" \t\n")) or (not width and SIZE_LINE.fullmatch(line)):
            continue
        word, _, rest = line.replace("\t", " ").partition(" ")
        word = word.lower()
        if width and (word in found or not (word in wanted or (len(found) < COMMON_WORDS and word.isalpha()))):
            continue
        cells = rest.split()
        if len(cells) > width > 0 and not _numbers(cells[:1]).size:
            continue  # The larger GloVe files have a few "words" with spaces in them.
        vector = _numbers(cells)
        width = width or min(len(vector), MAX_DIMENSIONS)
        if not width or len(vector) != width:
            expected = f"{width} numbers" if width else "its numbers"
            raise InputError(f"{name}, line {number:,} is not a word followed by {expected}.\n{REMEDY}")
        found[word] = vector
    return found


def _numbers(cells: list[str]) -> np.ndarray:
    """Empty unless all are finite numbers."""
    try:
        values = np.array(cells, dtype=np.float32)
    except ValueError:
        return np.empty(0)
    return values if np.isfinite(values).all() else np.empty(0)
