"""Each institution's standard course."""

from ...store.draft import Draft
from ...store.terms import Iri, describe
from ..reader import Reader


def derive_standards(reader: Reader, draft: Draft) -> set[Iri]:
    """The user's choice, or the commonest credit value in the catalogue, or else in transcripts."""
    lines = []
    for institution in reader.institutions:
        credits = reader.settings.standard_credits.get(institution)
        for query, graph in (("internal/catalogue_credits", "catalogue"), ("internal/attempt_credits", "transcripts")):
            if not credits:
                alone = len(reader.institutions) == 1
                rows = (
                    draft.select("internal/credits", graph)
                    if alone
                    else draft.select(query, graph, institution=institution)
                )
                credits = next((float(row.credits) for row in rows if float(row.credits) > 0), None)
        lines += describe(institution, standardCredits=float(credits or 1))
    return draft.replace("standards", lines)
