"""`skills link-courses` and `skills courses`."""

from ...embeddings.linking.index import plain
from ...errors import NotFoundError
from ...loaders.sheets import clean
from ...loaders.taxonomies.schemes import SCHEMES, scheme_of
from ...store.draft import Draft
from ...store.terms import Iri
from ..answer import Answer
from ..derive.course_skills import linked_schemes, request_links
from ..derive.pipeline import Changes
from ..folder import Folder
from ..lookup import not_found
from ..reader import Reader
from ..taxonomies import reading
from .linkers import linker, scheme_with_skills


def link_courses(workspace: Folder, scheme: str | None, language: str | None) -> bool:
    """With no language, it removes the links."""
    reader = workspace.reader()
    chosen = _scheme(reader, scheme) if language is None else scheme_with_skills(reader, scheme, language)
    if language:
        linker(reader, chosen, language)

    def edit(draft: Draft) -> Changes:
        request_links(Reader(draft, workspace.folder, workspace.progress), draft, chosen, language)
        return Changes()

    return (
        workspace.commit(lambda: f"{'link' if language else 'unlink'} courses: {SCHEMES[chosen].label}", edit=edit)
        is not None
    )


def _scheme(reader: Reader, scheme: str | None) -> str:
    """The named scheme, or else the first to which courses are linked."""
    return scheme_with_skills(reader, scheme or min(linked_schemes(reader.view), default=None))


def course_links(reader: Reader, skill: str | None, scheme: str | None) -> Answer:
    scheme, languages = _scheme(reader, scheme or scheme_of(skill or "")), linked_schemes(reader.view)
    if scheme not in languages:
        raise NotFoundError(
            f"Courses are not linked to {SCHEMES[scheme].label} yet. Run: competrace skills link-courses --scheme {scheme}"
        )
    known = reading.skills(reader, scheme, languages[scheme])
    wanted = None if skill is None else _find(known, clean(skill))
    rows = [
        (row.code, row.title, row.skill, known[row.skill].label, float(row.score), row.matched)
        for row in reader.view.select("taxonomy_skill_courses", skill=wanted)
        if row.skill in known
    ]
    rows.sort(key=lambda row: ("" if wanted else row[0], -row[4], row))
    return Answer("course title uri label score span", rows, [] if rows else ["No course is linked to that."])


def _find(known: dict[Iri, reading.Concept], name: str) -> list[Iri]:
    """By IRI, code or preferred label, or else by another label."""
    folded = name.casefold()
    found = [
        iri for iri, skill in known.items() if name in (iri, skill.code or iri) or folded == skill.label.casefold()
    ]
    found = found or [
        iri for iri, skill in known.items() if folded in map(str.casefold, (plain(skill.label), *skill.alt_labels))
    ]
    if not found:
        raise not_found("skill", name, (skill.label for skill in known.values()), "esco")
    return found
