"""Many students' courses as arrays, so that a whole university is scored in about a second."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from ..scoring.fit import course_size
from ..scoring.many import Measure, Scores, Studies, assess_all
from ..store.terms import Iri
from .arrays import keep_arrays, kept_arrays
from .course import Course
from .reader import Reader
from .roster import roster
from .sources import stored_transcripts
from .standing import COUNTED, Standing, standings
from .yardstick import Yardstick

STUDENTS_PER_READ = 1000
CACHE = "roll"
FAILED_ROW, COUNTED_ROW, PROJECTED_ROW = range(3)
ROW = np.dtype([("kind", "i1"), ("course", "<i8"), ("points", "<f8"), ("credits", "<f8"), ("size", "<f8")])


class Roll:
    """`records`, `counted` and `projected` are as in a Standing, and their courses are indices into `courses`."""

    def __init__(self, own_rows: Sequence[np.ndarray], courses: Mapping[int, Course]) -> None:
        rows = np.frombuffer(b"".join(map(np.ndarray.tobytes, own_rows)), ROW)
        keys, course = np.unique(rows["course"], return_inverse=True)
        student = np.repeat(np.arange(len(own_rows)), [len(own) for own in own_rows])
        every = Studies(len(own_rows), student, course, rows["points"], rows["credits"], rows["size"])
        self.courses = [courses[key] for key in keys.tolist()]
        self.records = every.where(rows["kind"] != PROJECTED_ROW)
        self.counted = every.where(rows["kind"] == COUNTED_ROW)
        self.projected = every.where(rows["kind"] == PROJECTED_ROW)

    @classmethod
    def of(cls, found: Sequence[Standing], own_rows: Sequence[np.ndarray] | None = None) -> "Roll":
        courses = {study.course.iri: study.course for standing in found for study in standing.studies}
        return cls(own_rows or list(map(rows_of, found)), {_KEYS[iri]: course for iri, course in courses.items()})

    @cached_property
    def pci(self) -> np.ndarray:
        return np.array([course.pci or 0.0 for course in self.courses])

    def measure(self, yardstick: Yardstick) -> Measure:
        factors = yardstick.factors
        factor = np.array([factors.get(course.domain, 0.0) for course in self.courses]) if factors else None
        measure = Measure.of(yardstick.supports(self.courses), yardstick.weight, yardstick.breadth, self.pci, factor)
        return measure._replace(shifted_weight=yardstick.shifted_weight)

    def scores(self, yardstick: Yardstick) -> Scores:
        return assess_all(self.measure(yardstick), self.records, self.counted, self.projected)[0]


class _Keys(dict[str, int]):
    """A number for each course that is the same in every state of the graph."""

    def __missing__(self, iri: str) -> int:
        key = self[iri] = int.from_bytes(hashlib.blake2b(iri.encode(), digest_size=8).digest(), signed=True)
        return key


_KEYS = _Keys()


def rows_of(standing: Standing) -> np.ndarray:
    kinds = [(COUNTED_ROW if study.status == COUNTED else FAILED_ROW, study) for study in standing.records]
    kinds += [(PROJECTED_ROW, study) for study in standing.projected or ()]
    rows = np.array([(kind, _KEYS[study.course.iri], study.points, study.credits, 0) for kind, study in kinds], ROW)
    rows["size"] = course_size(rows["credits"], standing.standard)
    return rows


def digest_of(rows: np.ndarray) -> str:
    """Stored with each student. It names their rows in the cache, which therefore is never stale."""
    return hashlib.blake2b(rows.tobytes(), digest_size=12).hexdigest()


def whole_roll(reader: Reader) -> Roll:
    """Every student, in the order of the roster."""
    return reader.once(_whole_roll)


def _whole_roll(reader: Reader) -> Roll:
    students, known = roster(reader), _kept_rows(reader)
    missing = [student for student in students if student.digest not in known]
    for start in range(0, len(missing), STUDENTS_PER_READ):
        reader.progress("Reading transcripts", start, len(missing))
        batch = {student.iri: student.digest for student in missing[start : start + STUDENTS_PER_READ]}
        for standing in standings(reader, stored_transcripts(reader.view, batch).values()):
            known[batch[Iri(standing.transcript.student)]] = rows_of(standing)
    if missing:
        reader.progress("Reading transcripts", len(missing), len(missing))
        _keep_rows(reader, {student.digest: known[student.digest] for student in students})
    courses = {_KEYS[iri]: course for iri, course in reader.all_courses().items()}
    return Roll([known[student.digest] for student in students], courses)


def add_rows(reader: Reader, by_digest: Mapping[str, np.ndarray]) -> None:
    """Spare the next reader from reading these students. Rows of students who have changed since go in time."""
    students = int(reader.view.select("internal/student_count", "transcripts")[0].students)
    rows = {digest: own for digest, own in _kept_rows(reader).items() if digest not in by_digest} | dict(by_digest)
    _keep_rows(reader, dict(list(rows.items())[-students - len(by_digest) :]))


def _keep_rows(reader: Reader, by_digest: Mapping[str, np.ndarray]) -> None:
    arrays = {
        "digests": np.array(list(by_digest)),
        "ends": np.cumsum([len(rows) for rows in by_digest.values()]),
        "rows": np.frombuffer(b"".join(rows.tobytes() for rows in by_digest.values()), ROW),
    }
    keep_arrays(reader, CACHE, "", arrays)


def _kept_rows(reader: Reader) -> dict[str, np.ndarray]:
    kept = kept_arrays(reader, CACHE, "")
    return dict(zip(kept["digests"].tolist(), np.split(kept["rows"], kept["ends"][:-1]))) if kept else {}
