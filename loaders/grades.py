"""Grades as registrars write them, turned into an outcome and points out of 4."""

import re
import unicodedata
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from .columns import column_of, header_key
from .report import CellError
from .sheets import SourceFile


class Outcome(StrEnum):
    GRADED = "Graded"
    PASSED = "Passed"
    FAILED = "Failed"
    WITHDRAWN = "Withdrawn"
    INCOMPLETE = "Incomplete"
    AUDITED = "Audited"
    UNGRADED = "Ungraded"
    IN_PROGRESS = "InProgress"


PASSING = (Outcome.GRADED, Outcome.PASSED)


class Grade(NamedTuple):
    label: str
    outcome: Outcome
    points: float | None


WORDS = {
    Outcome.PASSED: "P, PASS, PASSED, S, S/P, CR, CREDIT, SATISFACTORY, TR, TRANSFER, EXEMPT",
    Outcome.FAILED: "NP, NC, NCR, U, U/F, FAIL, FAILED, NO PASS, NO CREDIT, UNSATISFACTORY",
    Outcome.WITHDRAWN: "W, WD, WP, WF, WU, DR, DROP, DROPPED, WITHDRAWN, WITHDREW, WITHDRAWAL",
    Outcome.INCOMPLETE: "I, INC, INCOMPLETE, DFR, DEFERRED",
    Outcome.AUDITED: "AU, AUD, AUDIT, AUDITED",
    Outcome.UNGRADED: "NG, NR, NO GRADE",
    Outcome.IN_PROGRESS: "IP, IN PROGRESS, ENROLLED, REGISTERED",
}
OUTCOME_OF = {word: outcome for outcome, words in WORDS.items() for word in words.split(", ")} | {
    "": Outcome.IN_PROGRESS
}
LETTERS = {"F": 0.0} | {
    letter + sign: min(4.0, round(points + step, 1))
    for letter, points in zip("ABCD", (4, 3, 2, 1))
    for sign, step in (("+", 0.3), ("", 0.0), ("-", -0.3))
}
ECTS = {"A": 4.0, "B": 3.5, "C": 3.0, "D": 2.5, "E": 2.0, "FX": 0.0, "F": 0.0}
PERCENT_BANDS = dict(zip((93, 90, 87, 83, 80, 77, 73, 70, 67, 63, 60), (4, 3.7, 3.3, 3, 2.7, 2.3, 2, 1.7, 1.3, 1, 0.7)))
NUMERIC: dict[str, tuple[float, float, Callable[[float], float]]] = {
    "4.0": (0, 4.33, lambda mark: min(mark, 4)),
    "percent": (0, 100, lambda mark: next((points for low, points in PERCENT_BANDS.items() if mark >= low), 0)),
    "french": (0, 20, lambda mark: min(4, 2 + (mark - 10) / 3) if mark >= 10 else 0),
    "german": (1, 5, lambda mark: 5 - mark if mark <= 4 else 0),
}
NUMBER = re.compile(r"(?:[0-9]{1,4}(?:[.,][0-9]*)?|[.,][0-9]+)(?:E[-+]0[0-3])?", re.IGNORECASE)
SCALES = ("letter", "ects", *NUMERIC)
OWN_HEADERS = (("grade", "mark", "letter"), ("points", "gradepoints", "gpa", "meaning", "value"))
OWN_TABLE = (
    "Nothing was loaded.\nGive each grade once, with points from 0 to 4 or one of: "
    "pass, fail, withdrawn, incomplete, audit, in progress."
)
AS_A_SHARE = (
    "A spreadsheet keeps 85% as 0.85. For --grade-scale percent, write marks from 0 to 100, or save the sheet as CSV."
)
NAME_THE_SCALE = (
    "Name the scale with --grade-scale: 4.0, percent, french (out of 20), german (1 to 5), ects, "
    "or a file of your own with a grade and its points on each row."
)


def number(text: str) -> float | None:
    """A decimal, with a point or a comma, and perhaps a spreadsheet's exponent."""
    text = unicodedata.normalize("NFKC", text)
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text) else None


