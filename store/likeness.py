"""Rows of a block that no shape can tell apart, so that validating one of them validates all.

A shape is plain if it only counts the values of single properties and asks for their class, datatype, kind or range.
Two nodes under plain shapes alone conform alike if they have the same type and, property by property, values of the
same sort. A link's sort is its target's types; a double's is the side of each bound that it lies on.
"""

from collections.abc import Hashable, Iterable, Mapping
from functools import cache
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from pyoxigraph import NamedNode

from .blocks import Block, Column
from .shapes import statements
from .terms import Iri, predicate, term

TYPE = predicate("a")
TARGETS = {"targetClass", "targetSubjectsOf"}
PLAIN_OF_NODES = {*TARGETS, "property", "message", TYPE[1:-1]}
BOUNDS = {"minInclusive", "maxInclusive"}
PLAIN_OF_VALUES = {*BOUNDS, "path", "message", "minCount", "maxCount", "class", "datatype", "nodeKind"}
Types = Mapping[Any, tuple[str, ...]]


class Distinctions(NamedTuple):
    """`bounds` has each term that a shape mentions. A node of a `particular` class, or with such a property, is unique."""

    bounds: dict[str, list[float]]
    particular: set[str]


@cache
def distinctions(shapes: bytes) -> Distinctions:
    said = statements(shapes)
    bounds: dict[str, list[float]] = {TYPE: [], predicate("rdfs_subClassOf"): []}
    particular = set()
    for pairs in said.values():
        limits = [float(value.value) for role, value in pairs if role in BOUNDS]
        for role, name in pairs:
            if isinstance(name, NamedNode):
                bounds.setdefault(str(name), []).extend(limits if role == "path" else ())
        is_plain = all(role in PLAIN_OF_NODES for role, _ in pairs) and all(
            role in PLAIN_OF_VALUES and (role != "path" or isinstance(value, NamedNode))
            for own, shape in pairs
            if own == "property"
            for role, value in said.get(shape, ())
        )
        particular |= {str(name) for role, name in pairs if role in TARGETS and not is_plain}
        particular |= {TYPE for role, _ in pairs if role.startswith("target") and role not in TARGETS}
    return Distinctions(bounds, particular)


class Likeness:
    """Remembers the kinds of row that it has been shown. `hierarchy` has the rdfs:subClassOf lines."""

    def __init__(self, shapes: bytes, hierarchy: Iterable[str]) -> None:
        self._bounds, particular = distinctions(shapes)
        self._particular = set(particular)
        steps = [line.split(" ")[:3] for line in hierarchy]
        while below := {low for low, _, high in steps if high in self._particular} - self._particular:
            self._particular |= below
        self._seen: set[Hashable] = set()

    def constrained(self, block: Block) -> dict[str, Column]:
        return {name: column for name, column in block.columns.items() if predicate(name) in self._bounds}

    def representatives(self, block: Block, types: Types) -> list[int]:
        """One row of each kind not seen before. `types` has those of every IRI in a constrained column."""
        columns, rows = self.constrained(block), range(len(block.subjects))
        own_type = columns.get("a")
        if not isinstance(own_type, Iri) or self._particular & {term(own_type), *map(predicate, columns)}:
            return list(rows)
        if len(set(block.subjects)) < len(rows):
            return list(rows)
        sorts = [self._sorts(self._bounds[predicate(name)], column, types) for name, column in columns.items()]
        kinds = {(own_type, *columns, kind): row for kind, row in dict(zip(zip(*sorts), rows)).items()}
        unseen = kinds.keys() - self._seen
        self._seen |= unseen
        return sorted(kinds[kind] for kind in unseen)

    def _sorts(self, bounds: list[float], column: Column, types: Types) -> Iterable[Hashable]:
        if isinstance(column, Iri):
            return repeat(types[column])
        held = set(map(type, column))
        if held == {Iri} and "" not in column:
            return map(types.__getitem__, column)
        if held == {float} and np.isfinite(figures := np.array(column)).all():
            return _sides(bounds, figures).tolist()
        sorts = {key: _sort(bounds, key[1], types) for key in set(zip(map(type, column), column))}
        return map(sorts.__getitem__, zip(map(type, column), column))


def _sides(bounds: list[float], figures: Any) -> np.ndarray:
    return np.searchsorted(sorted(bounds), figures, "left") + np.searchsorted(sorted(bounds), figures, "right")


def _sort(bounds: list[float], value: Any, types: Types) -> Hashable:
    if value is None or value == "":
        return None
    if isinstance(value, Iri):
        return types[value]
    if isinstance(value, float) and np.isfinite(value):
        return int(_sides(bounds, value))
    return str if isinstance(value, str) else term(value)
