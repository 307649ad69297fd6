"""One commit, kept ready for many questions: what is costly is worked out once."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from statistics import median
from typing import Any, NamedTuple

from ..errors import InputError
from ..scoring.fit import TOP_POINTS
from ..store.named_queries import Bindings
from ..store.terms import Iri
from .course import Level
from .programmes.planner import Planner
from .ranking import Scored, computed_scores, in_order, reads_stored_scores, scored_students
from .reader import Reader, Target
from .searching import SearchIndex
from .sources import stored_transcripts
from .standing import Standing, passed, standings
from .yardstick import Yardstick

FIRST_FACTS = ("counts", "programmes", "students", "courses", "skills", "backbone")
FEWEST_PEERS = 5


class Peers(NamedTuple):
    """The other students of the same institution and stage."""

    students: int
    median: float
    below: int


class Desk:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.facts = lru_cache(512)(self._facts)
        self.standing = lru_cache(512)(self._standing)
        self._yardsticks = lru_cache(64)(lambda target, seniorities: Yardstick(reader, target, seniorities))
        self.ranking = lru_cache(64)(self._ranking)
        self._attainable = lru_cache(256)(self._find_attainable)

    def yardstick(self, target: Target, seniorities: tuple[str, ...] = ()) -> Yardstick:
        return self._yardsticks(target, () if target.posting or target.occupation else seniorities)

    def _facts(self, query: str, /, **parameters: Bindings) -> list[Any]:
        return self.reader.view.select(query, None, **parameters)

    def _standing(self, student: Iri) -> Standing | None:
        return next(iter(standings(self.reader, stored_transcripts(self.reader.view, [student]).values())), None)

    def _ranking(self, yardstick: Yardstick) -> list[Scored]:
        is_stored = yardstick.target.followed and not yardstick.seniorities and reads_stored_scores(self.reader)
        return in_order(
            scored_students(self.reader, yardstick.target) if is_stored else computed_scores(yardstick), "fit"
        )

    @cached_property
    def search_index(self) -> SearchIndex:
        return SearchIndex(self.reader, self.facts)

    @cached_property
    def measurable_targets(self) -> list[Target]:
        """Those whose postings name a skill."""
        demanding = {row.target for row in self.facts("internal/demanding_targets")}
        return [target for target in self.reader.targets if target.iri in demanding]

    def warming_steps(self, narrowings: Iterable[tuple[str, ...]]) -> Iterator[object]:
        """Works out what pages will need, the most wanted first, a step at a time."""
        reader = self.reader
        for name in FIRST_FACTS:
            yield self.facts(name)
        yield self.search_index, self.measurable_targets, reader.links(reader.all_courses())
        for seniorities in narrowings:
            for target in reader.followed:
                with suppress(InputError):
                    yardstick = self.yardstick(target, seniorities)
                    yield (
                        self.facts("seniority", target=target.iri),
                        self.ranking(yardstick),
                        yardstick.supporting_courses,
                    )
            if not seniorities:
                yield from reader.once(Planner, True).warming_steps(list(map(self.yardstick, reader.followed)))

    def peers(self, standing: Standing, yardstick: Yardstick, fit: float) -> Peers | None:
        """None where there are so few that a figure could tell on one of them."""
        who = standing.transcript
        group = (self.reader.institutions.get(who.institution), standing.stage)
        fits = [
            row.fit
            for row in self.ranking(yardstick)
            if (row.institution, row.stage) == group and row.iri != who.student
        ][::-1]
        return Peers(len(fits), median(fits), bisect_left(fits, fit)) if len(fits) >= FEWEST_PEERS else None

    def attainable(self, standing: Standing, yardstick: Yardstick) -> float:
        """The fit of an A in every course of the student's institution and level."""
        return self._attainable(yardstick, standing.transcript.institution, standing.standard, standing.is_graduate)

    def _find_attainable(self, yardstick: Yardstick, institution: Iri, standard: float, graduate: bool) -> float:
        courses = (
            course
            for course in yardstick.supporting_courses
            if course.institution == institution and (graduate or course.level is not Level.GRADUATE)
        )
        return yardstick.cover([study._replace(points=TOP_POINTS) for study in passed(courses, standard)], standard).fit
