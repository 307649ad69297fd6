"""Who wrote a definition, so that a page calls model-written only what is."""

from ...loaders.owl.names import SKOS
from ...store.terms import Iri
from ..reader import Reader
from .documents import BUILT_IN, Part, read_built_in


def author_of(reader: Reader, part: Part, iri: str, definition: str) -> str:
    if getattr(reader.settings, part) in BUILT_IN[part] or definition in reader.once(_built_in_definitions, part):
        return "model-written"
    records = reader.view.records(part, [Iri(iri)]).values()
    return next((record.one("authorship") for record in records if "authorship" in record), "edited here")


def _built_in_definitions(reader: Reader, part: Part) -> set[str]:
    documents = [read_built_in(part, name) for name in BUILT_IN[part]]
    return {document.text(name, SKOS.definition) for document in documents for name in document.about}
