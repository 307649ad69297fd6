"""People's decisions, as scoring needs them."""

from ...store.terms import Iri
from ..reader import Link, Reader


def decided_links(reader: Reader) -> dict[tuple[Iri, Iri], Link]:
    """By course and skill. A rejected support has strength 0."""
    return {}
