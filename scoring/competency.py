"""The paper's scores (Eqs. 12-19). Each array has one value per transcript record."""

import numpy as np

from .paths import Floats, Indices


def _ratio(numerator: float, denominator: float) -> float | None:
    return float(numerator / denominator) if denominator > 0 else None


def credit_weighted_mean(values: Floats, credits: Floats) -> float | None:
    """GPA from grade points, and Eq. 16 from PCI."""
    return _ratio((values * credits).sum(), credits.sum())


def relevant_volume(credits: Floats, pci: Floats) -> float:
    """RelVol = sum(Cr * PCI) (Eq. 14)."""
    return float((credits * pci).sum())


def evidence_relevance(pci: Floats, factor: Floats) -> Floats:
    """E = PCI * IF (Eq. 15)."""
    return pci * factor


def competencies(student: Indices, students: int, points: Floats, credits: Floats, relevance: Floats) -> Floats:
    """With w = Cr * E: TACS = sum(G * w), NTACS = TACS / sum(w), RCV = sum(w) / sum(Cr), GCS = TACS / sum(Cr).

    A row for each score and a column for each student, with NaN where the formula divides by zero.
    """
    weight = credits * relevance
    tacs, weights, volume = (np.bincount(student, terms, students) for terms in (points * weight, weight, credits))
    weights_or_nan, volume = np.where(weights > 0, weights, np.nan), np.where(volume > 0, volume, np.nan)
    return np.array([tacs, tacs / weights_or_nan, weights / volume, tacs / volume], dtype=float)


def figures(values: Floats) -> list[float | None]:
    return [None if value != value else value for value in values.tolist()]


def group_profile(group: Indices, credits: Floats, relevance: Floats) -> dict[int, float]:
    """P[g] = the credit-weighted mean of E over the records in skill group g (Eq. 19), for the groups that have any."""
    weighted, volume = np.bincount(group, credits * relevance), np.bincount(group, credits)
    held = np.flatnonzero(volume > 0)
    return dict(zip(held.tolist(), (weighted[held] / volume[held]).tolist()))
