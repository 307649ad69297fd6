"""Long tables, a page at a time."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from flask import request


class Page(NamedTuple):
    rows: Sequence[Any]
    number: int
    last: int
    total: int
    argument: str


def page_of_rows(rows: Sequence[Any], size: int = 25, argument: str = "page") -> Page:
    last = max(1, math.ceil(len(rows) / size))
    number = min(max(request.args.get(argument, 1, type=int), 1), last)
    return Page(rows[(number - 1) * size : number * size], number, last, len(rows), argument)
