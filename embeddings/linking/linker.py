"""Ranks a taxonomy's skills for texts."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from ..glossary import Glossary
from ..vectors import Progress, Vectors, silent
from .evidence import BOILERPLATE, Evidence, Passage, weigh
from .index import Rows, SkillIndex
from .wording import passages_of, spans_of

FITS_FROM = 0.15
TEXTS_PER_BATCH = 64
REMEMBERED_SPANS = 100_000
TASK = "Linking text to skills"


class Match(NamedTuple):
    """`score` estimates the chance that a person would give the text this skill. `span` is the words that suggest it."""

    iri: str
    label: str
    score: float
    span: str

    @property
    def fits(self) -> bool:
        return self.score >= FITS_FROM


class Linker:
    """A text's matches depend on no other text, and nothing of it is written to disk."""

    def __init__(self, index: SkillIndex, vectors: Vectors, glossary: Glossary) -> None:
        self.index, self._vectors, self._glossary = index, vectors, glossary

    def link(self, texts: Sequence[str], top: int = 5, progress: Progress = silent) -> list[list[Match]]:
        """The `top` skills of each text, best first; 0 gives all. A text of several passages has the best of each."""
        found = []
        for weighed in self.evidence(texts):
            progress(TASK, len(found), len(texts))
            found.append(self._ranked(weighed, top))
        progress(TASK, len(texts), len(texts))
        return found

    def evidence(self, texts: Sequence[str]) -> Iterator[list[tuple[Passage, Evidence]]]:
        """Per text, its passages."""
        known: dict[str, Rows] = {}
        for start in range(0, len(texts), TEXTS_PER_BATCH):
            batch = [passages_of(text) for text in texts[start : start + TEXTS_PER_BATCH]]
            spans = {passage: spans_of(passage) for passage in chain(*batch)}
            if len(known) > REMEMBERED_SPANS:
                known.clear()
            wanted = dict.fromkeys(chain(spans, map(str.lower, chain(*spans.values()))))
            if missing := [text for text in wanted if text not in known]:
                known.update(zip(missing, self.index.centred(self._vectors.passing(missing))))
            for own in batch:
                passages = (self._passage(text, spans[text], known) for text in own)
                yield [(passage, weigh(passage, self.index, self._boilerplate)) for passage in passages]

    @cached_property
    def _boilerplate(self) -> Rows:
        return self.index.centred(self._vectors.of(BOILERPLATE))

    def _passage(self, text: str, spans: list[str], known: dict[str, Rows]) -> Passage:
        named = filter(None, map(self._glossary.find, spans))
        glosses = sorted({f"{skill.label}: {skill.gloss}" for skill in named})
        if missing := [gloss for gloss in glosses if gloss not in known]:
            known.update(zip(missing, self.index.centred(self._vectors.passing(missing))))
        gloss_vectors = np.array([known[gloss] for gloss in glosses], np.float32).reshape(-1, len(known[text]))
        return Passage(text, spans, known[text], np.array([known[span.lower()] for span in spans]), gloss_vectors)

    def _ranked(self, weighed: list[tuple[Passage, Evidence]], top: int) -> list[Match]:
        """Skills that no passage shortlisted follow with a score of 0, the nearest first."""
        best: dict[int, tuple[float, str]] = {}
        for _, evidence in weighed:
            scores = 1 / (1 + np.exp(-evidence.log_odds()))
            for skill, score, span in zip(evidence.skills.tolist(), scores.tolist(), evidence.spans):
                if skill not in best or score > best[skill][0]:
                    best[skill] = score, span
        order = sorted(best, key=lambda skill: (-best[skill][0], skill))
        if weighed and not 0 < top <= len(order):
            nearness = self.index.centres @ np.sum([passage.vector for passage, _ in weighed], axis=0)
            order += [skill for skill in np.argsort(-nearness, kind="stable").tolist() if skill not in best]
        return [Match(*self.index.entries[skill], *best.get(skill, (0.0, ""))) for skill in islice(order, top or None)]
