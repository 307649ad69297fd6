"""Students' standing and scores as triples."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...embeddings.backbone import Branch
from ...scoring.competency import figures
from ...scoring.many import Measure, Scores
from ...scoring.paths import Floats
from ...store.blocks import Block, block
from ...store.terms import Iri, ct, key_for, mint
from ..roll import Roll
from ..roster import Entry
from ..standing import Standing

STORED_CONTRIBUTIONS = 5
SCORE_PROPERTIES = ("fit", "projectedFit", "tacs", "ntacs", "rcv", "gcs", "shareSwing", "supportSwing")


def student_standing(entries: Sequence[Entry]) -> Block:
    students = [entry.student for entry in entries]
    return block(
        [student.iri for student in students],
        gpa=[student.gpa for student in students],
        creditsEarned=[student.credits for student in students],
        textShare=[student.text_share for student in students],
        stage=[student.stage for student in students],
        firstTerm=[student.first_term for student in students],
        relVol=[student.relvol for student in students],
        meanPci=[student.mean_pci for student in students],
        standingDigest=[entry.digest for entry in entries],
    )


def attempt_standing(found: Sequence[Standing]) -> Block:
    studies = [study for standing in found for study in standing.studies]
    counted = {study.iri: study for standing in found for study in standing.counted}
    pairs = [(study, counted.get(study.iri)) for study in studies]
    return block(
        [study.iri for study in studies],
        standing=[ct(study.status) for study in studies],
        countedAs=[best.course.iri if best and best.course != own.course else None for own, best in pairs],
        countedCredits=[best.credits if best and best.credits != best.attempt.credits else None for _, best in pairs],
    )


class ScoreBlocks:
    """For one batch of students."""

    def __init__(self, found: Sequence[Standing], roll: Roll, branches: Mapping[str, Branch]) -> None:
        self._roll, self._branches = roll, branches
        self._students = [standing.transcript.student for standing in found]
        self._keys = list(map(key_for, self._students))
        counted = [study for standing in found for study in standing.counted]
        self._attempts = [key_for(study.iri) for study in counted]
        self._courses = [study.course.iri for study in counted]

    def blocks(self, target: Iri, measure: Measure, scores: Scores, contributions: Floats) -> list[Block]:
        base, key = mint("score"), key_for(target)
        nodes = [Iri(f"{base}{student}/{key}") for student in self._keys]
        columns = dict(zip(SCORE_PROPERTIES, map(figures, scores)))
        return [
            block(nodes, a=ct("Score"), scoreOf=self._students, scoreFor=target, **columns),
            self._contributions(nodes, key, contributions),
            self._profiles(nodes, key, measure),
        ]

    def _contributions(self, scores: list[Iri], key: str, contributions: Floats) -> Block:
        student = self._roll.counted.student
        order = np.lexsort((-contributions, student))
        place = np.arange(len(student)) - np.searchsorted(student, student)
        rows = order[(place < STORED_CONTRIBUTIONS) & (contributions[order] > 0)]
        chosen, base = rows.tolist(), mint("contribution")
        return block(
            [f"{base}{self._attempts[row]}/{key}" for row in chosen],
            a=ct("Contribution"),
            partOf=[scores[index] for index in student[rows].tolist()],
            course=[self._courses[row] for row in chosen],
            amount=contributions[rows].tolist(),
        )

    def _profiles(self, scores: list[Iri], key: str, measure: Measure) -> Block:
        values = [cell for cell in self._roll.profiles(measure, self._branches) if cell[2]]
        base = mint("profile")
        return block(
            [f"{base}{self._keys[student]}/{key}/{key_for(group)}" for student, group, _ in values],
            a=ct("GroupProfile"),
            partOf=[scores[student] for student, _, _ in values],
            group=[group for _, group, _ in values],
            amount=[value for _, _, value in values],
        )
