"""Whether a course is introductory, undergraduate or graduate."""

import math
import re
from statistics import median
from typing import NamedTuple

from ..course import Level


def _number(code: str) -> int | None:
    found = re.search(r"[0-9]{1,6}", code)
    return int(found[0]) if found else None


def stated_level(level: str, graduate_only: bool) -> Level | None:
    if re.match(r"under|ug|bachelor|upper|lower", level, re.I):
        return Level.UNDERGRADUATE
    return Level.GRADUATE if graduate_only or re.match(r"grad|post|pg|master|doctor|phd", level, re.I) else None


class Numbering(NamedTuple):
    """An institution's habit, told from all of its codes."""

    introductory_below: float
    graduate_from: float

    @classmethod
    def of(cls, codes: list[str]) -> "Numbering":
        numbers = [number for code in codes if (number := _number(code)) is not None] or [0]
        below_100, below_200 = (sum(number < limit for number in numbers) / len(numbers) for limit in (100, 200))
        if below_100 >= 0.05 and below_200 - below_100 >= 0.25:
            return cls(100, 200)
        middle = median(numbers)
        return (
            cls(300, 500) if 100 <= middle < 1000 else cls(3000, 5000) if 1000 <= middle < 10000 else cls(0, math.inf)
        )

    def level(self, code: str, stated: Level | None) -> Level:
        number = _number(code)
        if stated is Level.GRADUATE or (stated is None and number is not None and number >= self.graduate_from):
            return Level.GRADUATE
        return Level.INTRODUCTORY if number is not None and number < self.introductory_below else Level.UNDERGRADUATE
