"""Where a title falls among a taxonomy's occupations."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from .cleaning import clean_title
from .occupations import Arrays, Floats, unit32
from .wording import Speller, Terms, stems

SHORTLIST = 64
TITLES_AT_ONCE = 8192
NAME_SHARE, WORD_SHARE = 0.5, 0.6
PREFERRED_NAME_BONUS, OTHER_NAME_BONUS = 0.5, 0.05
SETTLED_BONUS = 0.3
FULL_SCORE = 1.95
TEMPERATURE = 0.04
SURE_SCORE, SURE_SHARE = 0.5, 0.5


class Placing(NamedTuple):
    """A row per title, best first: occupations by number, their scores, and the number of each one's closest name."""

    occupations: np.ndarray
    scores: Floats
    names: np.ndarray

    def shares(self, temperature: float = TEMPERATURE) -> Floats:
        """How each title divides among its shortlist."""
        scores = self.scores[:, :SHORTLIST]
        odds = np.exp((scores - scores.max(axis=1, keepdims=True)) / temperature)
        return odds / odds.sum(axis=1, keepdims=True)

    @property
    def unsure(self) -> np.ndarray:
        """The best occupation is far, or others are nearly as close."""
        return (self.scores[:, 0] < SURE_SCORE) | (self.shares()[:, 0] < SURE_SHARE)


