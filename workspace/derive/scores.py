"""Writes each student's standing, and their scores for the followed targets."""

from concurrent.futures import Future
from typing import NamedTuple

import numpy as np

from ...loaders.transcripts import Transcript
from ...store.draft import Draft
from ...store.terms import Iri, ct, describe, mint_for
from ...store.view import lines_of
from ..reader import Reader
from ..sources import stored_transcripts
from ..standing import Standing, standings
from ..yardstick import Yardstick
from . import careers

STUDENTS_PER_BATCH = 500
STORED_CONTRIBUTIONS = 5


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
    for start in range(0, len(students), STUDENTS_PER_BATCH):
        reader.progress("Scoring students", start, len(students))
        batch = students[start : start + STUDENTS_PER_BATCH]
        if first and not start:
            old, transcripts = first.lines, list(first.transcripts.result().values())
        else:
            old = draft.beside(_stored_lines, batch)
            transcripts = [at_hand[student] for student in batch if student in at_hand]
            transcripts += stored_transcripts(draft, [student for student in batch if student not in at_hand]).values()
        new = _fresh_lines(reader, standings(reader, transcripts), yardsticks)
        for graph, lines in old.result().items():
            draft.change(graph, lines, new[graph])
    reader.progress("Scoring students", len(students), len(students))


def _stored_lines(draft: Draft, students: list[Iri]) -> dict[str, list[str]]:
    return {
        "standing": lines_of(draft.construct("internal/standing_lines", student=students)),
        "scores": lines_of(draft.construct("internal/score_lines", "scores", student=students)),
        careers.GRAPH: careers.stored_career_lines(draft, students),
    }


def _fresh_lines(reader: Reader, found: list[Standing], yardsticks: list[Yardstick]) -> dict[str, list[str]]:
    for yardstick in yardsticks:
        yardstick.prepare(study.course for standing in found for study in standing.studies)
    return {
        "standing": [line for standing in found for line in _standing_triples(standing)],
        "scores": [
            line for yardstick in yardsticks for standing in found for line in _score_triples(standing, yardstick)
        ],
        careers.GRAPH: careers.career_triples(reader, found),
    }


def _standing_triples(standing: Standing) -> list[str]:
    lines = describe(
        standing.transcript.student,
        gpa=standing.gpa,
        creditsEarned=standing.credits,
        textShare=standing.text_share,
        stage=standing.stage,
        firstTerm=standing.first_term,
        relVol=standing.relvol,
        meanPci=standing.mean_pci,
    )
    for study in standing.studies:
        lines += describe(study.iri, standing=ct(study.status))
    own_courses = {study.iri: study.course for study in standing.studies}
    for study in standing.counted:
        if study.course != own_courses[study.iri]:
            lines += describe(study.iri, countedAs=study.course.iri)
        if study.credits != study.attempt.credits:
            lines += describe(study.iri, countedCredits=study.credits)
    return lines


def _score_triples(standing: Standing, yardstick: Yardstick) -> list[str]:
    student, target = standing.transcript.student, yardstick.target.iri
    coverage, projected, competency, profile = yardstick.assess(standing)
    score = mint_for("score", student, target)
    lines = describe(
        score,
        a=ct("Score"),
        scoreOf=student,
        scoreFor=target,
        fit=coverage.fit,
        projectedFit=projected,
        **competency._asdict(),
    )
    contributions = coverage.by_course(len(standing.counted))
    for index in np.argsort(-contributions, kind="stable")[:STORED_CONTRIBUTIONS]:
        if contributions[index] > 0:
            study = standing.counted[index]
            node = mint_for("contribution", study.iri, target)
            lines += describe(
                node, a=ct("Contribution"), partOf=score, course=study.course.iri, amount=float(contributions[index])
            )
    for group, value in profile.items():
        if value:
            lines += describe(
                mint_for("profile", score, group), a=ct("GroupProfile"), partOf=score, group=Iri(group), amount=value
            )
    return lines
