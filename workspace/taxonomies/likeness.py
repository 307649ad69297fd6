"""Courses' supports for the subjects and skills of a taxonomy."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...embeddings.occupation_vectors import supports_by_likeness
from ...embeddings.tuning import USUAL_SUPPORTS, SupportTuning
from ...scoring.fit import Supports
from ..course import Course
from ..reader import Reader
from .demand_table import DemandTable

CELLS_PER_STEP = 2_000_000


def likeness_supports(
    reader: Reader,
    table: DemandTable,
    columns: np.ndarray,
    courses: Sequence[Course],
    tuning: SupportTuning = USUAL_SUPPORTS,
) -> Iterator[Supports]:
    """Some courses at a time, which must have text; `demand` holds the table's columns."""
    units = reader.vectors.of([course.text for course in courses], "Encoding courses")
    trust, introductory = np.array([c.basis.trust for c in courses]), np.array([c.introductory for c in courses])
    vectors, wordings = (own[columns].astype(float).T for own in (table.vectors, table.wordings))
    is_subject = columns < len(table.occupations)
    step = CELLS_PER_STEP // max(len(columns), 1)
    for start in range(0, len(courses), step):
        rows = slice(start, start + step)
        strength = supports_by_likeness(
            units[rows] @ vectors, units[rows] @ wordings, is_subject, trust[rows], introductory[rows], tuning
        )
        course, column = np.nonzero(strength)
        yield Supports(start + course, columns[column], strength[course, column])
