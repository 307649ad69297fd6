"""Whether a definition is still in a model's words. One that a person has edited is not."""

from functools import cache

from pyoxigraph import RdfFormat, parse

from ...curation.proposals import read_runs
from ...loaders import ontology
from ...store.terms import PREFIXES
from ..reader import Reader


@cache
def _built_in(part: str) -> frozenset[str]:
    files = {path for backbone in ontology.BACKBONES for path in ontology.built_in(backbone)[part]}
    quads = (quad for path in files for quad in parse(path=path, format=RdfFormat.TURTLE))
    defining = (quad for quad in quads if quad.predicate.value == PREFIXES["skos"] + "definition")
    return frozenset(getattr(quad.object, "value", "") for quad in defining)


def _proposed(reader: Reader) -> set[str]:
    runs = read_runs(reader.view)
    return {
        run.candidates[item.subject].definition
        for run in runs
        for item in run.items.values()
        if item.votes and not item.pool
    }


def is_model_written(reader: Reader, definition: str) -> bool:
    return (
        definition in _built_in("backbone")
        or definition in _built_in("glossary")
        or definition in reader.once(_proposed)
    )
