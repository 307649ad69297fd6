"""Course catalogues."""

from pathlib import Path
from typing import NamedTuple

from ..store.terms import Iri, ct, describe, mint_for
from .academic_terms import term_order
from .columns import Schema
from .courses import code_and_title, course_iri, institution_iri, plain_text, read_credits, same_topic
from .report import CellError, FileReport
from .table import ReadOptions, Row, read_table

SCHEMA = Schema(
    "courses",
    (
        "institution",
        "term",
        "course_code",
        "course_title",
        "subject",
        "description",
        "credits",
        "prerequisites",
        "level",
    ),
    (("course_title", "description"), ("course_code", "course_title")),
)
TEXT_FIELDS = ("subject", "description", "prerequisites", "level")


class Entry(NamedTuple):
    """None is what the file had no column or no value for; a later load leaves that as it is."""

    course: Iri
    institution: Iri
    code: str
    title: str | None
    credits: float | None
    subject: str | None
    description: str | None
    prerequisites: str | None
    level: str | None

    def over(self, stored: "Entry") -> "Entry":
        return Entry._make(old if new is None else new for new, old in zip(self, stored))

    def triples(self) -> list[str]:
        return describe(
            mint_for("entry", self.course),
            a=ct("CatalogueEntry"),
            course=self.course,
            institution=self.institution,
            courseCode=self.code,
            title=self.title,
            credits=self.credits,
            subject=self.subject,
            description=self.description,
            prerequisiteText=self.prerequisites,
            levelText=self.level,
        )


class Catalogue(NamedTuple):
    entries: dict[Iri, Entry]
    institutions: set[str]
    report: FileReport


def read_catalogue(path: Path, options: ReadOptions) -> Catalogue:
    entries: dict[Iri, Entry] = {}
    terms: dict[Iri, str] = {}
    institutions: set[str] = set()

    def take(row: Row) -> bool:
        institution, term = options.institution_of(row), row.get("term", "")
        code, title = code_and_title(row)
        texts = (plain_text(row[field]) if field in row else None for field in TEXT_FIELDS)
        course = course_iri(institution, code)
        entry = Entry(
            course, institution_iri(institution), code, title or None, read_credits(row.get("credits", "")), *texts
        )
        earlier = entries.get(course)
        if earlier and term == terms[course] and not same_topic(title, earlier.title or ""):
            problem = f'is "{title}" here and "{earlier.title}" in an earlier row'
            raise CellError(
                "course_code", problem, "Keep one row per code, or add a column for the term or the institution."
            )
        if earlier is None or _precedence(entry, term) > _precedence(earlier, terms[course]):
            entries[course], terms[course] = entry, term
        institutions.add(institution)
        return earlier is None

    return Catalogue(entries, institutions, read_table(path, SCHEMA, options, take))


def _precedence(entry: Entry, term: str) -> tuple[object, ...]:
    """Of several rows for one code the latest stands, and then the fullest."""
    return term_order(term), len(entry.description or ""), len(entry.title or ""), repr(entry)
