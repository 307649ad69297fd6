"""The terms of OWL and its neighbours."""

from ...errors import InputError
from ...store.terms import PREFIXES, Iri


class OntologyError(InputError):
    """An ontology file, or a change to the backbone or the glossary, was refused."""


class Namespace:
    def __init__(self, start: str) -> None:
        self.start = start

    def __getattr__(self, name: str) -> Iri:
        iri = self.__dict__[name] = self[name]
        return iri

    def __getitem__(self, name: str) -> Iri:
        return Iri(self.start + name)


CT, OWL, RDF, RDFS, SKOS, XSD = (Namespace(PREFIXES[name]) for name in ("ct", "owl", "rdf", "rdfs", "skos", "xsd"))
SWRL = Namespace("http://www.w3.org/2003/11/swrl#")
RESERVED = (OWL.start, RDF.start, RDFS.start, XSD.start, SWRL.start)
ENTITY_TYPES = {
    "Class": OWL.Class,
    "ObjectProperty": OWL.ObjectProperty,
    "DataProperty": OWL.DatatypeProperty,
    "AnnotationProperty": OWL.AnnotationProperty,
    "NamedIndividual": OWL.NamedIndividual,
    "Datatype": RDFS.Datatype,
}
BUILT_IN_ANNOTATIONS = {
    *(RDFS[name] for name in ("label", "comment", "seeAlso", "isDefinedBy")),
    *(
        OWL[name]
        for name in ("deprecated", "versionInfo", "priorVersion", "backwardCompatibleWith", "incompatibleWith")
    ),
}
