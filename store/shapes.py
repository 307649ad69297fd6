"""The files in shapes/, and the changes that cannot break them."""

import math
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from typing import Any

from pyoxigraph import NamedNode, RdfFormat, parse

from .terms import PREFIXES

SHAPES = Path(__file__).parent.parent / "shapes"
SH = "http://www.w3.org/ns/shacl#"
DOUBLE = f'"^^<{PREFIXES["xsd"]}double> .'
ALIKE_WITHIN_RANGE = {"path", "message", "minCount", "maxCount", "datatype", "minInclusive", "maxInclusive"}
ANY, NONE = (-math.inf, math.inf), (math.inf, -math.inf)


def shapes_text() -> bytes:
    return b"\n".join(path.read_bytes() for path in sorted(SHAPES.glob("*.ttl")))


def statements(shapes: bytes) -> dict[object, list[tuple[str, Any]]]:
    """By subject, each property, less SHACL's prefix, with its value."""
    said: dict[object, list[tuple[str, Any]]] = defaultdict(list)
    for quad in parse(shapes, RdfFormat.TURTLE):
        said[quad.subject].append((quad.predicate.value.removeprefix(SH), quad.object))
    return said


@cache
def _safe_ranges(shapes: bytes) -> dict[str, tuple[float, float]]:
    """By property, the doubles that no shape tells apart. There are none if one asks more than a count and a range."""
    ranges: dict[str, tuple[float, float]] = {}
    for pairs in statements(shapes).values():
        for role, name in pairs:
            if not isinstance(name, NamedNode) or role == "targetSubjectsOf":
                continue
            is_simple = role == "path" and all(own in ALIKE_WITHIN_RANGE for own, _ in pairs)
            low, high = ranges.get(str(name), ANY) if is_simple else NONE
            ranges[str(name)] = (
                max([low, *(float(bound.value) for own, bound in pairs if own == "minInclusive")]),
                min([high, *(float(bound.value) for own, bound in pairs if own == "maxInclusive")]),
            )
    return ranges


def only_refigured(removed: set[str], added: set[str]) -> set[str]:
    """The subjects of which only doubles changed, each within every range that a shape sets. They conform as before."""
    if not removed:
        return set()
    ranges, balance, otherwise = _safe_ranges(shapes_text()), Counter[tuple[str, str]](), set[str]()
    for sign, lines in ((-1, removed), (1, added)):
        for line in lines:
            subject, predicate, value = line.split(" ", 2)
            low, high = ranges.get(predicate, ANY)
            if value.endswith(DOUBLE) and low <= _figure(value) <= high:
                balance[subject, predicate] += sign
            else:
                otherwise.add(subject)
    otherwise.update(subject for (subject, _), difference in balance.items() if difference)
    return {subject[1:-1] for subject, _ in balance if subject not in otherwise}


def _figure(literal: str) -> float:
    try:
        return float(literal[1 : -len(DOUBLE)])
    except ValueError:
        return math.nan
