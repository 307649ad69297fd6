"""SHACL validation against shapes/: pyshifty for speed, pyshacl as the reference."""

from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import RdfFormat, parse

from ..errors import ShapeError
from .draft import Draft
from .terms import PREFIXES, Iri
from .view import View

SHAPES = Path(__file__).parent.parent / "shapes"
NODES_PER_BATCH = 8000
THREADS = 2


class Violation(NamedTuple):
    node: str
    message: str


def _shapes() -> bytes:
    return b"\n".join(path.read_bytes() for path in sorted(SHAPES.glob("*.ttl")))


@cache
def _constrained_properties() -> frozenset[bytes]:
    """Every term that a shape mentions. No shape is closed, so a triple with any other property cannot break one."""
    mentioned = {str(quad.object) for quad in parse(_shapes(), RdfFormat.TURTLE)}
    return frozenset(
        name.encode() for name in (*mentioned, f"<{PREFIXES['rdf']}type>", f"<{PREFIXES['rdfs']}subClassOf>")
    )


def _fast(data: bytes) -> Iterator[Violation]:
    import shifty

    constrained = _constrained_properties()
    data = b"\n".join(line for line in data.split(b"\n") if line and line.split(b" ", 2)[1] in constrained)
    result = shifty.PreparedValidator(_shapes()).validate_algebra(data, graph_mode="data", infer=False)
    for violation in result.violations:
        for reason in violation.reasons:
            yield Violation(violation.focus_node.strip("<>"), reason.author_message or reason.message)


def _reference(data: bytes) -> Iterator[Violation]:
    import pyshacl
    from rdflib import SH, Graph

    graph, shapes = Graph().parse(data=data, format="nt"), Graph().parse(data=_shapes(), format="turtle")
    report = pyshacl.validate(graph, shacl_graph=shapes)[1]
    assert isinstance(report, Graph)
    for result in report.objects(None, SH.result):
        yield Violation(str(report.value(result, SH.focusNode)), str(report.value(result, SH.resultMessage)))


def _check_batch(view: View, reference: bool, nodes: list[Iri]) -> set[Violation]:
    """Neighbours come with their types alone, so only what is said of `nodes` counts."""
    data = view.construct("internal/descriptions", node=nodes) + view.construct("internal/hierarchy")
    wanted = set(nodes)
    return {found for found in (_reference if reference else _fast)(data) if found.node in wanted}


def violations(
    view: View,
    nodes: Collection[Iri] | None = None,
    *,
    reference: bool = False,
    progress: Callable[[str, int, int], None],
) -> list[Violation]:
    """What the given nodes, or all typed nodes, break."""
    ordered = sorted(nodes if nodes is not None else (Iri(row.node) for row in view.select("internal/typed_nodes")))
    size = min(NODES_PER_BATCH, len(ordered) // THREADS + 500)
    batches = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    found: set[Violation] = set()
    with ThreadPoolExecutor(1 if reference else THREADS) as pool:
        for done, batch in enumerate(pool.map(partial(_check_batch, view, reference), batches), 1):
            found |= batch
            progress("Validating", done, len(batches))
    return sorted(found)


def require_conformance(draft: Draft, progress: Callable[[str, int, int], None]) -> None:
    """Check what the draft touched, and whatever still points to something that it removed."""
    if draft.whole is not None:
        found = sorted(set(_fast("\n".join(draft.whole).encode())))
    else:
        referrers = {Iri(row.node) for row in draft.select("internal/referrers", removed=draft.untyped)}
        found = violations(draft, referrers.union(*draft.touched.values()), progress=progress)
    if found:
        listed = "".join(f"\n  {node}: {message}" for node, message in found[:10])
        raise ShapeError(f"The change breaks the shapes in {len(found)} places, so nothing was stored.{listed}")
