"""How far raters agree with each other, and a score with them. Ratings have a row per candidate and a column per rater."""

import numpy as np
from scipy import stats
from sklearn.metrics import ndcg_score

from .paths import Floats


def icc_2k(ratings: Floats) -> Floats:
    """Shrout and Fleiss's ICC(2,k): the absolute agreement of the mean of k raters drawn at random. None may be missing."""
    candidates, raters = ratings.shape[-2:]
    of_candidate, of_rater = ratings.mean(-1, keepdims=True), ratings.mean(-2, keepdims=True)
    residual = ratings - of_candidate - of_rater + of_rater.mean(-1, keepdims=True)
    error = (residual**2).sum((-2, -1)) / ((candidates - 1) * (raters - 1))
    between_candidates = raters * of_candidate.var((-2, -1), ddof=1)
    between_raters = candidates * of_rater.var((-2, -1), ddof=1)
    total = between_candidates + (between_raters - error) / candidates
    return np.where(total > 1e-12, (between_candidates - error) / total, np.nan)


def krippendorffs_alpha(ratings: Floats) -> Floats:
    """For ordinal ratings, NaN where one is missing. The ordinal distance of two values is that of their mean ranks."""
    given = np.isfinite(ratings).sum(-1)
    pairable = np.where(given[..., None] > 1, ratings, np.nan).reshape(*ratings.shape[:-2], -1)
    ranks = stats.rankdata(pairable, axis=-1, nan_policy="omit")
    within = np.nansum(given * np.nanvar(ranks.reshape(ratings.shape), -1, ddof=1), -1)
    return 1 - within / (np.isfinite(ranks).sum(-1) * np.nanvar(ranks, -1, ddof=1))


def kendalls_w(ratings: Floats) -> float:
    """From Friedman's statistic, which allows for ties. None may be missing, and there must be three candidates."""
    candidates, raters = ratings.shape
    friedman, _ = stats.friedmanchisquare(*ratings)
    return float(friedman / (raters * (candidates - 1)))


def kendalls_tau(scores: Floats, ratings: Floats) -> float:
    """Tau-b."""
    return float(np.asarray(stats.kendalltau(scores, ratings))[0])


def ndcg(scores: Floats, ratings: Floats, depth: int) -> float:
    """The gain is the rating itself."""
    return float(ndcg_score([ratings], [scores], k=depth))
