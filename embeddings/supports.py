"""How far each course teaches a skill, from what its text names and what it resembles."""

import re
from collections.abc import Collection, Iterator, Sequence
from enum import StrEnum
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from .course_codes import without_codes
from .glossary import Glossary, Kind, Skill
from .phrases import PhraseIndex, roots
from .skill_vectors import SkillVectors
from .vectors import Matrix, Vectors

TEACHES = 0.5  # as in scoring.fit, which this layer may not import
KEPT_FROM = 0.22
FIRST_COURSE_GROUNDWORK = 0.55
# Signal = cosine + these terms; support rises with it from 0 to UNNAMED_CEILING.
NAME_BONUS = 0.3
TOPIC_BONUS = 0.12
COUNTED_TOPICS = 2
SHARED_WORDS_BONUS = 1.0
USUAL_WORDS = 40
LEAST_WORD_MASS = 80.0
SIGNAL_RAMP = (0.4, 0.86)
UNNAMED_CEILING = 0.9
NAMED_TOOL = 0.9
NAME_NEEDS_COSINE = 0.18
WORD_NEEDS_COSINE = 0.3
CAPITAL_NEEDS_COSINE = 0.45
COMPANY_RAMP = (0.2, 0.35)
SIBLING_SHARE = 0.5
PREPARES = 0.45
NAME_ALONE_MARGIN = 0.1
MANY_COURSES = 200


class Method(StrEnum):
    NAMED = "Named"
    TOPIC = "TopicNamed"
    SIMILAR = "Similar"
    PREPARES = "Prepares"


class Support(NamedTuple):
    course: int
    strength: float
    method: Method
    matched: str


class Teaching(NamedTuple):
    """Per course, the strength; and for those that it rests on more than similarity, how and on which words."""

    strength: Matrix
    grounds: dict[int, tuple[Method, str]]


def _indexes(
    titles: Sequence[str], texts: Sequence[str], departments: Collection[str]
) -> tuple[PhraseIndex, PhraseIndex]:
    return PhraseIndex(titles), PhraseIndex([without_codes(text, departments) for text in texts])


_remembered_indexes = lru_cache(3)(_indexes)


