"""An RDF file as a stream of quads. Nothing that it points to is fetched."""

import codecs
import gzip
import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from pyoxigraph import BlankNode, DefaultGraph, NamedNode, Quad, RdfFormat, Triple, parse

from ..errors import InputError
from ..store.terms import PREFIXES
from .owl.syntaxes import MAX_MEGABYTES as MAX_DOCUMENT_MEGABYTES
from .sheets import GZIP, blocks_of, file_name

OPENING_BYTES = 65536
COMMENTS = re.compile(rb"(?:\s|#[^\n]*)*+")
OPENINGS = {
    RdfFormat.JSON_LD: re.compile(rb'(?:\[\s*)?\{\s*"'),
    RdfFormat.RDF_XML: re.compile(rb"<\?xml|<!|<[\w:]+\s"),
    RdfFormat.N_QUADS: re.compile(rb'(?:<[^<> ]*>\s+){2}(?:<[^<> ]*>|".*"\S*)\s+<[^<> ]*>\s*\.'),
}
CONVERT = "Convert it to Turtle, TriG, N-Triples or N-Quads."


def graph_name(quad: Quad) -> str:
    """As the store names it: "" for the default graph, and the whole IRI for one that is not competrace's."""
    graph = quad.graph_name
    return "" if isinstance(graph, DefaultGraph) else graph.value.removeprefix(PREFIXES["graph"])


class RdfFile:
    """Its syntax is told from its content, as an export may be saved under any name."""

    def __init__(self, path: Path) -> None:
        self.path, self.name = path, file_name(path)
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a file. Nothing was loaded.\nSave it as one, and name that.")
        self.sha256, self._size = self._measure()
        with self._opened() as stream:
            opening = stream.read(OPENING_BYTES)
        if opening.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise self.refusal("is UTF-16 text", "Save it as UTF-8. In PowerShell, export with --output, not with >.")
        opening = COMMENTS.sub(b"", opening, count=1)
        found = next((syntax for syntax, start in OPENINGS.items() if start.match(opening)), RdfFormat.TRIG)
        named = RdfFormat.from_extension(path.name.lower().removesuffix(".gz").rpartition(".")[2])
        self._syntax = RdfFormat.N_QUADS if named == RdfFormat.N_QUADS and found == RdfFormat.TRIG else found
        if self._syntax == RdfFormat.RDF_XML:
            raise self.refusal("is XML", f"{CONVERT} A backbone or a glossary is loaded with --ontology.")
        if self._syntax == RdfFormat.JSON_LD and self._size > MAX_DOCUMENT_MEGABYTES * 2**20:
            raise self.refusal(f"holds more than {MAX_DOCUMENT_MEGABYTES} MB of JSON-LD", CONVERT)

    def refusal(self, problem: str, remedy: str) -> InputError:
        return InputError(f"{self.name} {problem}. Nothing was loaded.\n{remedy}")

    def quads(self) -> Iterator[Quad]:
        with self._opened() as stream:
            try:
                yield from parse(stream, self._syntax)
            except (SyntaxError, MemoryError) as error:
                syntax = "Turtle or TriG" if self._syntax == RdfFormat.TRIG else self._syntax.name
                reason = str(getattr(error, "msg", error))[:300]
                raise self.refusal(
                    f"is not well-formed {syntax}: {reason}",
                    "Correct it. IRIs must be absolute, and a JSON-LD context must stand in the file itself.",
                ) from error

    def require_plain(self, quad: Quad) -> None:
        kinds = type(quad.subject), type(quad.object), type(quad.graph_name)
        if BlankNode in kinds:
            near = next((f" of {part}" for part in (quad.subject, quad.object) if isinstance(part, NamedNode)), "")
            raise self.refusal(f"has a blank node, at {quad.predicate}{near}", "Give every node an IRI.")
        if Triple in kinds:
            raise self.refusal(f"has a triple as a value of {quad.predicate}", "Use RDF 1.1.")

    def _measure(self) -> tuple[str, int]:
        """This also shows that the whole file can be read."""
        digest, size = hashlib.sha256(), 0
        for block in blocks_of(self.path, self.name):
            digest.update(block)
            size += len(block)
        return digest.hexdigest(), size

    @contextmanager
    def _opened(self) -> Iterator[IO[bytes]]:
        with self.path.open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(GZIP) else file
            if stream.peek(3).startswith(codecs.BOM_UTF8):
                stream.read(3)
            yield cast(IO[bytes], stream)
