"""SHACL validation against shapes/: pyshifty for speed, pyshacl as the reference."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from ..errors import ShapeError
from .draft import Draft
from .likeness import TYPE, Likeness, constrained_properties
from .shapes import shapes_text
from .terms import Iri, states_type
from .view import View, lines_of

NODES_PER_BATCH = 8000


class Violation(NamedTuple):
    node: str
    message: str


Engine = Callable[[bytes], Iterator[Violation]]
Progress = Callable[[str, int, int], None]


def _fast(data: bytes) -> Iterator[Violation]:
    import shifty

    constrained = {name.encode() for name in constrained_properties(shapes_text())}
    data = b"\n".join(line for line in data.split(b"\n") if line and line.split(b" ", 2)[1] in constrained)
    result = shifty.PreparedValidator(shapes_text()).validate_algebra(data, graph_mode="data", infer=False)
    for violation in result.violations:
        for reason in violation.reasons:
            yield Violation(violation.focus_node.strip("<>"), reason.author_message or reason.message)


def _reference(data: bytes) -> Iterator[Violation]:
    import pyshacl
    from rdflib import SH, Graph

    graph, shapes = Graph().parse(data=data, format="nt"), Graph().parse(data=shapes_text(), format="turtle")
    report = pyshacl.validate(graph, shacl_graph=shapes)[1]
    assert isinstance(report, Graph)
    for result in report.objects(None, SH.result):
        yield Violation(str(report.value(result, SH.focusNode)), str(report.value(result, SH.resultMessage)))


class Inspection:
    """Validates nodes from lines that say all that is said of them. Other nodes' types are read from the store, once.

    With `sampling`, the engine sees one node of each kind, and the rest only if one of those breaks a shape.
    """

    def __init__(self, view: View, engine: Engine = _fast, *, sampling: bool = True) -> None:
        self._view, self._engine = view, engine
        self._hierarchy = b"".join(view.construct("internal/hierarchy", graph) for graph in ("vocabulary", "backbone"))
        self._likeness = Likeness(shapes_text(), lines_of(self._hierarchy)) if sampling else None
        self._types: dict[str, list[str]] = {}

    def know_types(self, lines: Iterable[str]) -> None:
        for line in filter(states_type, lines):
            subject, _, name, _ = line.split(" ")
            self._types.setdefault(subject, []).append(name)

    def violations(self, lines: list[str]) -> list[Violation]:
        if self._likeness:
            if not self._violations(lines, self._likeness.representatives(lines, self._types_of)):
                return []
            self._likeness.forget()
        return self._violations(lines, {line.partition(" ")[0] for line in lines})

    def require(self, lines: list[str]) -> None:
        _refuse(self.violations(lines))

    def _violations(self, lines: list[str], nodes: set[str]) -> list[Violation]:
        """Neighbours come with their types alone, so only what is found of the nodes themselves counts."""
        if not nodes:
            return []
        own = [line for line in lines if line.partition(" ")[0] in nodes]
        linked = {line[line.rindex("<") : -2] for line in own if line.endswith("> .")} - nodes
        beside = [line for line in lines if line.partition(" ")[0] in linked]
        types = self._types_of(linked - {line.partition(" ")[0] for line in beside})
        own += [*filter(states_type, beside), *(f"{node} {TYPE} {name} ." for node in types for name in types[node])]
        found = self._engine(self._hierarchy + "\n".join(own).encode())
        return sorted({violation for violation in found if f"<{violation.node}>" in nodes})

    def _types_of(self, nodes: set[str]) -> dict[str, list[str]]:
        if unknown := nodes - self._types.keys():
            self._types |= {node: [] for node in unknown}
            self.know_types(
                lines_of(self._view.construct("internal/types", node=[Iri(node[1:-1]) for node in unknown]))
            )
        return {node: self._types[node] for node in nodes}


def _check(
    nodes: Collection[Iri], describe: Callable[[list[Iri]], list[str]], inspection: Inspection, progress: Progress
) -> list[Violation]:
    """In batches, of which the next is described while one is checked."""
    ordered = sorted(nodes)
    batches = [ordered[start : start + NODES_PER_BATCH] for start in range(0, len(ordered), NODES_PER_BATCH)]
    found: list[Violation] = []
    with ThreadPoolExecutor(1) as pool:
        ahead = [pool.submit(describe, batch) for batch in batches[:1]]
        for done in range(1, len(batches) + 1):
            ahead += [pool.submit(describe, batch) for batch in batches[done : done + 1]]
            found += inspection.violations(ahead.pop(0).result())
            progress("Validating", done, len(batches))
    return found


def _from_store(view: View, nodes: list[Iri]) -> list[str]:
    return lines_of(view.construct("internal/lines_about", subject=nodes))


def _check_in_memory(view: View, whole: Mapping[str, list[str]], nodes: Collection[Iri], progress: Progress) -> None:
    inspection = Inspection(view)
    inspection.know_types(line for lines in whole.values() for line in lines)
    _refuse(_check(nodes, lambda batch: [line for node in batch for line in whole[node]], inspection, progress))


def violations(view: View, progress: Progress, *, reference: bool = False) -> list[Violation]:
    """The reference engine is shown every node."""
    nodes = [Iri(row.node) for row in view.select("internal/typed_nodes")]
    inspection = Inspection(view, _reference, sampling=False) if reference else Inspection(view)
    return _check(nodes, partial(_from_store, view), inspection, progress)


def require_conformance(draft: Draft, progress: Progress) -> None:
    """Check what the draft touched, and whatever still points to something that it removed."""
    nodes = set[Iri]().union(*draft.touched.values())
    if draft.whole is not None:
        return _check_in_memory(draft, draft.whole, nodes, progress)
    nodes |= {Iri(row.node) for row in draft.select("internal/referrers", removed=draft.untyped)}
    _refuse(_check(nodes, partial(_from_store, draft), Inspection(draft), progress))


def require_whole_nodes_conform(draft: Draft, graphs: Mapping[str, Collection[str]], progress: Progress) -> None:
    """Check from memory, while they are being written, graphs that together hold all that is said of their subjects."""
    constrained = constrained_properties(shapes_text())
    whole: dict[str, list[str]] = defaultdict(list)
    for line in (line for lines in graphs.values() for line in lines):
        subject, predicate, _ = line.split(" ", 2)
        if predicate in constrained:
            whole[subject[1:-1]].append(line)
    _check_in_memory(draft, whole, list(map(Iri, whole)), progress)
    for graph in graphs.keys() & draft.touched.keys():
        draft.touched[graph].clear()


def _refuse(found: list[Violation]) -> None:
    if found:
        listed = "".join(f"\n  {node}: {message}" for node, message in found[:10])
        raise ShapeError(f"The change breaks the shapes in {len(found)} places, so nothing was stored.{listed}")
