"""Every student, with what holds of them whatever the target."""

from typing import NamedTuple

from ..store.terms import Iri
from .reader import Reader


class Student(NamedTuple):
    iri: Iri
    identifier: str
    programme: str
    institution: str
    stage: int
    first_term: str
    credits: float
    text_share: float | None
    gpa: float | None
    relvol: float
    mean_pci: float | None
    digest: str


def roster(reader: Reader) -> list[Student]:
    """By id, and then by the name of the institution."""
    return reader.once(_roster)


def _roster(reader: Reader) -> list[Student]:
    students = [
        Student(
            Iri(row.student),
            row.id,
            row.programme,
            reader.institutions[row.institution],
            int(row.stage),
            row.firstTerm,
            float(row.credits),
            figure(row.textShare),
            figure(row.gpa),
            float(row.relvol),
            figure(row.meanPci),
            row.digest or f"{reader.view.generation} {row.student}",
        )
        for row in reader.view.select("internal/roster")
    ]
    return sorted(students, key=lambda student: (student.identifier, student.institution))


def figure(text: str) -> float | None:
    return float(text) if text else None
