"""How high the right answers stand in ranked lists."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

DEPTH = 100


class Quality(NamedTuple):
    queries: int
    map: float
    mrr: float
    first_right: float


def ranked_quality(ranks: Sequence[np.ndarray]) -> Quality:
    """From the rising ranks of each query's right answers. MRR looks no further than DEPTH."""
    firsts = np.array([own[0] for own in ranks])
    precisions = [(np.arange(1, len(own) + 1) / own).mean() for own in ranks]
    reciprocals = (firsts <= DEPTH) / firsts
    return Quality(len(ranks), float(np.mean(precisions)), float(reciprocals.mean()), float((firsts == 1).mean()))
