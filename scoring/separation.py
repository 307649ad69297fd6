"""How well a score tells a positive group from a control group, and how alike two rankings are.

Students lie along the last axis, so that many resamples are worked out at once.
"""

from collections.abc import Sequence

import numpy as np
from scipy import stats

from .paths import Floats
from .ties import TIED_WITHIN_DIGITS


def comparable(scores: Floats) -> Floats:
    """A student with no score comes last, as in a ranking. Scores that only rounding tells apart are tied."""
    return np.where(np.isnan(scores), np.nanmin(scores, initial=0), scores).round(TIED_WITHIN_DIGITS)


def mann_whitney(positive: Floats, control: Floats) -> tuple[float, float]:
    """U of the positive group, and its two-sided p."""
    u, p = stats.mannwhitneyu(positive, control)
    return float(u), float(p)


def auc(positive: Floats, control: Floats) -> Floats:
    """The chance that a positive student outscores a control, a tie counting half: U over the number of pairs."""
    u, _ = stats.mannwhitneyu(positive, control, axis=-1, method="asymptotic")
    return np.asarray(u) / (positive.shape[-1] * control.shape[-1])


def cohens_d(positive: Floats, control: Floats) -> Floats:
    """The difference of the means, over the pooled standard deviation."""
    t, _ = stats.ttest_ind(positive, control, axis=-1)
    return np.asarray(t) * np.sqrt(1 / positive.shape[-1] + 1 / control.shape[-1])


def in_top(scores: Floats, depth: int) -> Floats:
    """1 for each student among the best `depth`. Those tied for the last places share them, so order decides nothing."""
    depth = min(depth, scores.shape[-1])
    last = np.partition(scores, -depth, axis=-1)[..., [-depth]]
    above, tied = scores > last, scores == last
    return above + tied * (depth - above.sum(-1, keepdims=True)) / tied.sum(-1, keepdims=True)


def separation(positive: Floats, control: Floats, depths: Sequence[int]) -> dict[str, Floats]:
    """Recall is the share of the positive group that is in the top K, and the hit rate its share of those places."""
    both, size = np.concatenate([positive, control], axis=-1), positive.shape[-1]
    area, hits = auc(positive, control), {depth: in_top(both, depth)[..., :size].sum(-1) for depth in depths}
    return {
        "auc": area,
        "separation_ratio": positive.mean(-1) / np.maximum(control.mean(-1), 0),
        "cohens_d": cohens_d(positive, control),
        "cliffs_delta": 2 * area - 1,
        **{f"recall_{depth}": found / size for depth, found in hits.items()},
        **{f"hit_rate_{depth}": found / min(depth, both.shape[-1]) for depth, found in hits.items()},
    }


def spearman(one: Floats, other: Floats) -> Floats:
    """NaN where either is constant."""
    rho, _ = stats.pearsonr(stats.rankdata(one, axis=-1), stats.rankdata(other, axis=-1), axis=-1)
    return np.asarray(rho)


def top_overlap(one: Floats, other: Floats, depth: int) -> float:
    """The share of the best `depth` that two rankings have in common."""
    return float(np.minimum(in_top(one, depth), in_top(other, depth)).sum() / min(depth, len(one)))
