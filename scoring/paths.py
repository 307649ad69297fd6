"""Path locking and the Path Consistency Index (Eqs. 3-6), and how firmly a course stands in its domain."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

LOOSE, FIRM = 0.25, 0.5


class Paths(NamedTuple):
    entry: Indices
    s3: Floats
    s2: Floats
    s1: Floats

    @property
    def pci(self) -> Floats:
        """PCI = (S1 + S2 + S3) / 3."""
        return (self.s1 + self.s2 + self.s3) / 3


def lock_paths(domains: Floats, groups: Floats, categories: Floats, stated: Indices | None = None) -> Paths:
    """Enter at the most similar domain, or at the stated one where that is not -1, and read off the path above it.

    Each matrix has a row per course or skill. Column k holds its similarity to domain k, its parent or its grandparent.
    """
    entry = domains.argmax(axis=1)
    if stated is not None:
        entry = np.where(stated >= 0, stated, entry)
    rows = np.arange(len(entry))
    return Paths(entry, domains[rows, entry], groups[rows, entry], categories[rows, entry])


def domain_support(s3: Floats) -> Floats:
    """How firmly a course stands in its entry domain, from 0 to 1."""
    return np.clip((s3 - LOOSE) / (FIRM - LOOSE), 0, 1)
