"""The files beside the graph that could tell of a forgotten student."""

import csv
import mmap
import re
import shutil
from pathlib import Path

from ...embeddings.vector_cache import VectorCache
from ...loaders.report import Refusal
from ...store.terms import Iri
from ..reader import Reader
from ..sources import stored_transcripts
from .erasing import StudentId

DELETED_WHOLE = ("cache", "uploads")
WITHOUT_IDS = ("generations", "vectors", "models", "CURRENT", "published.json")
REPORT_HEADER = ",".join(Refusal._fields).encode()


def drop_vectors(reader: Reader, student: Iri) -> None:
    """Those of the titles that only transcripts give. Any that another student needs is encoded again."""
    attempts = [
        attempt for transcript in stored_transcripts(reader.view, [student]).values() for attempt in transcript.attempts
    ]
    codes = {attempt.listing.course for attempt in attempts}
    topics = {reader.topics[attempt.listing.iri] for attempt in attempts if attempt.listing.iri in reader.topics}
    courses = reader.courses(codes | topics).values()
    if texts := [course.text for course in courses if course.is_topic or not course.described_by_catalogue]:
        for file in (reader.root / "vectors").glob("*.sqlite"):
            VectorCache(file).drop(texts)


def sweep(root: Path, student: Iri) -> list[Path]:
    """Returns the files that name the student and are not competrace's to change."""
    for name in DELETED_WHOLE:
        _empty(root / name)
    sought, left = StudentId(student), []
    for top in (path for path in root.iterdir() if path.name not in WITHOUT_IDS):
        for path in filter(Path.is_file, (top, *top.rglob("*"))):
            if not (sought.pattern.search(path.name) and sought.distinctive) and not _names(path, sought):
                continue
            if top.name == "journal":
                if sought.distinctive:
                    path.unlink()
            elif not _struck_from_report(path, sought) and sought.distinctive:
                left.append(path)
    return sorted(left)


def _empty(folder: Path) -> None:
    for path in folder.glob("*"):
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()


def _names(path: Path, sought: StudentId) -> bool:
    if not path.stat().st_size:
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return re.search(sought.pattern.pattern.encode(), content, re.IGNORECASE) is not None


def _struck_from_report(path: Path, sought: StudentId) -> bool:
    """Whether it is a report of refused rows, which then loses those that name the student."""
    with path.open("rb") as file:
        if REPORT_HEADER not in file.readline(100):
            return False
    with path.open(encoding="utf-8", errors="replace", newline="") as file:
        kept = [row for row in csv.reader(file) if not sought.pattern.search(" ".join(row[:1] + row[2:]))]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(kept)
    return True
