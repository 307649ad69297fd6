"""A student who is not in the store, from the list of courses that an adviser types or pastes."""

import re
from contextlib import suppress

from ..embeddings.course_codes import CODE
from ..embeddings.course_text import says_something
from ..errors import InputError
from ..loaders.courses import MAX_CREDITS, course_iri
from ..loaders.grades import Grade, GradeScale, number
from ..loaders.report import CellError
from ..loaders.sheets import clean
from ..loaders.transcripts import Attempt, Listing, Transcript, digest
from ..store.terms import Iri, mint
from .course import TYPED_IN, Basis, Course
from .derive.placement import place_courses
from .reader import Reader
from .standing import A_PASS, Standing, standing_of

MAX_LINES = 150
MAX_LINE_CHARACTERS = 300
CODE_WORDS = 3
HEADER = re.compile(r"(?:(?:course|module|code|title|name|term|credits?|units|grade|mark)[\W_]*){2,}", re.I)
SEASON = r"(?:fall|autumn|winter|spring|summer)"
TERM = re.compile(rf"\b(?:{SEASON} [0-9]{{4}}|[0-9]{{4}} {SEASON})\b", re.I)
CELL_BREAK = re.compile(r"[\t;|]|,(?![0-9]+\s*$)|(?<![0-9]),")
LOOSE_GRADE = re.compile(r"(?<! in)(?<! with) ([A-DFW])$")
GRADE_LIKE = re.compile(r"[A-Z]{1,2}[+-]?|[0-9.,]+%?")


def read_walk_in(reader: Reader, institution: Iri, text: str, grade_scale: str = "letter") -> Standing:
    """A line is a course's code or title, then perhaps its credits and its grade. With no grade it counts as a pass."""
    lines = [line for line in text.splitlines() if re.search(r"\w", line)]
    if lines and HEADER.fullmatch(lines[0][:MAX_LINE_CHARACTERS]):
        del lines[0]
    if len(lines) > MAX_LINES or any(len(line) > MAX_LINE_CHARACTERS for line in lines):
        raise InputError(f"Give one course to a line: at most {MAX_LINES} lines of {MAX_LINE_CHARACTERS} characters.")
    scale = GradeScale(grade_scale)
    read = [_read_line(reader, institution, line, scale) for line in lines]
    placed, _ = place_courses(reader, {course.iri: course for course, _, _ in read if course.is_typed_in})
    courses, attempts = {}, []
    for course, grade, credits in read:
        listing = Listing(course.iri, institution, course.code, course.title, "")
        courses[listing] = placed.get(course.iri, course)
        attempts.append(Attempt(listing, "", grade, credits))
    transcript = Transcript(mint("walk-in", "student"), institution, "Walk-in student", attempts=attempts)
    return standing_of(transcript, courses, reader.standard_credits.get(institution, 1.0))


def _read_line(reader: Reader, institution: Iri, line: str, scale: GradeScale) -> tuple[Course, Grade, float | None]:
    cells = [cell for cell in map(clean, CELL_BREAK.split(TERM.sub("\t", line))) if cell]
    course, rest = _stored_course(reader, institution, cells)
    figures = []
    while rest and (_grade(rest[-1], scale) or GRADE_LIKE.fullmatch(rest[-1])) and (course or len(rest) > 1):
        figures.insert(0, rest.pop())
    typed = course or _typed_in(reader, institution, ", ".join(rest))
    unread = rest if course else [*rest[1:], *LOOSE_GRADE.findall(typed.title if typed.is_typed_in else "")]
    if not cells or (not figures and any(word.isupper() and _grade(word, scale) for word in unread)):
        raise InputError(
            f'"{line.strip()}" is unclear. Write the course, then a comma, and end the line with the grade.'
        )
    grade = _grade(figures[-1], scale) if figures else A_PASS
    if grade is None:
        raise InputError(
            f'"{line.strip()}": "{figures[-1]}" is not a grade on the chosen scale. End the line with the grade.'
        )
    credits = number(figures[-2]) if len(figures) > 1 else None
    return typed, grade, credits if credits is not None and credits <= MAX_CREDITS else None


def _grade(text: str, scale: GradeScale) -> Grade | None:
    with suppress(CellError):
        return scale.read(text)
    return None


def _stored_course(reader: Reader, institution: Iri, cells: list[str]) -> tuple[Course | None, list[str]]:
    """The course whose code starts the line, and the words after its code and title; or else the cells as they are."""
    words, name = " ".join(cells).split(), reader.institutions.get(institution, "")
    for count in range(min(CODE_WORDS, len(words)), 0, -1):
        if count > 1 and count == len(words) and words[-1].isalpha() and _find(reader, name, words[:-1]):
            continue
        if course := _find(reader, name, words[:count]):
            rest, title = words[count:], course.title.replace(",", " ").casefold().split()
            return course, rest[len(title) :] if [word.casefold() for word in rest[: len(title)]] == title else rest
    if len(cells) == 1 and (graded := re.fullmatch(r"(.+) ([A-D][+-])", cells[0])):
        return None, list(graded.groups())
    return None, cells


def _find(reader: Reader, institution: str, words: list[str]) -> Course | None:
    return reader.course(course_iri(institution, " ".join(words)))


def _typed_in(reader: Reader, institution: Iri, text: str) -> Course:
    """A title that exactly one of the institution's courses has means that course; any other is read on its own."""
    own = (
        course for course in reader.all_courses().values() if course.institution == institution and not course.is_topic
    )
    same = {course.identity: course for course in own if course.title.casefold() == text.casefold()}
    if len(same) == 1:
        return same.popitem()[1]
    code = CODE.match(text)
    title = text[code.end() :].strip(" ,:-") if code else text
    teaches = title if says_something(title) else ""
    iri = mint(TYPED_IN, digest(text.casefold()))
    return Course(
        iri,
        iri,
        institution,
        code[0] if code else "",
        title,
        teaches,
        teaches,
        Basis.TITLE if teaches else Basis.NOTHING,
    )
