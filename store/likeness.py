"""Nodes that no shape can tell apart, so that validating one of them validates all.

A shape is plain if it only counts the values of single properties and asks for their class, datatype, kind or range.
Two nodes under plain shapes alone conform alike if they have the same types and, property by property, the same
number of values of each sort. A link's sort is its target's types; a double's is the side of each bound that it lies on.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

from pyoxigraph import NamedNode, RdfFormat, parse

from .shapes import DOUBLE, SH, figure_of
from .terms import PREFIXES

TYPE, SUBCLASS = f"<{PREFIXES['rdf']}type>", f"<{PREFIXES['rdfs']}subClassOf>"
TARGETS = {"targetClass", "targetSubjectsOf"}
PLAIN_OF_NODES = {*TARGETS, "property", "message", TYPE[1:-1]}
BOUNDS = {"minInclusive", "maxInclusive"}
PLAIN_OF_VALUES = {*BOUNDS, "path", "message", "minCount", "maxCount", "class", "datatype", "nodeKind"}
Types = Mapping[str, Collection[str]]


class Distinctions(NamedTuple):
    """`bounds` has each property that a shape mentions. A node of a `particular` class or with such a property is unique."""

    bounds: dict[str, list[float]]
    particular: set[str]


@cache
def _distinctions(shapes: bytes) -> Distinctions:
    said: dict[object, list[tuple[str, Any]]] = defaultdict(list)
    for quad in parse(shapes, RdfFormat.TURTLE):
        said[quad.subject].append((quad.predicate.value.removeprefix(SH), quad.object))
    bounds: dict[str, list[float]] = {TYPE: [], SUBCLASS: []}
    particular = {SUBCLASS}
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


def constrained_properties(shapes: bytes) -> Collection[str]:
    """Every term that a shape mentions. No shape is closed, so a triple with any other property cannot break one."""
    return _distinctions(shapes).bounds.keys()


class Likeness:
    """Remembers the kinds of node that it has been shown. `hierarchy` has the rdfs:subClassOf lines."""

    def __init__(self, shapes: bytes, hierarchy: Iterable[str]) -> None:
        self._bounds, particular = _distinctions(shapes)
        self._particular = set(particular)
        steps = [line.split(" ")[:3] for line in hierarchy if f" {SUBCLASS} " in line]
        while below := {low for low, _, high in steps if high in self._particular} - self._particular:
            self._particular |= below
        self._numbers: dict[object, int] = {}
        self._seen: set[tuple[int, ...]] = set()

    def representatives(self, lines: Iterable[str], types_of: Callable[[set[str]], Types]) -> set[str]:
        """Among the subjects of these lines, which say all that is said of them: one of each kind not seen before."""
        tails: dict[str, list[str]] = defaultdict(list)
        for line in lines:
            subject, _, tail = line.partition(" ")
            tails[subject].append(tail)
        distinct = {tail: tail.partition(" ") for own in tails.values() for tail in own}
        links = {value[:-2] for name, _, value in distinct.values() if value[0] == "<" and name in self._bounds}
        types = dict(types_of(links - tails.keys()))
        for subject in links & tails.keys():
            types[subject] = [tail[len(TYPE) + 1 : -2] for tail in tails[subject] if tail.startswith(TYPE)]
        sorts = {tail: self._sort(name, value, types) for tail, (name, _, value) in distinct.items()}
        chosen = set()
        for subject, own in tails.items():
            kind = tuple(sorted(map(sorts.__getitem__, set(own))))
            if kind[0] < 0 or kind not in self._seen:
                self._seen.add(kind)
                chosen.add(subject)
        return chosen

    def forget(self) -> None:
        self._seen.clear()

    def _sort(self, name: str, value: str, types: Types) -> int:
        """Negative for what makes its subject unique."""
        bounds = self._bounds.get(name)
        if bounds is None:
            return 0
        if name in self._particular or (name == TYPE and value[:-2] in self._particular):
            return -1
        if value.endswith(DOUBLE) and (figure := figure_of(value)) == figure:
            sort: object = (name, *[(figure > bound) - (figure < bound) for bound in bounds])
        elif value[0] == "<" and name != TYPE:
            sort = (name, frozenset(types.get(value[:-2], ())))
        else:
            sort = (name, "text" if value.endswith('" .') else value)
        return self._numbers.setdefault(sort, len(self._numbers) + 1)
