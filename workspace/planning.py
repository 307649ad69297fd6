"""What-ifs: the courses worth adding, and the best plan of a few more."""

from itertools import islice
from typing import NamedTuple

from ..loaders.courses import sibling_course
from .course import Course
from .offers import Offers
from .standing import Standing, passed
from .yardstick import Yardstick

LONGEST_PLAN = 10
PLANS_KEPT = 2
COURSES_TRIED = 8


class Option(NamedTuple):
    course: Course
    gain: float
    prerequisites: str


def _ranked(offers: Offers, standing: Standing, yardstick: Yardstick) -> list[tuple[Course, float]]:
    gains = offers.gains(yardstick.cover(standing.counted, standing.standard)).tolist()
    numbers = sorted(offers.sensible(range(len(offers.courses))), key=lambda number: -gains[number])
    distinct: dict[str, tuple[Course, float]] = {}
    for number in numbers:
        if gains[number] > 0:
            distinct.setdefault(offers.courses[number].identity, (offers.courses[number], gains[number]))
    return list(distinct.values())


def options(standing: Standing, yardstick: Yardstick, count: int) -> list[Option]:
    """The courses that would each raise fit most."""
    offers = Offers(standing, yardstick)
    return [
        Option(course, gain, offers.unmet_prerequisites(course))
        for course, gain in _ranked(offers, standing, yardstick)[:count]
    ]


def best_plan(standing: Standing, yardstick: Yardstick, length: int) -> list[Course]:
    """A beam search for at most `length` courses, each after its prerequisites, which take places in the plan too."""
    length = min(length, LONGEST_PLAN)
    plans: list[dict[frozenset[Course], tuple[float, list[Course]]]] = [{} for _ in range(length + 1)]
    best = plans[0][frozenset()] = yardstick.fit_of(standing), []
    for size in range(length):
        for _, plan in sorted(plans[size].values(), key=lambda found: -found[0])[:PLANS_KEPT]:
            reached = standing.after(plan)
            offers = Offers(reached, yardstick)
            steps = (
                _with_prerequisites(course, offers, yardstick, length - size)
                for course, _ in _ranked(offers, reached, yardstick)
            )
            for step in islice(filter(None, steps), COURSES_TRIED):
                longer = [*plan, *step]
                if frozenset(longer) not in plans[len(longer)]:
                    studies = [*reached.counted, *passed(step, standing.standard)]
                    found = plans[len(longer)][frozenset(longer)] = (
                        yardstick.cover(studies, standing.standard).fit,
                        longer,
                    )
                    best = max(best, found, key=lambda each: each[0])
    return best[1]


def _with_prerequisites(course: Course, offers: Offers, yardstick: Yardstick, room: int) -> list[Course]:
    """The shortest way to a course, or nothing if that takes more than `room`. A code that no catalogue has is passed over."""
    path: list[Course] = []
    for codes in offers.unmet(course) if room > 0 else []:
        known = yardstick.reader.courses(sibling_course(course.identity, code) for code in codes).values()
        if known and not any(other in path for other in known):
            ways = [way for other in known if (way := _with_prerequisites(other, offers, yardstick, room - 1))]
            if not ways:
                return []
            path += [other for other in min(ways, key=len) if other not in path]
    return [*path, course] if len(path) < room and course not in path else []
