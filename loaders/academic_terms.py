"""Academic terms, however they are written."""

import re
from functools import lru_cache

SEASONS = {"wi": 1, "sp": 2, "su": 3, "fa": 4, "au": 4}


@lru_cache(maxsize=4096)
def term_order(term: str) -> tuple[tuple[int, ...], str]:
    """Sorts terms in time. "Fall 2024" and "2024 fall" are equal."""
    numbers = sorted(re.findall(r"[0-9]{1,12}", term), key=lambda digits: len(digits) != 4)
    names = re.findall(r"[^\W\d_]+", term.casefold())
    seasons = [SEASONS[name[:2]] for name in names if name[:2] in SEASONS]
    position = [*map(int, numbers[:1]), *seasons, *map(int, numbers[1:])]
    return tuple(position), "".join(name for name in names if name[:2] not in SEASONS)


@lru_cache(maxsize=4096)
def term_key(term: str) -> str:
    position, rest = term_order(term)
    return "-".join(filter(None, [*map(str, position), rest]))
