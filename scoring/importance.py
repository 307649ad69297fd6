"""What job types demand of the knowledge domains (Eqs. 7-11). Rows are job types and columns are domains."""

import numpy as np

from .paths import Floats, Indices

EPSILON = 1e-9


def requirement_mass(entry: Indices, pci: Floats, mentions: Floats, domains: int) -> Floats:
    """m[k] = the sum of PCI over one job type's posting-skill records that enter at domain k (Eq. 7)."""
    return np.bincount(entry, np.maximum(pci, 0) * mentions, minlength=domains).astype(float)


def requirement_share(mass: Floats, category: Indices) -> Floats:
    """REQ[c, k] = m[c, k] / the mass under c's own category, which is the one that holds most of it (Eq. 8)."""
    own = (mass @ np.eye(category.max() + 1)[category]).max(axis=1, keepdims=True)
    return np.divide(mass, own, out=np.zeros_like(mass), where=own > 0)


def importance_factor(share: Floats) -> Floats:
    """IF = REQ * Spec over its row's maximum (Eqs. 9-11); NaN for a job type that stresses no domain above the mean."""
    mean = share.mean(axis=0)
    excess = np.where(np.isclose(share, mean, rtol=1e-12, atol=0), 0, np.maximum(share - mean, 0))
    weight = share * np.log1p(excess / (EPSILON + mean))
    highest = weight.max(axis=1, keepdims=True)
    return np.divide(weight, highest, out=np.full_like(weight, np.nan), where=highest > 0)
