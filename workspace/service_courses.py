"""Courses that teach another field's matter to a department's own students, as "Programming for Historians" does."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from ..store.terms import Iri
from .course import Course

AUDIENCE = re.compile(
    r"\bfor (?:[\w-]+ ){0,3}(?:arts|\w+ists|\w+ians|engineers|teachers|nurses|\w*majors|(?:life|social) sciences?)\b",
    re.I,
)


def service_courses(domains: Mapping[Course, str]) -> set[Iri]:
    """The identities of those whose title names an audience, and whose domain is not their department's usual one.

    "Pharmacology for Nurses" is at home in a school of nursing. Only the catalogue is read, never a transcript.
    """
    listed = {course: domain for course, domain in domains.items() if course.catalogued and not course.is_topic}
    usual: dict[tuple[Iri, str], Counter[str]] = defaultdict(Counter)
    for course, domain in listed.items():
        usual[course.institution, course.department][domain] += 1
    at_home, away = set[Iri](), set[Iri]()
    for course, domain in listed.items():
        if course.department and AUDIENCE.search(course.title):
            own = usual[course.institution, course.department]
            (at_home if own[domain] == max(own.values()) else away).add(course.identity)
    return away - at_home