class OccupationIndex:
    def __init__(self, arrays: Arrays) -> None:
        texts = json.loads(arrays["texts"].tobytes())
        self.occupations: list[tuple[str, str, str]] = texts["occupations"]
        self.names: list[str] = texts["names"]
        self.profiles: Floats = arrays["profiles"]
        self._projection, self._vectors = arrays["projection"], arrays["vectors"]
        self._centres, self._prior = arrays["centres"], arrays["prior"]
        self._starts = np.concatenate([[0], np.cumsum(arrays["counts"])])
        self.speller, self._words = Speller(texts["uses"]), Terms(stems, texts["weights"])
        self._name_words = csr_array(
            (arrays["word_weights"], arrays["word_columns"], arrays["word_starts"]),
            shape=(len(self.names), len(self._words.weights)),
        )
        self._owners = np.arange(len(self.occupations)).repeat(arrays["counts"])
        self._spelt: dict[str, list[int]] = defaultdict(list)
        for number, label in enumerate(texts["labels"]):
            self._spelt[label].append(number)

    def read(self, title: str) -> str:
        """The text that stands for a raw title."""
        return self.speller.mend(clean_title(title))

    def owner_of(self, text: str) -> int:
        """The number of the occupation that has this very name, by preference as its first; or -1."""
        names = self._spelt.get(text, [])
        name = min(names, key=lambda name: name != self._starts[self._owners[name]], default=None)
        return -1 if name is None else int(self._owners[name])

    def owner_within(self, text: str) -> int:
        """As `owner_of`, for the text itself or else its longest run of two words or more that is a name."""
        words = text.replace(",", " ").replace("/", " ").split()
        runs = (
            words[start : start + size] for size in range(len(words), 1, -1) for start in range(len(words) - size + 1)
        )
        return next((owner for run in ([text], *runs) if (owner := self.owner_of(" ".join(run))) >= 0), -1)

    def settle(self, titles: Sequence[str], placing: Placing) -> Placing:
        """A title that is one of the taxonomy's own names goes wholly to the occupations that bear it."""
        scores = placing.scores.copy()
        for row, name in self._exact(titles):
            scores[row, placing.occupations[row] == self._owners[name]] += SETTLED_BONUS
        return placing._replace(scores=scores)

    def meanings(self, vectors: np.ndarray) -> Floats:
        """The encoder's vectors, less what rewording changes and what all titles share."""
        return unit32(self._project(vectors) - self._centres.mean(axis=0))

    def place(self, titles: Sequence[str], vectors: np.ndarray, keep: int = SHORTLIST) -> Placing:
        """For titles as `read` gives them. At least the shortlist is kept, and no title depends on another."""
        keep = min(max(keep, SHORTLIST), len(self.occupations))
        blocks = (slice(start, start + TITLES_AT_ONCE) for start in range(0, len(titles), TITLES_AT_ONCE))
        placed = [self._place(titles[block], self._project(vectors[block]), keep) for block in blocks]
        return Placing(*map(np.concatenate, zip(*placed)))

    def _project(self, vectors: np.ndarray) -> Floats:
        return unit32(vectors.astype(np.float32) @ self._projection)

    def _place(self, titles: Sequence[str], vectors: Floats, keep: int) -> Placing:
        """Every occupation is scored by its centre, and those on the shortlist by their closest name as well.

        One that has the title as a name is always on the shortlist, however far its centre.
        """
        rough = vectors @ self._centres.T
        rough += self._prior
        rows, exact = np.array(list(self._exact(titles)), dtype=int).reshape(-1, 2).T
        named = (rows, self._owners[exact])
        rewarded = rough[named] + np.where(exact == self._starts[named[1]], PREFERRED_NAME_BONUS, OTHER_NAME_BONUS)
        rough[named] = np.inf
        chosen = best_of(rough, keep)
        rough[named] = rewarded
        scores = np.take_along_axis(rough, chosen, axis=1)
        closeness, names = scores.copy(), self._starts[chosen]
        short = np.s_[:, :SHORTLIST]
        closeness[short], names[short] = self._closest_names(titles, vectors, chosen[short])
        scores += NAME_SHARE * closeness
        scores[:, SHORTLIST:] = np.minimum(scores[:, SHORTLIST:], scores[short].min(axis=1, keepdims=True))
        order = np.argsort(-scores, axis=1, kind="stable")
        found = (chosen, (scores / FULL_SCORE).clip(0, 1), names)
        return Placing(*(np.take_along_axis(values, order, axis=1) for values in found))

    def _exact(self, titles: Sequence[str]) -> Iterator[tuple[int, int]]:
        return ((row, name) for row, title in enumerate(titles) for name in self._spelt.get(title, ()))

    def _closest_names(self, titles: Sequence[str], vectors: Floats, chosen: np.ndarray) -> tuple[Floats, np.ndarray]:
        """Works an occupation at a time, on all the titles that shortlisted it."""
        (words, weights), flat = _padded(self._words.of(titles)), chosen.ravel()
        closeness, names = np.empty(flat.shape, np.float32), np.empty(flat.shape, int)
        order = np.argsort(flat, kind="stable")
        for cells in np.split(order, np.flatnonzero(np.diff(flat[order])) + 1):
            start, end = self._starts[flat[cells[0]] : flat[cells[0]] + 2]
            rows = cells // chosen.shape[1]
            both = vectors[rows] @ self._vectors[start:end].T
            both += WORD_SHARE * self._shared_words(words[rows], weights[rows], start, end)
            closeness[cells], names[cells] = both.max(axis=1), start + both.argmax(axis=1)
        return closeness.reshape(chosen.shape), names.reshape(chosen.shape)

    def _shared_words(self, words: np.ndarray, weights: Floats, start: int, end: int) -> Floats:
        """Cosines with a run of names, dense over those names' own words: sparse products this small are mostly overhead."""
        bounds = self._name_words.indptr[start : end + 1]
        cells = slice(bounds[0], bounds[-1])
        own, places = np.unique(self._name_words.indices[cells], return_inverse=True)
        names = np.zeros((len(own) + 1, end - start), np.float32)
        names[places, np.arange(end - start).repeat(np.diff(bounds))] = self._name_words.data[cells]
        slots = np.full(len(self._words.weights) + 1, len(own))
        slots[own] = np.arange(len(own))
        titles = np.zeros((len(words), len(own) + 1), np.float32)
        titles[np.arange(len(words))[:, None], slots[words]] = weights
        return titles @ names


def _padded(rows: csr_array) -> tuple[np.ndarray, Floats]:
    """The columns and values of each row, filled up with column -1."""
    lengths = np.diff(rows.indptr)
    used = np.arange(lengths.max()) < lengths[:, None]
    columns, values = np.full(used.shape, -1), np.zeros(used.shape, np.float32)
    columns[used], values[used] = rows.indices, rows.data
    return columns, values


def best_of(scores: Floats, count: int) -> np.ndarray:
    """For each row, the columns of its `count` highest scores, highest first."""
    if count >= scores.shape[1]:
        return np.argsort(-scores, axis=1, kind="stable")
    columns = np.concatenate([np.argpartition(rows, -count, axis=1)[:, -count:].copy() for rows in _slabs(scores)])
    columns.sort(axis=1)
    return np.take_along_axis(columns, np.argsort(-np.take_along_axis(scores, columns, 1), 1, kind="stable"), 1)


def _slabs(scores: Floats) -> list[Floats]:
    return np.array_split(scores, 1 + scores.size // 2**20)
