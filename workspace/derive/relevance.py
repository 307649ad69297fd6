"""What each course is worth to the followed targets: its supports, and the paper's evidence relevance."""

import numpy as np

from ...scoring.competency import evidence_relevance
from ...store.draft import Draft
from ...store.terms import Iri, ct, describe, mint_for
from ..demands import demands_of
from ..linking import find_links
from ..reader import Reader
from ..yardstick import importance_factors


def derive_supports(reader: Reader, draft: Draft) -> set[Iri]:
    """Returns the subjects that changed."""
    followed = [target for target in reader.targets if target.followed]
    skills = {demand.iri for target in followed for demand in demands_of(reader, target) if demand.is_skill}
    lines = []
    for course, skill, strength, method, matched in find_links(reader, skills, list(reader.all_courses().values())):
        lines += describe(
            mint_for("support", course, skill),
            a=ct("Support"),
            supportingCourse=course,
            supports=skill,
            strength=strength,
            method=ct(method),
            matchedText=matched,
        )
    return draft.replace("supports", lines)


def derive_relevance(reader: Reader, draft: Draft) -> None:
    """Eq. 15, where it is not zero."""
    lines = []
    for target in (target for target in reader.targets if target.followed):
        factors = importance_factors(reader, target)
        courses = [course for course in reader.all_courses().values() if factors.get(course.domain)]
        values = evidence_relevance(
            np.array([course.pci for course in courses]), np.array([factors[course.domain] for course in courses])
        )
        for course, value in zip(courses, values.tolist()):
            node = mint_for("relevance", course.iri, target.iri)
            lines += describe(
                node, a=ct("Relevance"), course=course.iri, relevanceFor=target.iri, evidenceRelevance=value
            )
    draft.replace("relevance", lines)
