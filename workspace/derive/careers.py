"""Each student's best ten occupations, in the taxonomies for which they are kept."""

from collections.abc import Collection

from ...loaders.taxonomies.schemes import scheme_iri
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


def stored_career_lines(draft: Draft, students: list[Iri]) -> list[str]:
    return lines_of(draft.construct("internal/career_lines", GRAPH, student=students))


def career_triples(reader: Reader, standings: list[Standing]) -> list[str]:
    lines = []
    for scheme in {career_scheme(reader, name) for name in kept_schemes(reader.view)}:
        for standing in standings if occupations(reader, scheme) else ():
            student = standing.transcript.student
            for career in career_finder(reader, scheme).careers(standing, top=KEPT):
                if career.fit > 0:
                    lines += describe(
                        mint_for("career", student, career.occupation),
                        a=ct("Career"),
                        careerOf=student,
                        occupation=career.occupation,
                        fit=career.fit,
                        priority=career.priority,
                    )
    return lines
