"""The backbone and the glossary, read from the store."""

from ...embeddings.backbone import Branch, Node
from ...embeddings.glossary import Glossary, Kind, Skill
from ...store.terms import Iri, ct, local_name
from ...store.view import View


def read_branches(view: View) -> dict[str, Branch]:
    """By domain. A class is a category, a group or a domain by its depth under ct:Competency."""
    records = view.records("backbone")
    nodes = {iri: Node(iri, r.one("label"), r.one("definition"), r.all("example")) for iri, r in records.items()}
    parent = {iri: record.iri("subClassOf") for iri, record in records.items()}
    chains = ((iri, group, parent.get(group, Iri())) for iri, group in parent.items())
    return {
        domain: Branch(nodes[domain], nodes[group], nodes[category])
        for domain, group, category in chains
        if parent.get(category) == ct("Competency")
    }


def read_glossary(view: View) -> Glossary:
    return Glossary(
        Skill(
            iri,
            record.one("prefLabel"),
            Kind(local_name(record.one("type"))),
            record.all("altLabel"),
            record.one("definition"),
            record.all("topic"),
            record.all("broader"),
            record.one("inDomain"),
        )
        for iri, record in view.records("glossary").items()
        if "prefLabel" in record
    )
