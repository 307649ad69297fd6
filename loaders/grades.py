"""Grades as registrars write them, turned into an outcome and points out of 4."""

import re
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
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
SCALES = ("letter", "ects", *NUMERIC)
NAME_THE_SCALE = (
    "Name the scale with --grade-scale: 4.0, percent, french (out of 20), german (1 to 5), ects, "
    "or a file of your own with a grade and its points on each row."
)


def number(text: str) -> float | None:
    """A plain decimal, with a point or a comma."""
    return float(text.replace(",", ".")) if re.fullmatch(r"[0-9]{1,4}([.,][0-9]*)?|[.,][0-9]+", text) else None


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
        return _with_points(label, points(mark))


def _own_table(path: Path) -> dict[str, Grade]:
    """Rows of a grade and its points from 0 to 4, or a word such as pass or withdrawn; a header row is optional."""
    readings = (
        [cells for _, cells in sheet.rows(strict=False) if any(cells)] for sheet in SourceFile(path).readings()[0]
    )
    rows = max(readings, key=lambda rows: sum(len(cells) == 2 for cells in rows))
    table = {}
    for index, (text, meaning, *_) in enumerate([*cells, ""] for cells in rows):
        label, points = _label(text), number(meaning)
        if points is not None and points <= 4:
            table[label] = _with_points(label, points)
        elif meaning and meaning.upper() in OUTCOME_OF:
            table[label] = Grade(label, OUTCOME_OF[meaning.upper()], None)
        elif index or points is not None:
            raise InputError(
                f'{path.name}: the grade "{text}" is given as "{meaning}". Nothing was loaded.\n'
                "Give points from 0 to 4, or one of: pass, fail, withdrawn, incomplete, audit, in progress."
            )
    return table
