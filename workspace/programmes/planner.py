"""One state of the graph as a curriculum planner asks about it. What is costly is worked out once."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...errors import NotFoundError
from ...loaders.transcripts import Transcript
from ...scoring.many import fits_and_contributions
from ...scoring.paths import Floats
from ...store.terms import Iri
from ..course import Course
from ..ranking import reads_stored_scores
from ..reader import Reader
from ..roll import Roll, whole_roll
from ..roster import roster
from ..yardstick import Yardstick
from .changes import Change
from .cohorts import Cohort, Cohorts
from .outcome import Outcome
from .taken import Taken, all_taken, sample, taken_early, transcripts_of
from .trial import Effect, Trial
from .unmet import Provision, Reach, Untaught, untaught_skills

SAMPLE = 300
SHARED_SAMPLE = 4000
LEAST_SAMPLE = 20
TRANSCRIPT_SAMPLE = 100


class Spread(NamedTuple):
    """The fits of a cohort, from `measured` of its students."""

    students: int
    measured: int
    credits: float
    fit: float
    lowest: float
    lower_quartile: float
    median: float
    upper_quartile: float
    highest: float


def is_stored(yardstick: Yardstick) -> bool:
    return yardstick.target.followed and not yardstick.seniorities


class Planner:
    """One that `samples` tries a change on some of a large cohort's students, and reads the first terms of some."""

    def __init__(self, reader: Reader, samples: bool) -> None:
        self.reader, self._samples = reader, samples
        self.cohorts = reader.once(Cohorts)
        self._credits = np.array([student.credits for student in roster(reader)])
        self._measure = lru_cache(64)(Roll.measure)
        self._provision = lru_cache(128)(Provision)
        self._taken = lru_cache(16)(self._read_taken)
        self._transcripts = lru_cache(32)(self._read_transcripts)
        self._trial = lru_cache(8)(self._try)
        self._fits = lru_cache(64)(self._all_fits)
        self.outcome = lru_cache(32)(self._outcome)
        self.spread = lru_cache(2**14)(self._spread)
        self.effects = lru_cache(256)(self._effects)
        self.reach = lru_cache(32)(self._reach)
        self.untaught = lru_cache(32)(self._untaught)

    def teaching_institutions(self) -> list[Iri]:
        if not self.reader.standard_credits:
            raise NotFoundError("There is no course yet. Load some with: competrace load --courses FILE")
        return list(self.reader.standard_credits)

    def warming_steps(self, yardsticks: Sequence[Yardstick]) -> Iterator[object]:
        """Works out the heat map and what is untaught, and readies the other views, a step at a time."""
        for yardstick in yardsticks:
            yield [self.spread(cohort, yardstick) for cohort in self.cohorts.programmes]
        for institution in self.reader.standard_credits:
            yield self.untaught(institution, tuple(yardsticks))
        for yardstick in yardsticks:
            yield self._measure(whole_roll(self.reader), yardstick)

    def _read_taken(self, *cohorts: Cohort) -> Taken:
        if terms := cohorts[0].terms:
            return taken_early(self.reader, self._transcripts(cohorts[0]._replace(terms=None)), terms)
        return all_taken(self.reader, np.concatenate([self.cohorts.members(cohort) for cohort in cohorts]))

    def _read_transcripts(self, cohort: Cohort) -> list[Transcript]:
        most = TRANSCRIPT_SAMPLE if self._samples else None
        return transcripts_of(self.reader, sample(self.cohorts.members(cohort), most))

    def _outcome(self, cohort: Cohort, yardstick: Yardstick) -> Outcome:
        taken = self._taken(cohort)
        return Outcome(taken, self._measure(taken.roll, yardstick), yardstick.demands)

    def _all_fits(self, yardstick: Yardstick) -> Floats:
        if is_stored(yardstick) and reads_stored_scores(self.reader):
            fits = dict(self.reader.view.select("internal/fits", "scores", target=yardstick.target.iri))
            return np.array([fits[student.iri] for student in roster(self.reader)], dtype=float)
        roll = whole_roll(self.reader)
        return fits_and_contributions(self._measure(roll, yardstick), roll.counted)[0]

    def _spread(self, cohort: Cohort, yardstick: Yardstick) -> Spread:
        members = self.cohorts.members(cohort)
        if cohort.terms:
            outcome = self.outcome(cohort, yardstick)
            fits, credits = outcome.fits, outcome.taken.studies.credits.sum()
        else:
            fits, credits = self._fits(yardstick)[members], self._credits[members].sum()
        quartiles = np.quantile(fits, [0, 0.25, 0.5, 0.75, 1]).tolist()
        return Spread(len(members), len(fits), float(credits / len(fits)), float(fits.mean()), *quartiles)

    def _try(self, cohorts: tuple[Cohort, ...], change: Change) -> Trial:
        most = min(max(SHARED_SAMPLE // len(cohorts), LEAST_SAMPLE), SAMPLE) if self._samples else None
        sizes = [len(self.cohorts.members(cohort)) for cohort in cohorts]
        return Trial(self._taken(*cohorts), sizes, change, self.reader.standard_credits[cohorts[0].institution], most)

    def _effects(self, cohorts: tuple[Cohort, ...], yardstick: Yardstick, change: Change) -> list[Effect]:
        """The cohorts are of one institution."""
        trial = self._trial(cohorts, change)
        return trial.effects(yardstick, self._measure(trial.roll, yardstick))

    def _reach(self, cohort: Cohort, yardstick: Yardstick) -> Reach:
        def adding(course: Course) -> Effect:
            return self._effects((cohort,), yardstick, Change((course,)))[0]

        return Reach(self.outcome(cohort, yardstick), self._provision(cohort.institution, yardstick), adding)

    def _untaught(self, institution: Iri, yardsticks: tuple[Yardstick, ...]) -> list[Untaught]:
        return untaught_skills(self._provision(institution, yardstick) for yardstick in yardsticks)
