"""One ontology file's triples. The syntax is told from the content, as Protégé saves every syntax as .owl."""

import re
from pathlib import Path
from xml.etree.ElementTree import ParseError

from pyoxigraph import RdfFormat, parse

from .axioms import Anonymous, Triple, triples_of
from .mapping import triples_of_ontology
from .names import OntologyError
from .structural import read_functional, read_owl_xml

MAX_MEGABYTES = 32
BASE = "https://w3id.org/competrace/file"
SAVE_AS = "In Protégé, choose File > Save as, and RDF/XML, Turtle, OWL/XML or functional syntax."
OTHER_SYNTAXES = {"Manchester syntax": r"Prefix:|Ontology:", "OBO": r"format-version:", "JSON-LD": r"\[?\s*\{"}
PREAMBLE = re.compile(r"(?:\s|#[^\n]*|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\])?\s*>)*+", re.DOTALL)


def read_bytes(path: Path) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise OntologyError(f"{path} is not a file. Name the ontology file itself.")
        if path.stat().st_size > MAX_MEGABYTES * 2**20:
            raise OntologyError(f"{path.name} is larger than {MAX_MEGABYTES} MB, the limit for an ontology file.")
        return path.read_bytes()
    except OSError as error:
        raise OntologyError(f"{path} cannot be read: {error.strerror}.") from error


def text_of(content: bytes, name: str) -> str:
    """An XML entity may stand for a short text, as Protégé's stand for namespaces, but not for a file or for others."""
    try:
        text = content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise OntologyError(f"{name}, line {line}, is not UTF-8 text. {SAVE_AS}") from error
    if re.search(r"""<!ENTITY(?!\s+[\w.-]+\s+(?:"[^"&<]{0,200}"|'[^'&<]{0,200}')\s*>)""", text):
        raise OntologyError(f"{name} declares an XML entity that is not a plain namespace. {SAVE_AS}")
    return text.replace("\r\n", "\n")


def read_triples(content: bytes, name: str, scope: str) -> list[Triple]:
    """`scope` keeps this file's blank nodes apart from those of other files."""
    text = text_of(content, name)
    start = PREAMBLE.sub("", text, count=1)[:200]
    if not start:
        raise OntologyError(f"{name} is empty. Save it again.")
    for syntax, opening in OTHER_SYNTAXES.items():
        if re.match(opening, start):
            raise OntologyError(f"{name} is in {syntax}, which is not read. {SAVE_AS}")
    element = re.match(r"<(?:[\w.-]+:)?([\w.-]+)\s", start)
    syntax = "RDF/XML" if element else "Turtle"
    try:
        if element and element[1] == "Ontology":
            syntax = "OWL/XML"
            triples = triples_of_ontology(read_owl_xml(text.lstrip()))
        elif re.match(r"(?:Prefix|Ontology)\s*\(", start):
            syntax = "functional syntax"
            triples = triples_of_ontology(read_functional(text))
        else:
            if element and not re.search(r"</(?:[\w.-]+:)?RDF\s*>", text):
                raise ValueError("it has no </rdf:RDF>")
            return triples_of(parse(text, RdfFormat.RDF_XML if element else RdfFormat.TURTLE, base_iri=BASE), scope)
    except (SyntaxError, ParseError, ValueError, LookupError, AttributeError, TypeError, RecursionError) as error:
        raise OntologyError(
            f"{name} is not whole, well-formed {syntax}: {error}. Correct it, or save it again."
        ) from error
    return [
        tuple(Anonymous(scope + part) if type(part) is Anonymous else part for part in triple)  # pyright: ignore[reportReturnType]
        for triple in triples
    ]
