"""The paper's scores for one student (Eqs. 12-19). Each array has one value per transcript record."""

from typing import NamedTuple

import numpy as np

from .paths import Floats, Indices


class Competency(NamedTuple):
    """None where the formula divides by zero or the importance factor has no value."""

    tacs: float | None
    ntacs: float | None
    rcv: float | None
    gcs: float | None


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


def competency(points: Floats, credits: Floats, relevance: Floats) -> Competency:
    """With w = Cr * E: TACS = sum(G * w), NTACS = TACS / sum(w), RCV = sum(w) / sum(Cr), GCS = TACS / sum(Cr)."""
    weight = credits * relevance
    tacs, volume = float((points * weight).sum()), credits.sum()
    return Competency(tacs, _ratio(tacs, weight.sum()), _ratio(weight.sum(), volume), _ratio(tacs, volume))


def group_profile(group: Indices, credits: Floats, relevance: Floats) -> dict[int, float]:
    """P[g] = the credit-weighted mean of E over the records in skill group g (Eq. 19), for the groups that have any."""
    weighted, volume = np.bincount(group, credits * relevance), np.bincount(group, credits)
    return {int(g): float(weighted[g] / volume[g]) for g in np.flatnonzero(volume > 0)}
