"""How far each rank moves with the settings that rankings rest on most, and which students therefore stand level.

A swing is what a step of one setting adds to a student's fit; the opposite step takes as much away.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from .fit import Coverage
from .paths import Floats

SHARE_STEP = 0.25
SUPPORT_STEP = 0.1  # about what 0.05 on its thresholds does to a support
SURE_FROM = 0.9
TIED_WITHIN_DIGITS = 12
STEPS = np.array(list(product((0, -1, 1), repeat=2)))


class Place(NamedTuple):
    """`tied_rank` is the first rank of those who stand level with the student, if anyone does."""

    best_rank: int | None = None
    worst_rank: int | None = None
    tied_rank: int | None = None


def swing_terms(coverage: Coverage, weight: Floats, shifted: Floats) -> tuple[Floats, Floats]:
    """Per term of the sum: under the `shifted` weights, and with its support a step higher unless that is sure.

    The second keeps each course's place in the order of evidence, so it needs no other sort.
    """
    by_share = coverage.contribution * (shifted / np.where(weight > 0, weight, 1) - 1)[coverage.demand]
    unsure = (coverage.strength > 0) & (coverage.strength < SURE_FROM)
    return by_share, coverage.contribution * SUPPORT_STEP / np.where(unsure, coverage.strength, np.inf)


def places(fit: Floats, share_swing: Floats, support_swing: Floats) -> list[Place]:
    """Per student, under either step of either setting, or of both. Equal fits span all of their places."""
    if np.isnan(share_swing).any():
        return [Place()] * len(fit)
    order = np.lexsort((support_swing, share_swing, -fit))
    varied = (fit + STEPS[:, :1] * share_swing + STEPS[:, 1:] * support_swing)[:, order].round(TIED_WITHIN_DIGITS)
    at_most, below = (
        np.array([np.searchsorted(rising, fits, side) for rising, fits in zip(np.sort(varied), varied)])
        for side in ("right", "left")
    )
    best, worst = len(fit) - at_most.max(axis=0) + 1, len(fit) - below.min(axis=0)
    ranked = list(map(Place, best.tolist(), worst.tolist(), _ties(best.tolist())))
    return [ranked[place] for place in np.argsort(order).tolist()]


def _ties(best: list[int]) -> list[int | None]:
    """From the best ranks, in the order of fit. A tie goes on while each next student can take its first rank."""
    tied: list[int | None] = [None] * len(best)
    first = 1
    for rank, own_best in enumerate(best[1:], 2):
        if own_best <= first:
            tied[first - 1] = tied[rank - 1] = first
        else:
            first = rank
    return tied