def _label(text: str) -> str:
    label = re.sub(r" ?[-−–‐‑]$", "-", text.upper()).replace(" +", "+")
    mark = number(label.rstrip("% "))
    return label if mark is None else f"{mark:g}"


def _with_points(label: str, points: float) -> Grade:
    return Grade(label, Outcome.GRADED if points > 0 else Outcome.FAILED, round(float(points), 3))


class GradeScale:
    def __init__(self, name: str) -> None:
        self._name = name.lower()
        letters = ECTS if self._name == "ects" else LETTERS
        self._known = {word: Grade(word, outcome, None) for word, outcome in OUTCOME_OF.items()}
        self._known |= {label: _with_points(label, points) for label, points in letters.items()}
        if self._name not in SCALES:
            if not Path(name).is_file():
                raise InputError(f'--grade-scale: "{name}" is not a file, nor one of {", ".join(SCALES)}.')
            self._known |= _own_table(Path(name))

    @property
    def notes(self) -> list[str]:
        if self._name != "percent":
            return []
        return [
            "Percentages were read as in the US, where 60 passes. For another pass mark, give a table as the grade scale."
        ]

    def read(self, text: str) -> Grade:
        if known := self._known.get(text) or self._known.get(_label(text)):
            return known
        label = _label(text)
        mark = number(label)
        if mark is None or self._name not in NUMERIC:
            what = f"on the scale {Path(self._name).name}" if self._name != "letter" else "a letter grade"
            raise CellError("grade", f"is not {what}", NAME_THE_SCALE)
        low, high, points = NUMERIC[self._name]
        if not low <= mark <= high:
            raise CellError("grade", f"is not between {low} and {high}", "Correct it, or give another --grade-scale.")
        if self._name == "percent" and 0 < mark < 1:
            raise CellError("grade", "is under 1 percent", AS_A_SHARE)
        return _with_points(label, points(mark))


def _meaning(label: str, text: str) -> Grade | None:
    points = number(text)
    if points is not None and points <= 4:
        return _with_points(label, points)
    return Grade(label, OUTCOME_OF[text.upper()], None) if text and text.upper() in OUTCOME_OF else None


def _own_table(path: Path) -> dict[str, Grade]:
    """Rows of a grade and its points from 0 to 4, or a word such as pass or withdrawn, under a header or none."""
    readings = (
        [cells for _, cells in sheet.rows(strict=False) if any(cells)] for sheet in SourceFile(path).readings()[0]
    )
    rows = max(readings, key=lambda rows: sum(len(cells) == 2 for cells in rows) + _meanings(rows))
    start, grade_at, meaning_at = _layout(rows)
    table: dict[str, Grade] = {}
    for cells in rows[start:]:
        text, meaning = (cells[at] if at < len(cells) else "" for at in (grade_at, meaning_at))
        grade = _meaning(_label(text), meaning)
        if not text or grade is None or table.setdefault(grade.label, grade) != grade:
            again = "again, " if text and grade else ""
            raise InputError(f'{path.name}: the grade "{text}" is given {again}as "{meaning}". {OWN_TABLE}')
    if not table:
        raise InputError(f"{path.name} lists no grade. {OWN_TABLE}")
    return table


def _meanings(rows: list[list[str]]) -> int:
    return sum(any(_meaning("", cell) for cell in cells[1:]) for cells in rows)


def _layout(rows: list[list[str]]) -> tuple[int, int, int]:
    """The first row of grades, and the columns of the grade and of its meaning."""
    for index, cells in enumerate(rows):
        keys = list(map(header_key, cells))
        grade_at, meaning_at = (column_of(keys, usual) for usual in OWN_HEADERS)
        if grade_at is not None and meaning_at is not None:
            return index + 1, grade_at, meaning_at
    is_row = (len(cells) > 1 and (number(cells[1]) is not None or _meaning("", cells[1])) for cells in rows)
    return next((index for index, found in enumerate(is_row) if found), len(rows)), 0, 1
