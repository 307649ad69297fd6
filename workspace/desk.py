"""One commit, kept ready for many questions: what is costly is worked out once."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..scoring.fit import TOP_POINTS
from ..scoring.paths import Indices
from ..store.named_queries import Bindings
from ..store.terms import Iri
from .course import Level
from .decomposing.pieces import is_broad
from .gaps import find_gaps
from .programmes.planner import Planner
from .ranking import Ranking, computed_ranking, stored_ranking
from .reader import Reader, Target
from .roster import Student, roster
from .searching import SearchIndex
from .sources import stored_transcripts
from .standing import Standing, passed, standings
from .yardstick import Yardstick

FIRST_FACTS = ("counts", "programmes", "courses", "skills", "backbone")
FEWEST_PEERS = 5


class Peers(NamedTuple):
    """The other students of the same institution and stage."""

    students: int
    median: float
    below: int


class Desk:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.facts = lru_cache(2048)(self._facts)
        self.standing = lru_cache(512)(self._standing)
        self._yardsticks = lru_cache(64)(lambda target, seniorities: Yardstick(reader, target, seniorities))
        self.ranking = lru_cache(64)(self._ranking)
        self._peer_group = cache(self._find_peer_group)
        self._attainable = lru_cache(256)(self._find_attainable)

    def yardstick(self, target: Target, seniorities: tuple[str, ...] = ()) -> Yardstick:
        return self._yardsticks(target, () if target.posting or target.occupation else seniorities)

    def _facts(self, query: str, /, **parameters: Bindings) -> list[Any]:
        return self.reader.view.select(query, None, **parameters)

    def _standing(self, student: Iri) -> Standing | None:
        return next(iter(standings(self.reader, stored_transcripts(self.reader.view, [student]).values())), None)

    def _ranking(self, yardstick: Yardstick) -> Ranking:
        stored = None if yardstick.seniorities else stored_ranking(self.reader, yardstick.target)
        return stored or computed_ranking(yardstick)

    @cached_property
    def search_index(self) -> SearchIndex:
        return SearchIndex(self.reader, self.students, self.facts)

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
        yield self.measurable_targets, reader.links(reader.all_courses())
        for seniorities in narrowings:
            for target in reader.followed:
                with suppress(InputError):
                    yardstick = self.yardstick(target, seniorities)
                    yield self.facts("seniority", target=target.iri), yardstick.requirements
                    yield self.ranking(yardstick).by()[:1], yardstick.supporting_courses, yardstick.teaching_courses
            if not seniorities:
                yield self.search_index.find("the")
                yield from self._advising_steps()
                yield from reader.once(Planner, True).warming_steps(list(map(self.yardstick, reader.followed)))
                yield from (self.facts("domain_courses", domain=Iri(domain)) for domain in reader.branches)

    def _advising_steps(self) -> Iterator[object]:
        """What the pages of any one student have in common with those of the others."""
        for standing in filter(None, (self.standing(student.iri) for student in self.students[:1])):
            for yardstick in map(self.yardstick, self.reader.followed):
                yield self.attainable(standing, yardstick), find_gaps(standing, yardstick)
                yield [is_broad(self.reader, demand) for demand in yardstick.demands]

    def peers(self, standing: Standing, yardstick: Yardstick, fit: float) -> Peers | None:
        """None where there are so few that a figure could tell on one of them."""
        who, ranking = standing.transcript, self.ranking(yardstick)
        members = self._peer_group(self.reader.institutions.get(who.institution), standing.stage)
        fits = ranking.scores.fit[members[members != self._numbers.get(who.student, -1)]]
        return Peers(len(fits), float(np.median(fits)), int((fits < fit).sum())) if len(fits) >= FEWEST_PEERS else None

    @cached_property
    def students(self) -> Sequence[Student]:
        """In the order that every ranking has them."""
        followed = self.reader.followed
        return self.ranking(self.yardstick(followed[0])).students if followed else roster(self.reader)

    @cached_property
    def _numbers(self) -> dict[Iri, int]:
        return {student.iri: number for number, student in enumerate(self.students)}

    def _find_peer_group(self, institution: str | None, stage: int) -> Indices:
        return np.flatnonzero(
            [(student.institution, student.stage) == (institution, stage) for student in self.students]
        )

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
