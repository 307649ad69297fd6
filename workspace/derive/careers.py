"""Each student's best ten occupations, in the taxonomies for which they are kept."""

from collections.abc import Collection

from ...loaders.taxonomies.schemes import scheme_iri
from ...store.blocks import Block, block
from ...store.draft import Draft
from ...store.terms import Iri, ct, describe, local_name, mint_for
from ...store.view import Record, View, lines_of
from ..reader import Reader
from ..settings import NODE
from ..standing import Standing
from ..taxonomies.careers import career_finder, career_scheme
from ..taxonomies.reading import occupations

GRAPH = "careers"
KEPT = 10


def kept_schemes(view: View) -> list[str]:
    return [local_name(iri) for iri in view.records(GRAPH, [NODE]).get(NODE, Record()).all("keepsCareers")]


def keep_schemes(draft: Draft, schemes: Collection[str]) -> None:
    draft.change(GRAPH, draft.lines(GRAPH, [NODE]), describe(NODE, keepsCareers=map(scheme_iri, schemes)))


def stored_career_lines(view: View, students: list[Iri]) -> list[str]:
    return lines_of(view.construct("internal/career_lines", GRAPH, student=students))


def career_block(reader: Reader, schemes: Collection[str], standings: list[Standing]) -> Block:
    kept = [
        (standing.transcript.student, career)
        for scheme in {career_scheme(reader, name) for name in schemes}
        if occupations(reader, scheme)
        for standing in standings
        for career in career_finder(reader, scheme).careers(standing, top=KEPT)
        if career.fit > 0
    ]
    return block(
        [mint_for("career", student, career.occupation) for student, career in kept],
        a=ct("Career"),
        careerOf=[student for student, _ in kept],
        occupation=[career.occupation for _, career in kept],
        fit=[career.fit for _, career in kept],
        priority=[career.priority for _, career in kept],
    )
