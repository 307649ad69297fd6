"""Steps 2 and 3: pairs of titles, scored by how alike the summaries of their jobs are."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .occupations import Floats

BANDS = ("low", "medium", "high")
BAND_EDGES = (0.5, 0.75)
HELD_OUT_SHARE = 0.2
ROWS_AT_ONCE = 1024


class Pairs(NamedTuple):
    """Titles by their number, and the score of each pair."""

    anchors: np.ndarray
    samples: np.ndarray
    scores: Floats


def band_of(scores: np.ndarray) -> np.ndarray:
    return np.digitize(scores, BAND_EDGES)


def is_held_out(key: str, seed: int) -> bool:
    """The same for a job whatever else is loaded, so that models of one seed are judged on jobs that none has seen."""
    return int.from_bytes(hashlib.sha256(f"{seed} {key}".encode()).digest()[:4]) < HELD_OUT_SHARE * 2**32


def draw_pairs(titles: np.ndarray, jobs: np.ndarray, vectors: Floats, per_band: int, seed: int) -> Pairs:
    """Up to `per_band` different pairs of the given `titles` from each band. `jobs` leads from a title to its vector."""
    generator = np.random.default_rng(seed)
    titles = titles[np.argsort(jobs[titles], kind="stable")]
    present, starts, counts = np.unique(jobs[titles], return_index=True, return_counts=True)
    drawn = []
    for first, second in _job_pairs(vectors[present], counts > 1, per_band, generator):
        repeats = 1 if counts.max() == 1 else -(-2 * per_band // max(len(first), 1))
        ends = [
            starts[own] + generator.integers(counts[own]) for own in (first.repeat(repeats), second.repeat(repeats))
        ]
        found = np.unique(np.sort(np.stack(ends, axis=1)), axis=0)
        drawn.append(titles[generator.permutation(found[found[:, 0] != found[:, 1]])[:per_band]])
    anchors, samples = np.concatenate(drawn).T
    return Pairs(anchors, samples, (vectors[jobs[anchors]] * vectors[jobs[samples]]).sum(axis=1).clip(0, 1))


def _job_pairs(
    vectors: Floats, with_itself: np.ndarray, count: int, generator: np.random.Generator
) -> Sequence[np.ndarray]:
    """For each band, an even sample of all its pairs, without ever holding them all."""
    kept: list[np.ndarray] = [np.empty((0, 3)) for _ in BANDS]
    for start in range(0, len(vectors), ROWS_AT_ONCE):
        bands = band_of(vectors[start : start + ROWS_AT_ONCE] @ vectors.T)
        for band, earlier in enumerate(kept):
            rows, columns = np.nonzero(bands == band)
            rows += start
            wanted = (rows < columns) | ((rows == columns) & with_itself[rows])
            found = np.column_stack([generator.random(wanted.sum()), rows[wanted], columns[wanted]])
            found = np.concatenate([earlier, found])
            kept[band] = found[np.argpartition(found[:, 0], count)[:count]] if len(found) > count else found
    return [found[:, 1:].T.astype(int) for found in kept]