class SupportFinder:
    def __init__(
        self,
        titles: Sequence[str],
        texts: Sequence[str],
        departments: Collection[str],
        units: Matrix,
        glossary: Glossary,
        vectors: Vectors,
    ) -> None:
        index = _remembered_indexes if len(texts) >= MANY_COURSES else _indexes
        self._titles, self._texts = index(tuple(titles), tuple(texts), frozenset(departments))
        self._units = units
        self._prose = texts
        self._titled_within = cache(self._find_titled_within)
        self._brevity = np.sqrt(USUAL_WORDS / np.maximum(self._texts.root_counts, USUAL_WORDS))
        self._glossary, self._vectors = glossary, vectors
        self._own_vectors: dict[str, Matrix] = {}
        self._taught: dict[str, Teaching] = {}

    def supports(
        self, skills: Sequence[Skill], vectors: SkillVectors, trust: Matrix, introductory: Matrix
    ) -> Iterator[list[Support]]:
        """A list per skill. `trust` scales each course's support by how far its text can be relied on."""
        choices = [self._glossary.alternatives(skill.label) if skill.kind is Kind.UNLISTED else [] for skill in skills]
        involved = [*skills, *(entry for entries in choices for entry in entries)]
        involved += [
            self._glossary.entries[iri] for skill in involved if skill.kind is Kind.TOOL for iri in skill.broader
        ]
        self._own_vectors = dict(
            zip((skill.iri for skill in involved), self._vectors.of([skill.text for skill in involved]))
        )
        for skill, vector, company, entries in zip(skills, *vectors, choices):
            strength, grounds = _best([self._entry(entry) for entry in entries] or [self._teaching(skill, vector)])
            if skill.seen_with and not entries and len(skill.label.split()) == 1:
                # One word has many senses: an electrician's "Lighting" is not a photographer's.
                strength = strength * np.interp(self._units @ company, COMPANY_RAMP, (0, 1))
            groundwork = np.where(introductory.astype(bool) & (strength < TEACHES), FIRST_COURSE_GROUNDWORK, 1)
            strength = (strength * trust * groundwork).round(3)
            kept = np.flatnonzero(strength >= KEPT_FROM).tolist()
            yield [
                Support(course, float(strength[course]), *grounds.get(course, (Method.SIMILAR, ""))) for course in kept
            ]

    def _entry(self, entry: Skill) -> Teaching:
        if entry.iri not in self._taught:
            self._taught[entry.iri] = self._teaching(entry, self._own_vectors[entry.iri])
        return self._taught[entry.iri]

    def _teaching(self, skill: Skill, vector: Matrix) -> Teaching:
        cosine = self._units @ vector
        named = {
            course: name
            for course, name in skill.named_in(self._texts).items()
            if cosine[course] >= _least_cosine(skill, name)
        }
        named = {course: name for course, name in named.items() if self._is_meant(skill, name, course, cosine[course])}
        if skill.kind is Kind.UNLISTED:
            longer = {
                course
                for term in self._glossary.terms_ending_in(skill.label)
                for course in self._texts.containing(term)
            }
            named = {course: name for course, name in named.items() if course not in longer}
        grounds = {course: (Method.NAMED, name) for course, name in named.items()}
        if skill.kind is Kind.UNLISTED:
            cosine = np.minimum(cosine, self._units @ self._own_vectors[skill.iri] + NAME_ALONE_MARGIN)
        topics = np.zeros(len(cosine))
        for topic in skill.topics:
            for course in self._texts.containing(topic):
                topics[course] += 1
                grounds.setdefault(course, (Method.TOPIC, topic))
        signal = (
            cosine + self._shared_words(skill) * SHARED_WORDS_BONUS + np.minimum(topics, COUNTED_TOPICS) * TOPIC_BONUS
        )
        signal[list(named)] += NAME_BONUS
        strength = np.interp(signal, SIGNAL_RAMP, (0, UNNAMED_CEILING))
        strength[list(self._about_a_sibling(skill) - grounds.keys())] *= SIBLING_SHARE
        if skill.kind is Kind.TOOL:
            strength = np.where(strength >= TEACHES, PREPARES, 0.0)
            strength[list(named)] = NAMED_TOOL
        in_title = skill.named_in(self._titles).keys() & named.keys()
        strength[[course for course in in_title if strength[course] >= UNNAMED_CEILING]] = 1.0
        foundations = self._foundations(skill) if skill.kind is Kind.TOOL else []
        return _best([Teaching(strength, grounds), *foundations])

    def _about_a_sibling(self, skill: Skill) -> set[int]:
        """Courses whose title names another skill of the same parent. They read alike: Russian is not Spanish."""
        if skill.kind is Kind.TOOL:
            return set()
        return set[int]().union(*map(self._titled_within, skill.broader))

    def _find_titled_within(self, parent: str) -> set[int]:
        children = (
            entry
            for entry in self._glossary.entries.values()
            if parent in entry.broader and entry.kind is not Kind.TOOL
        )
        return {course for child in children for course in child.named_in(self._titles)}

    def _is_meant(self, skill: Skill, name: str, course: int, cosine: float) -> bool:
        """A capital at the start of a sentence or in a title does not make "Word" the word processor."""
        if (
            skill.kind is not Kind.TOOL
            or not name.istitle()
            or name not in skill.label.split()[1:]
            or cosine >= CAPITAL_NEEDS_COSINE
        ):
            return True
        return course not in self._titles.naming(name) and bool(
            re.search(rf"[\w,;:] \(?{re.escape(name)}\b", self._prose[course])
        )

    def _foundations(self, tool: Skill) -> list[Teaching]:
        """A course that teaches the subject behind a tool prepares for it, but does not teach it."""
        found = []
        for subject in (self._glossary.entries[iri] for iri in tool.broader):
            if subject.kind is not Kind.TOOL:
                taught = self._entry(subject).strength
                strength = np.where(taught >= TEACHES, taught * PREPARES, 0.0)
                found.append(
                    Teaching(
                        strength, dict.fromkeys(np.flatnonzero(strength).tolist(), (Method.PREPARES, subject.label))
                    )
                )
        return found

    def _shared_words(self, skill: Skill) -> Matrix:
        """The share of the skill's words, weighted by rarity, that each course's text has; long texts have more by chance."""
        rarity = {root: self._glossary.rarity(root) for root in sorted(roots(skill.text))}
        shared = np.zeros(len(self._units))
        for root, weight in rarity.items():
            shared[self._texts.by_root.get(root, [])] += weight
        return self._brevity * shared / max(sum(rarity.values()), LEAST_WORD_MASS)


def _least_cosine(skill: Skill, name: str) -> float:
    """A name counts only in a course that resembles the skill, and an everyday word such as "network" needs more."""
    return WORD_NEEDS_COSINE if name.isalpha() and skill.kind is not Kind.TOOL else NAME_NEEDS_COSINE


def _best(options: list[Teaching]) -> Teaching:
    strengths = np.array([option.strength for option in options])
    winner = strengths.argmax(axis=0)
    grounds = {
        course: ground
        for n, option in enumerate(options)
        for course, ground in option.grounds.items()
        if winner[course] == n
    }
    return Teaching(strengths.max(axis=0), grounds)
