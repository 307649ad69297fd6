"""Finds which of the workspace's courses support which skills."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from ..embeddings.glossary import Kind, Skill
from ..embeddings.skill_vectors import skill_vectors
from ..embeddings.supports import Method, SupportFinder
from ..store.terms import Iri
from .course import Course
from .curating.decided import decided_links
from .reader import Link, Reader
from .taxonomies.demand_table import demand_table, scheme_demanding
from .taxonomies.likeness import likeness_supports
from .taxonomies.reading import occupations

Skills = Mapping[str, Skill]


def find_links(
    reader: Reader, skills: Collection[Iri], courses: Sequence[Course], unstored: Skills | None = None
) -> Iterator[Link]:
    """The model's links, except where a person decided."""
    decided = reader.once(decided_links)
    yield from (link for link in modelled_links(reader, skills, courses, unstored) if link[:2] not in decided)
    asked = {course.iri for course in courses}
    yield from (link for link in decided.values() if link.strength and link.course in asked and link.skill in skills)


def modelled_links(
    reader: Reader, skills: Collection[Iri], courses: Sequence[Course], unstored: Skills | None = None
) -> Iterator[Link]:
    """A taxonomy's skills are matched by likeness alone; its tools, like all other skills, by what the text names too."""
    courses = [course for course in courses if course.text]
    if not courses:
        return
    given = dict(unstored or {})
    by_scheme: dict[str, list[Iri]] = defaultdict(list)
    for iri in sorted(skills):
        by_scheme["" if iri in given or iri in reader.glossary.entries else scheme_demanding(iri)].append(iri)
    named = by_scheme.pop("", [])
    for scheme, own in by_scheme.items():
        if not occupations(reader, scheme):
            continue
        table = demand_table(reader, scheme)
        own = [iri for iri in own if iri in table.column_of]
        tools = {iri: tool for iri in own if (tool := table.tool(table.column_of[iri]))}
        given |= tools.items()
        named += tools
        columns = np.array([table.column_of[iri] for iri in own if iri not in tools], dtype=np.intp)
        for supports in likeness_supports(reader, table, columns, courses):
            for course, column, strength in zip(*(part.tolist() for part in supports)):
                yield Link(courses[course].iri, Iri(table.iris[column]), strength, Method.SIMILAR, "")
    if named:
        yield from _named_links(reader, named, courses, given)


def _named_links(reader: Reader, skills: list[Iri], courses: list[Course], given: Skills) -> Iterator[Link]:
    known = {**reader.glossary.entries, **_unlisted(reader, skills), **given}
    skills = [iri for iri in skills if iri in known]
    if not skills:
        return
    known |= _unlisted(reader, {Iri(other) for iri in skills for other in known[iri].seen_with} - known.keys())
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
        iri: Skill(
            iri, record.one("label"), Kind.UNLISTED, gloss=record.one("definition"), seen_with=record.all("seenWith")
        )
        for iri, record in records.items()
    }
