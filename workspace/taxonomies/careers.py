"""Every occupation of a taxonomy, in the order of a student's fit."""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...loaders.taxonomies.schemes import SCHEMES
from ...scoring import fit
from ...scoring.careers import priority
from ...store.terms import Iri, ct
from ..answer import Answer
from ..arrays import Arrays, cached_arrays
from ..course import Course
from ..curating.decided import decided_links
from ..linking import modelled_links
from ..reader import Reader
from ..standing import Standing, Study, cover_studies
from .demand_table import demand_table
from .likeness import likeness_supports
from .reading import occupations, remembered, schemes, values
from .targets import language_notes

ORDERS = ("zone", "fit")
THOUSANDTHS = 1000
ZONE_NOTE = "Ordered by fit, less a fifth for each job zone below 4, which is that of a degree. --order fit does not."
LEADING_COURSES = 2
Row = tuple[np.ndarray, np.ndarray]
NO_SUPPORTS: Row = np.zeros(0, np.intp), np.zeros(0)


class Career(NamedTuple):
    occupation: Iri
    fit: float
    zone: int | None
    priority: float


def career_scheme(reader: Reader, scheme: str | None) -> str:
    """The one that is named, or else the first that is loaded. OccO's occupations are O*NET's, where that is loaded."""
    loaded = schemes(reader)
    if scheme is not None and scheme not in SCHEMES:
        raise InputError(f'There is no taxonomy "{scheme}". Choose one of {", ".join(SCHEMES)}.')
    if not loaded or (scheme and scheme not in loaded):
        name = scheme or "onet"
        raise InputError(
            f"{SCHEMES[scheme].label + ' is not' if scheme else 'No taxonomy is'} loaded. "
            f"Get one with `competrace download {name}`, and load it with `competrace load --{name} FILE`."
        )
    return loaded[0] if scheme is None or (scheme == "occo" and "onet" in loaded) else scheme


