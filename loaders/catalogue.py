"""Course catalogues."""

from pathlib import Path
from typing import NamedTuple

from ..store.terms import Iri, ct, describe, mint_for
from .academic_terms import term_order
from .columns import Schema
from .courses import code_and_title, course_iri, institution_iri, plain_text, read_credits
from .report import CellError, FileReport
from .table import ReadOptions, Row, read_table
from .titles import same_topic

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
TEXT_FIELDS = ("subject", "description", "prerequisites", "level", "term")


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
    term: str | None = None

    def over(self, stored: "Entry") -> "Entry":
        if self.term and term_order(self.term) < term_order(stored.term or ""):
            return stored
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
            term=self.term,
        )


class Catalogue(NamedTuple):
    entries: dict[Iri, Entry]
    institutions: set[str]
    report: FileReport


def read_catalogue(path: Path, options: ReadOptions) -> Catalogue:
    entries: dict[Iri, Entry] = {}
    institutions: set[str] = set()

    def take(row: Row) -> bool:
        institution = options.institution_of(row)
        code, title = code_and_title(row)
        if not (title or row.get("description") or any(map(str.isdigit, code))):
            raise CellError(
                "course_code", "has no title, description or number", "Delete the row if it is a heading or a total."
            )
        texts = (plain_text(row.get(field, "")) or None for field in TEXT_FIELDS)
        course = course_iri(institution, code)
        entry = Entry(
            course, institution_iri(institution), code, title or None, read_credits(row.get("credits", "")), *texts
        )
        earlier = entries.get(course)
        if earlier and entry.term == earlier.term and not same_topic(title, earlier.title or ""):
            problem = f'is "{title}" here and "{earlier.title}" in an earlier row'
            raise CellError(
                "course_code", problem, "Keep one row per code, or add a column for the term or the institution."
            )
        if earlier is None or _precedence(entry) > _precedence(earlier):
            entries[course] = entry
        institutions.add(institution)
        return earlier is None

    return Catalogue(entries, institutions, read_table(path, SCHEMA, options, take))


def _precedence(entry: Entry) -> tuple[object, ...]:
    """Of several rows for one code the latest stands, and then the fullest."""
    return term_order(entry.term or ""), len(entry.description or ""), len(entry.title or ""), repr(entry)
