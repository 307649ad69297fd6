"""Titles compared by their spelling: shared words, shared runs of letters, and slips of one letter."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ..phrases import unaccented

WORD = re.compile(r"\w+[+#]*")
SHORTEST_MENDED = 7
USES_TO_MEND_TO = 5


def stems(title: str) -> set[str]:
    return {word.rstrip("s") for word in WORD.findall(unaccented(title))}


def letter_runs(title: str) -> set[str]:
    words = [f" {word} " for word in stems(title)]
    return {word[start : start + size] for word in words for size in (3, 4) for start in range(len(word) - size + 1)}


class Terms:
    """TF-IDF as unit rows. A term that the fitted titles lack counts towards a row's length and matches nothing."""

    def __init__(self, split: Callable[[str], set[str]], weights: Mapping[str, float]) -> None:
        self._split, self.weights = split, weights
        self._columns = {term: column for column, term in enumerate(weights)}
        self._by_column = np.array([*weights.values(), min(weights.values(), default=1)], dtype=np.float32)

    @classmethod
    def fit(cls, split: Callable[[str], set[str]], titles: Sequence[str]) -> "Terms":
        uses = Counter(term for title in titles for term in split(title))
        return cls(split, {term: 1 + math.log((1 + len(titles)) / (1 + uses[term])) for term in sorted(uses)})

    def of(self, titles: Sequence[str]) -> csr_array:
        unknown = len(self._columns)
        found = [sorted(self._columns.get(term, unknown) for term in self._split(title)) for title in titles]
        rows = np.repeat(np.arange(len(titles)), list(map(len, found)))
        columns = np.array([column for row in found for column in row], dtype=np.int32)
        values = self._by_column[columns]
        values /= np.sqrt(np.bincount(rows, values**2))[rows]
        known = columns < unknown
        return csr_array((values[known], (rows[known], columns[known])), shape=(len(titles), unknown))


class Speller:
    """Mends a long word that is one letter off a common one, beside other common words: else it may be of another language."""

    def __init__(self, uses: Mapping[str, int]) -> None:
        self._uses = uses

    @staticmethod
    def count(labels: Iterable[str], prose: Iterable[str]) -> dict[str, int]:
        known = dict.fromkeys((word for text in prose for word in WORD.findall(text.lower())), 0)
        return known | Counter(word for label in labels for word in WORD.findall(label))

    @cached_property
    def _by_remainder(self) -> dict[str, str]:
        common = sorted((uses, word) for word, uses in self._uses.items() if uses >= USES_TO_MEND_TO)
        return {remainder: word for _, word in common for remainder in _one_letter_less(word)}

    def unknown_share(self, titles: Sequence[str]) -> float:
        words = [word for title in titles for word in WORD.findall(title)]
        return sum(word not in self._uses for word in words) / max(len(words), 1)

    def mend(self, title: str) -> str:
        words = WORD.findall(title)
        rare = [word for word in words if self._uses.get(word, 0) < USES_TO_MEND_TO]
        if len(rare) != 1 or len(words) < 2 or len(slip := rare[0]) < SHORTEST_MENDED:
            return title
        if slip in self._uses or slip[:-1] in self._uses:
            return title
        near = [self._by_remainder[rest] for rest in _one_letter_less(slip) if rest in self._by_remainder]
        return title.replace(slip, max(near, key=self._uses.__getitem__)) if near else title


def _one_letter_less(word: str) -> list[str]:
    return [word, *(word[:gap] + word[gap + 1 :] for gap in range(1, len(word)))]
