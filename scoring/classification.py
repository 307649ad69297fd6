"""How well predicted chances match true classes, and how far such figures can be trusted."""

from typing import NamedTuple

import numpy as np
from scipy import stats
from sklearn import metrics

CALIBRATION_BINS = 10


class Figures(NamedTuple):
    """All but accuracy and calibration are macro averages over the classes that occur. `auc` needs two of those."""

    accuracy: float
    precision: float
    recall: float
    f1: float
    auc: float | None
    calibration_error: float


class Difference(NamedTuple):
    mean: float
    margin: float


def figures(chances: np.ndarray, truth: np.ndarray) -> Figures:
    """Calibration error is the gap between confidence and accuracy, averaged over ten bins of confidence."""
    predicted, confidence, present = chances.argmax(axis=1), chances.max(axis=1), np.unique(truth)
    macro = metrics.precision_recall_fscore_support(truth, predicted, labels=present, average="macro", zero_division=0)  # pyright: ignore[reportArgumentType]
    areas = [metrics.roc_auc_score(truth == one, chances[:, one]) for one in present if len(present) > 1]
    bins = (confidence * CALIBRATION_BINS).astype(int).clip(max=CALIBRATION_BINS - 1)
    gap = np.abs(np.bincount(bins, confidence - (predicted == truth))).sum() / len(truth)
    precision, recall, f1 = map(float, macro[:3])  # pyright: ignore[reportArgumentType]
    auc = float(np.mean(areas)) if areas else None
    return Figures(float((predicted == truth).mean()), precision, recall, f1, auc, float(gap))


def confusion(chances: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """A row per true class, and a column per predicted one."""
    return metrics.confusion_matrix(truth, chances.argmax(axis=1), labels=np.arange(chances.shape[1]))


def margin(values: np.ndarray) -> float | None:
    """Half of Student's 95% interval for their mean."""
    return float(stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)) if len(values) > 1 else None


def paired_difference(first: np.ndarray, second: np.ndarray) -> Difference:
    """Of two tables with a row per seed and a column per text. The margin is the wider of those over seeds and texts."""
    gains = first.astype(float) - second
    return Difference(float(gains.mean()), max(margin(gains.mean(axis=axis)) or 0.0 for axis in (0, 1)))
