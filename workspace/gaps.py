"""The demands that cost a student most, each with the course that would help most."""

from textwrap import shorten
from typing import NamedTuple

import numpy as np

from ..loaders.grades import Outcome
from ..scoring.fit import TEACHES, Supports
from .answer import Answer
from .course import Course, Level
from .demands import Demand
from .explaining import fit_sentence
from .listing import requirement_notes
from .offers import Offers
from .standing import COUNTED, REASONS, Standing
from .yardstick import Yardstick


class Gap(NamedTuple):
    demand: Demand
    mastery: float
    course: Course | None
    gain: float | None
    prerequisites: str
    note: str

    @property
    def cost(self) -> float:
        return self.demand.weight * (1 - self.mastery)


def _teachers(supports: Supports) -> dict[int, list[int]]:
    """By demand, the courses that teach it."""
    teachers: dict[int, list[int]] = {}
    teaching = supports.strength >= TEACHES
    for demand, course in zip(supports.demand[teaching].tolist(), supports.course[teaching].tolist()):
        teachers.setdefault(demand, []).append(course)
    return teachers


def find_gaps(standing: Standing, yardstick: Yardstick) -> list[Gap]:
    """Costliest first."""
    offers = Offers(standing, yardstick)
    held = yardstick.cover(standing.counted, standing.standard)
    gains = offers.gains(held)
    offered, anywhere = _teachers(offers.supports), _teachers(yardstick.supports(offers.at_institution))
    own = _teachers(yardstick.supports([study.course for study in standing.studies]))
    gaps = []
    for index, (demand, mastery) in enumerate(zip(yardstick.demands, held.mastery.tolist())):
        studied = [standing.studies[number] for number in own.get(index, [])]
        past_basics = any(study.status == COUNTED and study.course.level is not Level.INTRODUCTORY for study in studied)
        suitable = [
            n for n in offered.get(index, []) if not (past_basics and offers.courses[n].level is Level.INTRODUCTORY)
        ]
        notes = [
            f"{study.attempt.listing.code} teaches this ({REASONS[study.status]})."
            for study in studied
            if study.status in (Outcome.IN_PROGRESS, Outcome.FAILED, Outcome.WITHDRAWN, Outcome.INCOMPLETE)
            and not any(other.status == COUNTED and other.course.identity == study.course.identity for other in studied)
        ]
        if not demand.is_skill:
            within = [other.label for other in yardstick.demands if other.is_skill and other.domain == demand.iri]
            notes.insert(0, f"The field behind {', '.join(within[:3])}.")
        suitable = offers.sensible(suitable)
        best = suitable[int(np.argmax(gains[suitable]))] if suitable else None
        if best is not None and gains[best] > 0:
            course = offers.courses[best]
            notes += (
                [f"Advised first: {shorten(course.preparation, 110, placeholder=' ...')}."]
                if course.preparation
                else []
            )
            gaps.append(
                Gap(demand, mastery, course, float(gains[best]), offers.unmet_prerequisites(course), " ".join(notes))
            )
        else:
            reason = (
                "No further course at this level teaches this."
                if index in anywhere or studied
                else "No course teaches this."
            )
            gaps.append(Gap(demand, mastery, None, None, "", " ".join([*notes, reason])))
    return sorted(gaps, key=lambda gap: -gap.cost)


def gaps(standing: Standing, yardstick: Yardstick) -> Answer:
    rows = [
        (
            gap.demand.label,
            gap.demand.weight,
            gap.mastery,
            gap.course.code if gap.course else None,
            gap.gain,
            gap.course.title if gap.course else None,
            gap.prerequisites,
            gap.note,
            gap.demand.kind,
        )
        for gap in find_gaps(standing, yardstick)
    ]
    notes = [
        fit_sentence(standing, yardstick),
        "Each gain is the rise in fit from a B in that course alone.",
        *requirement_notes(yardstick.reader, yardstick.target),
    ]
    return Answer("demand weight mastery course gain title unmet_prerequisites note kind", rows, notes)
