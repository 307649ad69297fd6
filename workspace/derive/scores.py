"""Writes each student's standing, and their scores for the followed targets."""

from concurrent.futures import Future
from functools import partial
from typing import NamedTuple

import numpy as np

from ...embeddings.spreading import spread
from ...loaders.transcripts import Transcript
from ...scoring.many import assess_all
from ...store.draft import Draft
from ...store.terms import Iri
from ...store.validation import Inspection
from ...store.view import lines_of
from ..reader import Reader
from ..roll import Roll, add_rows, digest_of, rows_of
from ..sources import stored_transcripts
from ..standing import Standing, standings
from ..yardstick import Yardstick
from . import careers
from .score_lines import ScoreLines, standing_lines

STUDENTS_PER_BATCH = 500


class Stored(NamedTuple):
    transcripts: Future[dict[Iri, Transcript]]
    lines: Future[dict[str, list[str]]]


def read_ahead(draft: Draft, students: list[Iri]) -> Stored:
    """For the first batch, while the steps before scoring run."""
    batch = students[:STUDENTS_PER_BATCH]
    return Stored(draft.beside(stored_transcripts, batch), draft.beside(_stored_lines, batch))


def derive_scores(
    reader: Reader, draft: Draft, students: list[Iri], at_hand: dict[Iri, Transcript], first: Stored | None = None
) -> None:
    """`at_hand` holds transcripts that need not be read back. A student with no transcript loses their scores."""
    if not students:
        return
    yardsticks = [Yardstick(reader, target) for target in reader.followed]
    draft.settle()
    inspection = Inspection(draft.without_waiting())
    by_digest: dict[str, np.ndarray] = {}
    for start in range(0, len(students), STUDENTS_PER_BATCH):
        reader.progress("Scoring students", start, len(students))
        batch = students[start : start + STUDENTS_PER_BATCH]
        if first and not start:
            old, transcripts = first.lines, list(first.transcripts.result().values())
        else:
            old = draft.beside(_stored_lines, batch)
            transcripts = [at_hand[student] for student in batch if student in at_hand]
            transcripts += stored_transcripts(draft, [student for student in batch if student not in at_hand]).values()
        found = standings(reader, transcripts)
        rows = list(map(rows_of, found))
        by_digest |= zip(map(digest_of, rows), rows)
        new = _fresh_lines(reader, found, rows, yardsticks)
        written = {graph: draft.change(graph, lines, new[graph]) for graph, lines in old.result().items()}
        _validate(draft, inspection, found, new, written)
    if len(by_digest) > STUDENTS_PER_BATCH:
        add_rows(reader, by_digest)
    reader.progress("Scoring students", len(students), len(students))


def _validate(
    draft: Draft, inspection: Inspection, found: list[Standing], new: dict[str, list[str]], written: dict[str, set[Iri]]
) -> None:
    """While the batch is being written. Its transcripts and fresh lines are all that is said of their subjects."""
    records = [iri for standing in found for iri in (standing.transcript.student, *standing.attempts)]
    waiting = draft.take_touched("transcripts", records).union(*map(draft.take_touched, written, written.values()))
    lines = [line for own in new.values() for line in own]
    if not waiting.isdisjoint(records):
        lines += [line for standing in found for line in standing.transcript.triples(standing.attempts)]
    inspection.require([line for line in lines if line[1 : line.index(">")] in waiting])


def _stored_lines(draft: Draft, students: list[Iri]) -> dict[str, list[str]]:
    return {
        "standing": lines_of(draft.construct("internal/standing_lines", student=students)),
        "scores": lines_of(draft.construct("internal/score_lines", "scores", student=students)),
        careers.GRAPH: careers.stored_career_lines(draft, students),
    }


def _fresh_lines(
    reader: Reader, found: list[Standing], rows: list[np.ndarray], yardsticks: list[Yardstick]
) -> dict[str, list[str]]:
    roll = Roll.of(found, rows)
    measures = [roll.measure(yardstick) for yardstick in yardsticks]
    assessed = spread(
        partial(assess_all, records=roll.records, counted=roll.counted, projected=roll.projected), measures
    )
    writer = ScoreLines(found, roll, reader.branches)
    return {
        "standing": [line for standing, own in zip(found, rows) for line in standing_lines(standing, digest_of(own))],
        "scores": [
            line
            for yardstick, measure, figures in zip(yardsticks, measures, assessed)
            for line in writer.lines(yardstick.target.iri, measure, *figures)
        ],
        careers.GRAPH: careers.career_triples(reader, found),
    }