class CareerFinder:
    def __init__(self, reader: Reader, scheme: str) -> None:
        self.reader, self.scheme, self.table = reader, scheme, demand_table(reader, scheme)
        zones = values(reader, scheme, ct("jobZone"))
        self.zones = np.array([int(min(zones.get(iri, "0"))) for iri in self.table.occupations.tolist()])
        self._rows: dict[Iri, Row] = {}

    @cached_property
    def _stored(self) -> tuple[dict[Iri, int], Arrays]:
        """The supports of all of the workspace's courses, and each course's place among them."""
        courses = [course for course in self.reader.all_courses().values() if course.text]
        read = [(course.heading, course.text, course.basis.value, course.introductory) for course in courses]
        key = hashlib.sha256(f"{self.table.key} {read}".encode()).hexdigest()
        arrays = cached_arrays(self.reader, f"{self.scheme}-course-supports", key, lambda: self._find(courses))
        return {course.iri: number for number, course in enumerate(courses)}, arrays

    def _find(self, courses: Sequence[Course]) -> Arrays:
        table, number_of = self.table, {course.iri: number for number, course in enumerate(courses)}
        is_tool = table.tool_name != ""
        tools = [
            (number_of[link.course], table.column_of[link.skill], link.strength)
            for link in modelled_links(self.reader, list(map(Iri, table.iris[: len(is_tool)][is_tool])), courses)
        ]
        found = [tuple(np.array(tools, dtype=float).reshape(-1, 3).T)]
        found += likeness_supports(self.reader, table, np.flatnonzero(~is_tool), courses) if courses else []
        course, column, strength = map(np.concatenate, zip(*found))
        order = np.argsort(course, kind="stable")
        return {
            "starts": np.searchsorted(course[order], np.arange(len(courses) + 1)),
            "columns": column[order].astype(np.int32),
            "strengths": np.rint(strength[order] * THOUSANDTHS).astype(np.uint16),
        }

    def prepare(self) -> None:
        """Does now whatever takes long."""
        self._stored  # noqa: B018

    def _row(self, course: Course) -> Row:
        if course.iri in self._rows:
            return self._rows[course.iri]
        places, arrays = self._stored
        if course.iri not in places:
            places, arrays = {}, self._find([course] if course.text else [])
        own = slice(*arrays["starts"][[at := places.get(course.iri, 0), at + 1]]) if course.text else slice(0)
        row = dict(zip(arrays["columns"][own].tolist(), (arrays["strengths"][own] / THOUSANDTHS).tolist()))
        column_of = self.table.column_of
        for link in self.reader.once(decided_links).values():
            if link.course == course.iri and link.skill in column_of:
                row[column_of[link.skill]] = link.strength
        if course.domain:
            row[column_of[course.domain]] = course.domain_support
        found = np.array([*row], dtype=np.intp), np.array([*row.values()], dtype=float)
        return found if course.is_typed_in else self._rows.setdefault(course.iri, found)

    def _cover(self, standing: Standing) -> fit.Coverage:
        """Of every column of the table, each with a weight of 1."""
        rows = [self._row(study.course) for study in standing.counted]
        columns, strengths = map(np.concatenate, zip(NO_SUPPORTS, *rows))
        supports = fit.Supports(np.repeat(np.arange(len(rows)), [len(row[0]) for row in rows]), columns, strengths)
        breadth = self.table.breadth
        return cover_studies(standing.counted, standing.standard, supports, np.ones_like(breadth), breadth)

    def leading_courses(self, standing: Standing, shown: Iterable[Iri]) -> list[list[Study]]:
        """For each of these occupations, the courses that add most to its fit."""
        coverage, found = self._cover(standing), []
        for occupation in shown:
            weight = np.zeros(len(self.table.iris))
            columns, weights = self.table.demands_of(occupation)
            weight[columns] = weights
            adds = coverage._replace(contribution=coverage.contribution * weight[coverage.demand]).by_course(
                len(standing.counted)
            )
            found.append(
                [standing.counted[n] for n in np.argsort(-adds, kind="stable")[:LEADING_COURSES] if adds[n] > 0]
            )
        return found

    def careers(
        self, standing: Standing, order: str = ORDERS[0], zones: Collection[int] = (), top: int = 0
    ) -> list[Career]:
        if order not in ORDERS:
            raise InputError(f'There is no order "{order}". Choose {" or ".join(ORDERS)}.')
        if zones and not self.zones.any():
            raise InputError(f"What is loaded of {SCHEMES[self.scheme].label} has no job zones to filter by.")
        fits = self.table.fits(self._cover(standing).mastery)
        priorities = priority(fits, self.zones)
        rows = np.argsort(-(fits if order == "fit" else priorities).round(12), kind="stable")
        rows = (rows[np.isin(self.zones[rows], list(zones))] if zones else rows)[: top or None]
        figures = zip(*(column[rows].tolist() for column in (self.table.occupations, fits, self.zones, priorities)))
        return [Career(Iri(iri), own, zone or None, weighed) for iri, own, zone, weighed in figures]


career_finder = remembered(CareerFinder)


def careers_answer(
    finder: CareerFinder, standings: Iterable[Standing], language: str, order: str, zones: Collection[int], top: int
) -> Answer:
    reader, known = finder.reader, occupations(finder.reader, finder.scheme, language)
    rows = (
        (
            who.identifier,
            place,
            known[iri].code,
            known[iri].label,
            own,
            zone,
            iri,
            reader.institutions.get(who.institution),
        )
        for standing in standings
        for who in [standing.transcript]
        for place, (iri, own, zone, _) in enumerate(finder.careers(standing, order, zones, top), 1)
    )
    notes = [ZONE_NOTE] if order != "fit" and finder.zones.any() else []
    return Answer(
        "student rank code label fit job_zone uri institution", rows, notes + language_notes(reader, finder.scheme)
    )
