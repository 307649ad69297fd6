"""Finds which of the workspace's courses support which skills."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from ..embeddings.glossary import Kind, Skill
from ..embeddings.skill_vectors import skill_vectors
from ..embeddings.supports import SupportFinder
from ..store.terms import Iri
from .course import Course
from .curating.decided import decided_links
from .reader import Link, Reader


def find_links(reader: Reader, skills: Collection[Iri], courses: Sequence[Course]) -> Iterator[Link]:
    """The model's links, except where a person decided."""
    decided = reader.once(decided_links)
    yield from (link for link in _modelled_links(reader, skills, courses) if link[:2] not in decided)
    asked = {course.iri for course in courses}
    yield from (link for link in decided.values() if link.strength and link.course in asked and link.skill in skills)


def _modelled_links(reader: Reader, skills: Collection[Iri], courses: Sequence[Course]) -> Iterator[Link]:
    courses = [course for course in courses if course.text]
    if not courses or not skills:
        return
    known = reader.glossary.entries | _unlisted(reader, skills)
    known |= _unlisted(reader, {Iri(other) for iri in skills for other in known[iri].seen_with})
    wanted = [known[iri] for iri in sorted(skills)]
    texts = [course.text for course in courses]
    units = reader.vectors.of(texts, "Encoding courses")
    finder = SupportFinder(
        [course.heading for course in courses], texts, reader.departments, units, reader.glossary, reader.vectors
    )
    trust = np.array([course.basis.trust for course in courses])
    introductory = np.array([course.introductory for course in courses], dtype=float)
    for skill, supports in zip(
        wanted, finder.supports(wanted, skill_vectors(wanted, known, reader.vectors), trust, introductory)
    ):
        for course, strength, method, matched in supports:
            yield Link(courses[course].iri, Iri(skill.iri), strength, method, matched)


def _unlisted(reader: Reader, skills: Collection[Iri]) -> dict[str, Skill]:
    records = reader.view.records("market", (iri for iri in skills if iri not in reader.glossary.entries))
    return {
        iri: Skill(iri, record.one("label"), Kind.UNLISTED, seen_with=record.all("seenWith"))
        for iri, record in records.items()
    }
