"""An ontology with all that it imports, found through Protégé's catalogue and only inside the file's own folder."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit
from urllib.request import url2pathname
from xml.etree import ElementTree

from ...store.terms import BASE, Iri
from .axioms import Anonymous, Axiom, Triple, axioms_of
from .names import OWL, RDF, OntologyError
from .structural import XML
from .syntaxes import read_bytes, read_triples, text_of

CATALOGUE = "catalog-v001.xml"
MAX_FILES = 100
UNNAMED = Iri(f"{BASE}/unnamed")


class OntologyFile(NamedTuple):
    path: Path
    sha256: str
    iri: Iri
    imports: list[Iri]
    axioms: set[Axiom]


def read_file(path: Path, number: int = 0) -> OntologyFile:
    content = read_bytes(path)
    triples = read_triples(content, path.name, f"{number}-")
    imports = sorted(value for _, predicate, value in triples if predicate == OWL.imports and isinstance(value, Iri))
    headers = {subject for subject, *said in triples if said == [RDF.type, OWL.Ontology]}.difference(imports)
    header = min(headers, key=lambda name: (name == BASE, name), default=UNNAMED)
    iri = UNNAMED if isinstance(header, Anonymous) else header
    kept: list[Triple] = [
        (iri if subject == header else subject, predicate, value)
        for subject, predicate, value in triples
        if predicate != OWL.imports and (subject == header or subject not in headers) and subject not in imports
    ]
    try:
        return OntologyFile(path, hashlib.sha256(content).hexdigest(), iri, imports, axioms_of(kept))
    except (RecursionError, ValueError) as error:
        raise OntologyError(
            f"{path.name} has a class expression or a list that contains itself. Open it in Protégé and save it again."
        ) from error


def read_with_imports(paths: Sequence[Path]) -> list[OntologyFile]:
    """Each file once, an importer before its imports. The vocabulary is built in, and needs no file."""
    files = [read_file(path, number) for number, path in enumerate({path.resolve(): path for path in paths}.values())]
    given = {BASE, *(file.iri for file in files)}
    imported = {name for file in files for name in file.imports}
    files.sort(key=lambda file: file.iri in imported)
    folders = {file.path: file.path.absolute().parent.resolve() for file in files}
    for file in files:
        for name in file.imports:
            if name in given:
                continue
            path = _locate(name, file.path, folders[file.path])
            if all(path != other.path.resolve() for other in files):
                if len(files) >= MAX_FILES:
                    raise OntologyError(f"{paths[0].name} imports more than {MAX_FILES} files. Merge some of them.")
                files.append(read_file(path, len(files)))
                folders[path] = folders[file.path]
    return files


def _locate(name: Iri, importer: Path, folder: Path) -> Path:
    address = urlsplit(_catalogue(folder).get(name, name))
    if address.scheme != "file" or address.netloc not in ("", "localhost"):
        raise OntologyError(
            f"{importer.name} imports <{name}>, for which the {CATALOGUE} beside it names no file. Nothing is fetched "
            "from the web. Put a copy in the same folder and, in Protégé, import it under Active ontology > Direct "
            "Imports as an ontology contained in a local file; or remove the import."
        )
    path = Path(url2pathname(address.path)).resolve()
    if not path.is_relative_to(folder):
        raise OntologyError(
            f"{importer.name} imports <{name}> from outside its own folder, which is not read. Move that file into "
            "the folder and import it from there, or name it with another --ontology."
        )
    if not path.is_file():
        raise OntologyError(f"{importer.name} imports <{name}> from {path.name}, which is missing. Put it back.")
    return path


def _catalogue(folder: Path) -> dict[str, str]:
    path = folder / CATALOGUE
    if not path.is_file():
        return {}

    def entries(element: ElementTree.Element, base: str) -> dict[str, str]:
        base = urljoin(base, element.get(f"{XML}base", ""))
        own = {element.get("name", ""): urljoin(base, element.get("uri", ""))} if "uri" in element.attrib else {}
        return own | {name: uri for child in reversed(element) for name, uri in entries(child, base).items()}

    try:
        return entries(ElementTree.fromstring(text_of(read_bytes(path), CATALOGUE)), path.as_uri())
    except (ElementTree.ParseError, ValueError, RecursionError) as error:
        raise OntologyError(f"{CATALOGUE} is damaged: {error}. Delete it, and Protégé writes it anew.") from error
