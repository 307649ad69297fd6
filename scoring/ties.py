"""How far each rank moves with the settings that rankings rest on most, and which students therefore stand level.

A swing is what a step of one setting adds to a student's fit; the opposite step takes as much away.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from .fit import Coverage
from .paths import Floats, Indices

SHARE_STEP = 0.25
SUPPORT_STEP = 0.1  # about what 0.05 on its thresholds does to a support
SURE_FROM = 0.9
TIED_WITHIN_DIGITS = 12
STEPS = np.array(list(product((0, -1, 1), repeat=2)))


class Places(NamedTuple):
    """Per student. `tied` is the first rank of those who stand level with them, and 0 for one who stands alone."""

    best: Indices
    worst: Indices
    tied: Indices


def swing_terms(coverage: Coverage, weight: Floats, shifted: Floats) -> tuple[Floats, Floats]:
    """Per term of the sum: under the `shifted` weights, and with its support a step higher unless that is sure.

    The second keeps each course's place in the order of evidence, so it needs no other sort.
    """
    by_share = coverage.contribution * (shifted / np.where(weight > 0, weight, 1) - 1)[coverage.demand]
    unsure = (coverage.strength > 0) & (coverage.strength < SURE_FROM)
    return by_share, coverage.contribution * SUPPORT_STEP / np.where(unsure, coverage.strength, np.inf)


def places(fit: Floats, share_swing: Floats, support_swing: Floats) -> Places:
    """Under either step of either setting, or of both. Equal fits span all of their places."""
    varied = (fit + STEPS[:, :1] * share_swing + STEPS[:, 1:] * support_swing).round(TIED_WITHIN_DIGITS)
    rising, order = np.sort(varied), np.lexsort((support_swing, share_swing, -fit))
    above = [len(fit) - np.searchsorted(own, fits, "right") for own, fits in zip(rising, varied)]
    at_least = [len(fit) - np.searchsorted(own, fits, "left") for own, fits in zip(rising, varied)]
    tied = np.zeros(len(fit), np.intp)
    tied[order] = _level_with_first(varied.T[order].tolist())
    return Places(np.min(above, axis=0) + 1, np.max(at_least, axis=0), tied)


def _level_with_first(ranked: list[list[float]]) -> Indices:
    """A tie goes on while each next student reaches its first under some setting, so it is no chain of neighbours."""
    tied, first = np.zeros(len(ranked), np.intp), 0
    for place, fits in enumerate(ranked[1:], 1):
        if any(map(float.__ge__, fits, ranked[first])):
            tied[first] = tied[place] = first + 1
        else:
            first = place
    return tied
