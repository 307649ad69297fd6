"""Locks courses and skills onto the backbone."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from ...embeddings.backbone import Branch, level_similarities
from ...embeddings.glossary import Kind
from ...embeddings.phrases import PhraseIndex
from ...embeddings.vectors import Matrix, unit
from ...scoring.paths import domain_support, lock_paths
from ...store.terms import Iri, describe
from ..course import Course
from ..reader import Reader

DEPARTMENT_WEIGHT = 0.25
TITLE_FAVOUR = 0.08
DIGITS = 4


class Path(NamedTuple):
    branch: Branch
    s1: float
    s2: float
    s3: float
    pci: float

    def triples(self, subject: str) -> list[str]:
        domain, group, category = (Iri(node.iri) for node in self.branch)
        return describe(
            subject, domain=domain, group=group, category=category, s1=self.s1, s2=self.s2, s3=self.s3, pci=self.pci
        )


def lock(reader: Reader, units: Matrix, favoured: Sequence[Collection[str]], favour: float) -> list[Path]:
    """`favoured` has, per row of `units`, the domains that the glossary suggests."""
    branches = list(reader.branches.values())
    suggested = np.array([[domain in own for domain in reader.branches] for own in favoured])
    domains, groups, categories = level_similarities(units, branches, reader.vectors)
    paths = lock_paths(domains, groups, categories, suggested * favour)
    figures = np.column_stack([paths.s1, paths.s2, paths.s3, paths.pci]).round(DIGITS).tolist()
    return [Path(branches[entry], *row) for entry, row in zip(paths.entry, figures)]


def place_courses(reader: Reader, courses: dict[Iri, Course]) -> tuple[dict[Iri, Course], list[str]]:
    """Returns the courses with their paths, and the triples of those paths. A course with no text gets none."""
    readable = [course for course in courses.values() if course.text]
    if not readable:
        return courses, []
    units = reader.vectors.of([course.text for course in readable], "Encoding courses")
    placed, lines = dict(courses), []
    paths = lock(reader, _among_their_departments(readable, units), _domains_in_titles(reader, readable), TITLE_FAVOUR)
    for course, path in zip(readable, paths):
        support = round(domain_support(path.s3, course.introductory) * course.basis.trust, 3)
        placed[course.iri] = course._replace(domain=path.branch.domain.iri, pci=path.pci, domain_support=support)
        lines += path.triples(course.iri) + describe(course.iri, domainSupport=support)
    return placed, lines


def _domains_in_titles(reader: Reader, courses: list[Course]) -> list[set[str]]:
    """The domains of the glossary's skills that each title names: "Introduction to Python" is about computers."""
    titles = PhraseIndex([course.heading for course in courses])
    found: list[set[str]] = [set() for _ in courses]
    for skill in reader.glossary.entries.values():
        if skill.kind in (Kind.SUBJECT, Kind.TOOL):
            for row in skill.named_in(titles):
                found[row].add(skill.domain)
    return found


def _among_their_departments(courses: list[Course], units: Matrix) -> Matrix:
    """Draws each catalogued course a little towards its department's mean: "Topics II" is placed by its company."""
    departments: dict[tuple[Iri, str], list[int]] = defaultdict(list)
    for row, course in enumerate(courses):
        if course.catalogued and course.department:
            departments[course.institution, course.department].append(row)
    drawn = units.copy()
    for rows in departments.values():
        drawn[rows] += DEPARTMENT_WEIGHT * unit(units[rows].mean(axis=0))
    row_of = {course.iri: row for row, course in enumerate(courses)}
    return unit(
        drawn[[row if course.is_topic else row_of.get(course.identity, row) for row, course in enumerate(courses)]]
    )
