"""A long read on several cores. Oxigraph answers each query on one, and lets other threads run meanwhile."""

import os
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from math import ceil
from typing import TypeVar

MOST_PARTS = 4
LEAST_PER_PART = 50
Key = TypeVar("Key")
Row = TypeVar("Row")


def read_in_parts(read: Callable[[list[Key]], list[Row]], keys: Collection[Key]) -> list[Row]:
    """As `read(keys)`, where no row depends on two keys."""
    every, parts = list(keys), min(MOST_PARTS, os.cpu_count() or 1, len(keys) // LEAST_PER_PART)
    if parts < 2:
        return read(every)
    size = ceil(len(every) / parts)
    with ThreadPoolExecutor(parts) as pool:
        found = pool.map(read, (every[start : start + size] for start in range(0, len(every), size)))
        return [row for rows in found for row in rows]
