"""Occupations and their skills as vectors, and how far a course supports each."""

from collections.abc import Sequence

import numpy as np

from .tuning import USUAL_SUPPORTS, SupportTuning
from .vectors import Matrix, unit

CONTEXT_WEIGHT = 0.7
TELLING_SAMPLE = 10


def centred(vectors: Matrix) -> Matrix:
    """Without what all of them share, which is the way that a taxonomy writes. A handful of texts hardly shows that."""
    return unit(vectors - vectors.sum(axis=0) / (len(vectors) + TELLING_SAMPLE))


def subjects_and_skills(
    titles: Matrix, descriptions: Matrix, skills: Matrix, needs: Sequence[dict[int, float]]
) -> tuple[Matrix, Matrix]:
    """`needs` has, per occupation, the weights of its rows of `skills`.

    An occupation's subject is its title, its description and its skills together. A skill is drawn towards the
    subjects that need it: a chemist's "prepare reports" is about chemistry.
    """
    work = np.zeros_like(titles)
    working = [row for row, own in enumerate(needs) if own]
    if working:
        work[working] = centred(
            np.array(
                [np.array([*needs[row].values()]) @ skills[[*needs[row]]] / sum(needs[row].values()) for row in working]
            )
        )
    subjects = unit(centred(titles) + centred(descriptions) + work)
    context, users = np.zeros_like(skills), np.zeros((len(skills), 1))
    for subject, own in zip(subjects, needs):
        context[[*own]] += subject
        users[[*own]] += 1
    return subjects, unit(centred(skills) + CONTEXT_WEIGHT * context / np.maximum(users, 1))


def _ramped(cosines: Matrix, low: Matrix | float, high: Matrix | float) -> Matrix:
    return np.clip((cosines - low) / (high - low), 0, 1)


def supports_by_likeness(
    cosines: Matrix,
    wording_cosines: Matrix,
    is_subject: np.ndarray,
    trust: Matrix,
    introductory: np.ndarray,
    tuning: SupportTuning = USUAL_SUPPORTS,
) -> Matrix:
    """A row per course and a column per subject or skill; 0 where a support is too slight to keep.

    A course must resemble a skill's own wording too, or every course of a trade would teach all of its tasks.
    """
    ramps = np.where(is_subject[:, None], (tuning.subject_from, tuning.subject_to), (tuning.task_from, tuning.task_to))
    strength = _ramped(cosines, *ramps.T)
    by_wording = _ramped(wording_cosines, tuning.wording_from, tuning.wording_to)
    strength = np.where(is_subject, strength, np.minimum(strength, by_wording))
    first = strength[introductory]
    strength[introductory] = first * np.where(
        is_subject,
        tuning.first_course_subject,
        np.where(first < tuning.teaches_from, tuning.first_course_groundwork, 1),
    )
    strength = (strength * trust[:, None]).round(3)
    strength[strength < np.where(is_subject, tuning.subject_kept_from, tuning.kept_from)] = 0
    return strength
