"""What a target asks for outside fit."""

from .reader import Reader, Target

Requirements = list[tuple[str, int | None]]


def requirements(reader: Reader, target: Target) -> Requirements:
    """Licences, degrees and the like, each with how many postings ask for it, if it comes from postings."""
    if target.occupation:
        from .taxonomies.targets import occupation_requirements

        return [(label, None) for label in occupation_requirements(reader, target.occupation)]
    if target.posting:
        rows = reader.view.select("internal/posting_requirements", posting=target.posting, target=target.job_type)
    else:
        rows = reader.view.select("requirements", target=target.iri)
    return [(row.requirement, int(row.postings)) for row in rows]
