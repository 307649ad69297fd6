"""Students in the order of a score."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..scoring.competency import figures
from ..scoring.ties import Place, places
from ..store.terms import Iri
from .answer import Answer
from .listing import source_notes
from .reader import Reader, Target
from .roll import whole_roll
from .roster import roster, student_count
from .standing import Standing, stored_standings
from .yardstick import NO_IMPORTANCE, Yardstick, importance_factors

SCORES = ("fit", "ntacs", "tacs", "rcv", "gcs", "relvol", "gpa")
READ_FROM_STORE_UP_TO = 3000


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
    best_rank: int | None
    worst_rank: int | None
    tied_rank: int | None
    iri: Iri


def scored_students(reader: Reader, target: Target) -> list[Scored]:
    """From the store for a followed target, unless there are so many students that computing the same is quicker."""
    if target.followed and reads_stored_scores(reader):
        return list(_stored(reader, target))
    return computed_scores(Yardstick(reader, target))


def reads_stored_scores(reader: Reader) -> bool:
    return reader.once(student_count) <= READ_FROM_STORE_UP_TO


def _figure(text: str) -> float | None:
    return float(text) if text else None


def _stored(reader: Reader, target: Target) -> Iterator[Scored]:
    rows = reader.view.select("ranking", target=target.iri)
    moves = places(
        *(
            np.array([_figure(getattr(row, name)) for row in rows], dtype=float)
            for name in ("fit", "shareSwing", "supportSwing")
        )
    )
    for (_, iri, identifier, programme, *texts, stage, institution, _, _), place in zip(rows, moves):
        yield Scored._make(
            (
                identifier,
                programme,
                *map(_figure, texts),
                int(stage),
                reader.institutions[institution],
                *place,
                Iri(iri),
            )
        )


def all_standings(reader: Reader) -> Iterator[list[Standing]]:
    return ([standing] for standing in stored_standings(reader))


def computed_scores(yardstick: Yardstick) -> list[Scored]:
    reader = yardstick.reader
    scores = whole_roll(reader).scores(yardstick)
    return [
        Scored(
            *(who.identifier, who.programme, fit, ntacs, tacs, rcv, gcs, who.relvol, who.gpa, projected),
            *(who.credits, who.text_share, who.stage, who.institution, *place, who.iri),
        )
        for who, fit, (projected, tacs, ntacs, rcv, gcs), place in zip(
            roster(reader), scores.fit.tolist(), zip(*map(figures, scores[1:-2])), places(scores.fit, *scores[-2:])
        )
    ]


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
    """A student with no value for the score comes last; equal scores go by id. Only ranks by fit have a range."""
    if by != "fit":
        no_place = Place()._asdict()
        scored = (row._replace(**no_place) for row in scored)
    return sorted(
        scored, key=lambda row: (getattr(row, by) is None, -(getattr(row, by) or 0), row.student, row.institution)
    )
