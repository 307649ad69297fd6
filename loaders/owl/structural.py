"""OWL/XML and functional syntax, which spell the same structure, read as nested forms."""

import re
from typing import Any, NamedTuple
from urllib.parse import urljoin
from xml.etree import ElementTree

from pyoxigraph import Literal, NamedNode

from ...store.terms import PREFIXES, Iri
from ..rdf_limits import MAX_NAMESPACE_CHARACTERS, Expansion
from .axioms import PLAIN, Anonymous, plain_literal
from .names import ENTITY_TYPES

XML = "{http://www.w3.org/XML/1998/namespace}"
STANDARD_PREFIXES = {name: PREFIXES[name] for name in ("owl", "rdf", "rdfs", "xsd")}
TOKEN = re.compile(
    r"""(?:\s|\#[^\n]*)*+(?:(?P<open>[A-Za-z]*)\s*\(|(?P<close>\))|(?P<name><[^<>\s]*>|[^\s()<>"^@=]+)=?
    |"(?P<text>(?:[^"\\]|\\.)*+)"(?:@(?P<language>[\w-]+)|\^\^(?P<datatype><[^<>\s]*>|[^\s()]+))?|(?P<end>\Z))""",
    re.VERBOSE | re.DOTALL,
)


class Form(NamedTuple):
    name: str
    parts: list[Any]


class Names:
    """One file's IRIs, written out."""

    def __init__(self, prefixes: dict[str, str]) -> None:
        self.prefixes, self._expansion = STANDARD_PREFIXES | prefixes, Expansion()

    def iri(self, text: str) -> Iri:
        self._expansion.add(text)
        try:
            return Iri(NamedNode(text).value)
        except ValueError as error:
            raise ValueError(f"<{text}> is not an IRI ({error})") from error

    def expanded(self, name: str) -> Iri:
        prefix, colon, local = name.partition(":")
        if not colon or prefix not in self.prefixes:
            raise ValueError(f"the prefix of {name} is not declared")
        if len(self.prefixes[prefix]) > MAX_NAMESPACE_CHARACTERS:
            raise ValueError(f"the prefix of {name} stands for more than {MAX_NAMESPACE_CHARACTERS} characters")
        return self.iri(self.prefixes[prefix] + local)


def _literal(text: str, language: str | None, datatype: Iri | None) -> Literal:
    if language or not datatype:
        return Literal(text, language=language or None)
    if datatype in PLAIN:
        return plain_literal(text) if text.endswith("@") else Literal(text)
    return Literal(text, datatype=NamedNode(datatype))


def read_functional(text: str) -> Form:
    names, opened, position = Names({}), [Form("", [])], 0

    def named(name: str) -> Any:
        if name.startswith("<"):
            return names.iri(name[1:-1])
        if name.isdigit() or opened[-1].name == "Prefix":
            return name
        return Anonymous(name[2:]) if name.startswith("_:") else names.expanded(name)

    try:
        while (token := TOKEN.match(text, position)) and token["end"] is None:
            position = token.end()
            if token["open"] is not None:
                opened.append(Form(token["open"], []))
            elif token["name"]:
                opened[-1].parts.append(named(token["name"]))
            elif token["text"] is not None:
                value = re.sub(r'\\(["\\])', r"\1", token["text"])
                opened[-1].parts.append(
                    _literal(value, token["language"], named(token["datatype"]) if token["datatype"] else None)
                )
            elif len(opened) == 1:
                raise ValueError("a bracket closes nothing")
            elif (form := opened.pop()).name == "Prefix":
                name, start = form.parts
                names.prefixes[name.removesuffix(":")] = start
            else:
                opened[-1].parts.extend([form] if form.name else form.parts)
        if token is None or len(opened) > 1 or len(opened[0].parts) != 1:
            raise ValueError("it ends early" if token else "what follows is not functional syntax")
    except ValueError as error:
        line = text.count("\n", 0, position) + 1
        raise ValueError(f"line {line}: {error}") from error
    return opened[0].parts[0]


def read_owl_xml(text: str) -> Form:
    root = ElementTree.fromstring(text)
    base = root.get(f"{XML}base") or root.get("ontologyIRI") or ""
    names = Names({child.get("name", ""): child.get("IRI", "") for child in root.findall("{*}Prefix")})

    def resolved(reference: str) -> Iri:
        """The OWL API shortens an IRI by cutting the base off its start, which is not always a relative reference."""
        if re.match(r"[A-Za-z][\w+.-]*:", reference):
            return names.iri(reference)
        cut = not reference or reference[0] in "#/" or base.endswith(("#", "/"))
        return names.iri(base + reference if cut else urljoin(base, reference))

    def parts_of(element: ElementTree.Element, declaring: bool = False) -> list[Any]:
        name, given, content = element.tag.rpartition("}")[2], element.attrib, element.text or ""
        if name == "Literal":
            datatype = resolved(given["datatypeIRI"]) if "datatypeIRI" in given else None
            return [_literal(content, element.get(f"{XML}lang"), datatype)]
        if name == "AnonymousIndividual":
            return [Anonymous(given["nodeID"].removeprefix("_:"))]
        if name in ("IRI", "AbbreviatedIRI"):
            return [resolved(content.strip()) if name == "IRI" else names.expanded(content.strip())]
        parts: list[Any] = [
            resolved(given[key]) for key in ("ontologyIRI", "versionIRI", "IRI", "facet") if key in given
        ]
        parts += [names.expanded(given["abbreviatedIRI"])] if "abbreviatedIRI" in given else []
        parts += [given["cardinality"]] if "cardinality" in given else []
        parts += [resolved(content.strip())] if name == "Import" else []
        parts += [part for child in element for part in parts_of(child, name == "Declaration")]
        if name == "FacetRestriction" or (name in ENTITY_TYPES and not declaring):
            return parts
        return [] if name == "Prefix" else [Form(name, parts)]

    return parts_of(root)[0]
