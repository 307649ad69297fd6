"""Bootstrap intervals."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from scipy import stats

from .paths import Floats

CONFIDENCE = 0.95
CELLS_AT_ONCE = 1_000_000
Statistics = Callable[..., dict[str, Floats]]


class Estimate(NamedTuple):
    """None where there is no finite value, as for a correlation with a constant."""

    value: float | None
    low: float | None = None
    high: float | None = None

    @classmethod
    def of(cls, *values: float | Floats) -> "Estimate":
        return cls(*(float(value) if np.isfinite(value) else None for value in values))


@contextmanager
def undefined_as_nan() -> Iterator[None]:
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning), np.errstate(all="ignore"):
        yield


def estimates(statistics: Statistics, sizes: Sequence[int], resamples: int, seed: int) -> dict[str, Estimate]:
    """`statistics` is given each group's row numbers along the last axis. Groups are resampled apart.

    The intervals are percentiles of the resamples in which a statistic has a value. One seed always draws the same rows.
    """
    groups = [np.arange(size) for size in sizes]
    with undefined_as_nan():
        values = statistics(*groups)
        if not resamples:
            return {name: Estimate.of(value) for name, value in values.items()}
        drawn = stats.bootstrap(
            groups,
            lambda *rows, axis: np.array([*statistics(*(own.astype(np.intp) for own in rows)).values()]),
            n_resamples=resamples,
            batch=max(CELLS_AT_ONCE // sum(sizes), 1),
            vectorized=True,
            method="percentile",
            rng=np.random.default_rng(seed),
        ).bootstrap_distribution
        bounds = np.nanquantile(drawn, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2], axis=-1, method="nearest")
    return {
        name: Estimate.of(value, low, high) if np.isfinite(value) else Estimate(None)
        for (name, value), low, high in zip(values.items(), *bounds)
    }
