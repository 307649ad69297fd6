"""Students' standing and scores as triples."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...embeddings.backbone import Branch
from ...scoring.competency import figures, group_profile
from ...scoring.many import Measure, Scores
from ...scoring.paths import Floats
from ...store.terms import Iri, ct, describe, describe_each, key_for, mint
from ..roll import Roll
from ..standing import Standing

STORED_CONTRIBUTIONS = 5
SCORE_PROPERTIES = ("fit", "projectedFit", "tacs", "ntacs", "rcv", "gcs", "shareSwing", "supportSwing")


def standing_lines(standing: Standing, digest: str) -> list[str]:
    own_courses = {study.iri: study.course for study in standing.studies}
    counted = standing.counted
    return [
        *describe(
            standing.transcript.student,
            gpa=standing.gpa,
            creditsEarned=standing.credits,
            textShare=standing.text_share,
            stage=standing.stage,
            firstTerm=standing.first_term,
            relVol=standing.relvol,
            meanPci=standing.mean_pci,
            standingDigest=digest,
        ),
        *describe_each(list(own_courses), standing=[ct(study.status) for study in standing.studies]),
        *describe_each(
            [study.iri for study in counted],
            countedAs=[None if study.course == own_courses[study.iri] else study.course.iri for study in counted],
            countedCredits=[None if study.credits == study.attempt.credits else study.credits for study in counted],
        ),
    ]


class ScoreLines:
    """For one batch of students."""

    def __init__(self, found: Sequence[Standing], roll: Roll, branches: Mapping[str, Branch]) -> None:
        self._roll = roll
        self._students = [standing.transcript.student for standing in found]
        self._keys = list(map(key_for, self._students))
        self._counted = [study for standing in found for study in standing.counted]
        groups = [branches[course.domain].group.iri if course.domain else "" for course in roll.courses]
        names, self._group = np.unique(np.array(groups, dtype=str), return_inverse=True)
        self._groups = list(map(Iri, names.tolist()))

    def lines(self, target: Iri, measure: Measure, scores: Scores, contributions: Floats) -> list[str]:
        base, key = mint("score"), key_for(target)
        nodes = [Iri(f"{base}{student}/{key}") for student in self._keys]
        columns = dict(zip(SCORE_PROPERTIES, map(figures, scores)))
        return [
            *describe_each(nodes, a=ct("Score"), scoreOf=self._students, scoreFor=target, **columns),
            *self._contribution_lines(nodes, key, contributions),
            *([] if measure.relevance is None else self._profile_lines(nodes, key, measure.relevance)),
        ]

    def _contribution_lines(self, scores: list[Iri], key: str, contributions: Floats) -> list[str]:
        student = self._roll.counted.student
        order = np.lexsort((-contributions, student))
        place = np.arange(len(student)) - np.searchsorted(student, student)
        rows = order[(place < STORED_CONTRIBUTIONS) & (contributions[order] > 0)]
        studies, base = [self._counted[row] for row in rows.tolist()], mint("contribution")
        return describe_each(
            [f"{base}{key_for(study.iri)}/{key}" for study in studies],
            a=ct("Contribution"),
            partOf=[scores[index] for index in student[rows].tolist()],
            course=[study.course.iri for study in studies],
            amount=contributions[rows].tolist(),
        )

    def _profile_lines(self, scores: list[Iri], key: str, relevance: Floats) -> list[str]:
        records, groups = self._roll.records, self._groups
        cell = records.student * len(groups) + self._group[records.course]
        profile = group_profile(cell, records.credits, relevance[records.course])
        values = [
            (*divmod(at, len(groups)), value) for at, value in profile.items() if value and groups[at % len(groups)]
        ]
        base, group_keys = mint("profile"), list(map(key_for, groups))
        return describe_each(
            [f"{base}{self._keys[student]}/{key}/{group_keys[group]}" for student, group, _ in values],
            a=ct("GroupProfile"),
            partOf=[scores[student] for student, _, _ in values],
            group=[groups[group] for _, group, _ in values],
            amount=[value for _, _, value in values],
        )
