"""Writes each student's standing, and their scores for the followed targets."""

from collections.abc import Collection
from concurrent.futures import Future
from functools import partial
from typing import NamedTuple

from ...embeddings.spreading import spread
from ...loaders.transcripts import Transcript, attempt_block, student_block
from ...scoring.many import assess_all
from ...store.block_validation import Inspection
from ...store.blocks import Block, lines_in
from ...store.draft import Draft
from ...store.side_by_side import read_in_parts
from ...store.terms import Iri
from ...store.view import View, lines_of
from ..reader import Reader
from ..roll import Roll
from ..roster import Entry
from ..sources import stored_transcripts
from ..standing import Standing, standings
from ..yardstick import Yardstick
from . import careers
from .score_blocks import ScoreBlocks, attempt_standing, student_standing

STUDENTS_PER_BATCH = 500


class Stored(NamedTuple):
    transcripts: Future[dict[Iri, Transcript]]
    lines: Future[dict[str, list[str]]]


def read_ahead(draft: Draft, students: list[Iri]) -> Stored:
    """For the first batch, while the steps before scoring run."""
    batch = students[:STUDENTS_PER_BATCH]
    return Stored(draft.beside(stored_transcripts, batch), draft.beside(_stored_lines, batch))


def derive_scores(
    reader: Reader,
    draft: Draft,
    students: list[Iri],
    at_hand: dict[Iri, Transcript],
    newcomers: Collection[Iri],
    first: Stored | None = None,
) -> list[Entry]:
    """`at_hand` holds transcripts that need not be read back, and no score is stored yet of `newcomers`.

    A student with no transcript loses their scores.
    """
    if not students:
        return []
    yardsticks = [Yardstick(reader, target) for target in reader.followed]
    schemes = careers.kept_schemes(draft)
    draft.settle()
    settled = draft.without_waiting()
    inspection = Inspection(settled)
    scored: list[Entry] = []
    for start in range(0, len(students), STUDENTS_PER_BATCH):
        reader.progress("Scoring students", start, len(students))
        batch = students[start : start + STUDENTS_PER_BATCH]
        if first and not start:
            old, transcripts = first.lines, list(first.transcripts.result().values())
        else:
            known = [student for student in batch if student not in newcomers]
            old = draft.beside(lambda _, students: _stored_lines(settled, students), known)
            transcripts = [at_hand[student] for student in batch if student in at_hand]
            transcripts += stored_transcripts(
                settled, [student for student in batch if student not in at_hand]
            ).values()
        found = standings(reader, transcripts)
        entries = [Entry.of(reader, standing) for standing in found]
        new = {
            "standing": [student_standing(entries), attempt_standing(found)],
            "scores": _score_blocks(reader, found, entries, yardsticks),
            careers.GRAPH: [careers.career_block(reader, schemes, found)],
        }
        inspection.require([*_with_records(found, *new["standing"]), *new["scores"], *new[careers.GRAPH]])
        lines = {graph: lines_in(blocks) for graph, blocks in new.items()}
        for graph, stored in old.result().items():
            draft.change_batch(graph, stored, lines[graph])
        scored += entries
    reader.progress("Scoring students", len(students), len(students))
    return scored


def stored_score_lines(view: View, students: list[Iri]) -> list[str]:
    return read_in_parts(
        lambda part: lines_of(view.construct("internal/score_lines", "scores", student=part)), students
    )


def _stored_lines(view: View, students: list[Iri]) -> dict[str, list[str]]:
    return {
        "standing": read_in_parts(
            lambda part: lines_of(view.construct("internal/standing_lines", student=part)), students
        ),
        "scores": stored_score_lines(view, students),
        careers.GRAPH: careers.stored_career_lines(view, students),
    }


def _score_blocks(
    reader: Reader, found: list[Standing], entries: list[Entry], yardsticks: list[Yardstick]
) -> list[Block]:
    roll = Roll.of(found, [entry.rows for entry in entries])
    measures = [roll.measure(yardstick) for yardstick in yardsticks]
    assess = partial(assess_all, records=roll.records, counted=roll.counted, projected=roll.projected)
    writer = ScoreBlocks(found, roll, reader.branches)
    return [
        each
        for yardstick, measure, figures in zip(yardsticks, measures, spread(assess, measures), strict=True)
        for each in writer.blocks(yardstick.target.iri, measure, *figures)
    ]


def _with_records(found: list[Standing], students: Block, attempts: Block) -> list[Block]:
    """The standing, beside what the transcripts say of the same nodes."""
    named = [(each.transcript.student, study.iri, study.attempt) for each in found for study in each.studies]
    return [student_block([each.transcript for each in found]).beside(students), attempt_block(named).beside(attempts)]
