"""Students in the order of a score."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..errors import InputError
from ..store.terms import Iri
from .answer import Answer
from .listing import source_notes
from .reader import Reader, Target
from .sources import stored_transcripts
from .standing import Standing, standings
from .yardstick import NO_IMPORTANCE, Yardstick, importance_factors

SCORES = ("fit", "ntacs", "tacs", "rcv", "gcs", "relvol", "gpa")
STUDENTS_PER_BATCH = 1000


class Scored(NamedTuple):
    student: str
    programme: str
    fit: float
    ntacs: float | None
    tacs: float | None
    rcv: float | None
    gcs: float | None
    relvol: float
    gpa: float | None
    projected_fit: float | None
    credits: float
    text_share: float | None
    stage: int
    institution: str
    iri: Iri


def scored_students(reader: Reader, target: Target) -> list[Scored]:
    """From the store for a followed target, and otherwise computed now."""
    return list(
        _stored(reader, target)
        if target.followed
        else computed_scores(Yardstick(reader, target), all_standings(reader))
    )


def _stored(reader: Reader, target: Target) -> Iterator[Scored]:
    for _, iri, identifier, programme, *figures, stage, institution in reader.view.select("ranking", target=target.iri):
        numbers = (float(figure) if figure else None for figure in figures)
        yield Scored._make((identifier, programme, *numbers, int(stage), reader.institutions[institution], Iri(iri)))


def all_standings(reader: Reader) -> Iterator[list[Standing]]:
    """In batches."""
    students = [Iri(row.student) for row in reader.view.select("internal/students", "transcripts")]
    for start in range(0, len(students), STUDENTS_PER_BATCH):
        reader.progress("Scoring students", start, len(students))
        yield standings(reader, stored_transcripts(reader.view, students[start : start + STUDENTS_PER_BATCH]).values())
    reader.progress("Scoring students", len(students), len(students))


def computed_scores(yardstick: Yardstick, batches: Iterable[list[Standing]]) -> Iterator[Scored]:
    reader = yardstick.reader
    for found in batches:
        yardstick.prepare(study.course for standing in found for study in standing.studies)
        for standing in found:
            coverage, projected, (tacs, ntacs, rcv, gcs), _ = yardstick.assess(standing)
            who = standing.transcript
            scores = (coverage.fit, ntacs, tacs, rcv, gcs, standing.relvol, standing.gpa, projected)
            evidence = (standing.credits, standing.text_share, standing.stage)
            yield Scored(
                who.identifier, who.programme, *scores, *evidence, reader.institutions[who.institution], who.student
            )


def rank(reader: Reader, target: Target, by: str = "fit") -> Answer:
    if by not in SCORES:
        raise InputError(f'There is no score "{by}". Rank by one of {", ".join(SCORES)}.')
    notes = [] if importance_factors(reader, target) else [NO_IMPORTANCE]
    if notes and by in ("ntacs", "tacs", "rcv", "gcs"):
        raise InputError(f"{NO_IMPORTANCE} Rank by fit, or load postings of another job type.")
    scored = scored_students(reader, target)
    notes += source_notes(reader, target)
    if not scored:
        notes = ["There is no student yet. Load some with: competrace load --transcripts FILE"]
    return as_answer(enumerate(in_order(scored, by), 1), notes)


def as_answer(ranked: Iterable[tuple[int, Scored]], notes: Iterable[str] = ()) -> Answer:
    return Answer(" ".join(("rank", *Scored._fields[:-1])), ((place, *row[:-1]) for place, row in ranked), notes)


def in_order(scored: Iterable[Scored], by: str) -> list[Scored]:
    """A student with no value for the score comes last; equal scores go by id."""
    return sorted(
        scored, key=lambda row: (getattr(row, by) is None, -(getattr(row, by) or 0), row.student, row.institution)
    )
