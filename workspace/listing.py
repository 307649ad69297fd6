"""What the workspace holds: its courses, a target's demands and their supports."""

from ..store.terms import Iri
from .answer import Answer
from .course import Course
from .reader import Reader, Target
from .tracing import PATH
from .yardstick import Yardstick

SHOWN_REQUIREMENTS = 8


def path_labels(reader: Reader, course: Course) -> tuple[str | None, ...]:
    return tuple(node.label for node in reader.branches[course.domain]) if course.domain else (None, None, None)


def requirement_notes(yardstick: Yardstick) -> list[str]:
    reader, target = yardstick.reader, yardstick.target
    listed = [
        f"{label} ({count:,} of {target.postings:,} postings)" if count else label
        for label, count in yardstick.requirements
    ]
    notes = [f"Other requirements, outside fit: {', '.join(listed[:SHOWN_REQUIREMENTS])}."] if listed else []
    return notes + source_notes(reader, target)


def source_notes(reader: Reader, target: Target) -> list[str]:
    if not target.occupation:
        return []
    from .taxonomies.targets import source_notes

    return source_notes(reader, target, target.occupation)


def courses(reader: Reader) -> Answer:
    rows = (
        (
            course.code,
            course.title,
            *path_labels(reader, course),
            course.pci,
            course.credits,
            reader.institutions[course.institution],
        )
        for course in reader.all_courses().values()
        if not course.is_topic
    )
    return Answer("course title domain group category pci credits institution", rows)


def demands(yardstick: Yardstick) -> Answer:
    rows = ((demand.label, demand.kind, demand.weight, demand.postings) for demand in yardstick.demands)
    return Answer("demand kind weight postings", rows, requirement_notes(yardstick))


def supports(yardstick: Yardstick) -> Answer:
    """Skills before domains, the heaviest demand first, and its best support first."""
    courses = yardstick.supporting_courses
    grounds = {(link.course, link.skill): link for link in yardstick.links(courses)}
    found = zip(*(column.tolist() for column in yardstick.supports(courses)))
    rows = []
    for number, index, strength in sorted(
        found, key=lambda row: (not yardstick.demands[row[1]].is_skill, row[1], -row[2])
    ):
        course, demand = courses[number], yardstick.demands[index]
        link = grounds.get((course.iri, Iri(demand.iri)))
        method, matched = (str(link.method), link.matched) if link else (PATH, "")
        institution = yardstick.reader.institutions[course.institution]
        rows.append((course.code, demand.label, strength, demand.kind, course.title, method, matched, institution))
    return Answer("course demand support kind title method matched institution", rows)
