"""Which column holds which field."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ..errors import InputError

# Per field, its usual headers, the surest first. "a+b" is two columns joined.
USUAL_HEADERS = {
    "student_id": "student id, std id pri, student number, student no, student code, student ref, mcid, emplid, sid, "
    "matriculation number, matric no, learner id, roll no, student, id",
    "programme": "programme, program, major name, major, programme name, program name, degree programme, degree program, "
    "academic program, programme of study, program of study, academic plan, degree",
    "institution": "institution, institution name, university",
    "term": "year term, year+term, year+semester, academic year+term, academic year+semester, term, term course, term code, "
    "semester, quarter, academic period, session, academic year, year",
    "course_code": "course code, id sub, module code, unit code, class code, subject+number, subject+course number, "
    "subject+course no, subject+catalog number, subject+catalog nbr, subject code+course number, subject code+number, "
    "subj+crse, abbrev+number, prefix+number, dept+number, department+number, dept+course number, "
    "department+course number, subject code, code, course number, course no, course id, module id, course, module",
    "course_title": "course title, subject name en, course name, module title, module name, unit title, unit name, "
    "class title, class name, subject name, subject title, title, course, module, name",
    "subject": "discipline, discipline midfield, subject area, subject, department name, department, dept, subj",
    "description": "description, course description, module description, catalog description, catalogue description, "
    "descr, desc, synopsis, summary, content",
    "credits": "credits, credit, credit hours, credit hrs, hours course, credits attempted, attempted credits, course credits, "
    "credit points, credit units, units, ects, ects credits, hours, cr, credits earned",
    "grade": "grade, grade en, final grade, letter grade, course grade, official grade, mark, final mark, result, score",
    "prerequisites": "prerequisites, prerequisite, prereqs, prereq",
    "level": "level, course level, academic level, academic career",
    "posting_id": "posting id, job id, ad id, vacancy id, requisition id, link, url, job url, id",
    "job_title": "job title, business title, posting title, position title, position, title, job",
    "job_type": "job type, job family, occupation, job category, category, role, target",
    "skills": "skills, skill, skill list, required skills, skills required, key skills, job skills, competencies",
}
Layout = dict[str, tuple[int, ...]]


@dataclass(frozen=True)
class Schema:
    """The fields of one kind of file. Of each tuple in `required`, one field must be there."""

    kind: str
    fields: tuple[str, ...]
    required: tuple[tuple[str, ...], ...]

    def missing(self, layout: Layout) -> list[str]:
        return [choices[0] for choices in self.required if not layout.keys() & choices]


@lru_cache(maxsize=2048)
def header_key(header: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", header).casefold().replace("#", "number"))


def check_named(named: Mapping[str, str]) -> None:
    for field in named.keys() - USUAL_HEADERS.keys():
        raise InputError(f'--column: there is no field "{field}". The fields are {", ".join(USUAL_HEADERS)}.')


def recognise(headers: Sequence[str], schema: Schema, named: Mapping[str, str]) -> Layout:
    """The columns of each field. The user's names come first ("" means none), and no column serves two fields, bar a code's subject."""
    position = {header_key(header): index for index, header in reversed(list(enumerate(headers))) if header}
    literal = {header.casefold() for header in headers}

    def locate(name: str) -> tuple[int, ...]:
        parts = [name] if name.casefold() in literal else name.split("+")
        keys = [header_key(part) for part in parts]
        return tuple(position[key] for key in keys) if all(key in position for key in keys) else ()

    layout = {field: found for field in schema.fields if named.get(field) and (found := locate(named[field]))}
    for field in schema.fields:
        taken = {
            index for other, found in layout.items() for index in found if (field, other) != ("subject", "course_code")
        }
        usual = (locate(name) for name in USUAL_HEADERS[field].split(", "))
        if (
            field not in layout
            and named.get(field) != ""
            and (found := next((f for f in usual if f and taken.isdisjoint(f)), None))
        ):
            layout[field] = found
    return layout
