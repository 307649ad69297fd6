"""The parents that decomposition is measured on, each with its right children."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from ...curation.splitting import FEWEST, MOST
from ...curation.tables import read_small_table
from ...errors import InputError
from ...store.terms import Iri
from ..curating.naming import is_iri
from .sources import Source


class Gold(NamedTuple):
    """`labels` has those that the file gives, in one language."""

    children: dict[Iri, list[Iri]]
    labels: dict[Iri, str]


def own_gold(source: Source) -> Gold:
    """The taxonomy's parents that have 5 to 12 children."""
    families = {Iri(parent): list(map(Iri, source.hierarchy.children(parent))) for parent in source.hierarchy.narrower}
    return Gold({parent: own for parent, own in sorted(families.items()) if FEWEST <= len(own) <= MOST}, {})


def read_gold(path: Path, language: str) -> Gold:
    """A row per parent and child."""
    headers = {
        "parentUri": ("parent", "parent iri"),
        "childUri": ("child", "child iri"),
        "parentLabel": (f"parent label {language}",),
        "childLabel": (f"child label {language}",),
    }
    table = read_small_table(path, "gold file", headers, ("parentUri", "childUri"))
    children: dict[Iri, set[Iri]] = defaultdict(set)
    labels = {}
    for number, row in table.rows:
        parent, child = Iri(row["parentUri"]), Iri(row["childUri"])
        if not is_iri(parent) or not is_iri(child) or parent == child:
            raise table.refusal(number, "a row needs the IRI of a parent, and that of one of its children.")
        children[parent].add(child)
        given = ((parent, row.get("parentLabel")), (child, row.get("childLabel")))
        labels |= {iri: " ".join(label.split()) for iri, label in given if label}
    if not children:
        raise InputError(f"{table.report.file} has a header but no rows.")
    return Gold({parent: sorted(own) for parent, own in sorted(children.items())}, labels)
