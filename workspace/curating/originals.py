"""What may be shown to a language model for augmentation. Nothing here reads a transcript."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ...curation.augmentation import Original
from ...curation.proposals import name_key
from ...errors import InputError
from ...store.terms import Iri
from ..course import Basis
from ..lookup import not_found
from ..reader import Reader
from ..sources import stored_postings
from .naming import find_course, find_skill
from .statements import node_text

JOBS, COMPANIONS, QUOTES, LONGEST_QUOTE = 3, 6, 2, 300


def courses(reader: Reader, names: Sequence[str]) -> list[Original]:
    """Only as a catalogue has them: a title that transcripts alone give may be one student's thesis.

    Those with no description come first, as they gain most.
    """
    known = reader.all_courses()
    chosen = [find_course(reader, name) for name in names]
    for course in chosen:
        if not course.described_by_catalogue:
            raise InputError(
                f"No catalogue gives {course.code} a title or description, and transcripts are never sent."
            )
    chosen = chosen or sorted(
        (course for course in known.values() if course.described_by_catalogue),
        key=lambda course: course.basis is not Basis.TITLE,
    )
    mains = dict.fromkeys(known[course.identity] for course in chosen)
    return [Original(course.iri, course.public_name, course.text) for course in mains]


def skills(reader: Reader, names: Sequence[str]) -> Iterator[Original]:
    """The most demanded first, each with the jobs that ask for it, its companions there, and what their ads say of it."""
    rows = reader.view.select("internal/demanded_skills", "market")
    of_skill, of_target = defaultdict(list), defaultdict(list)
    for row in rows:
        of_skill[row.skill].append(row)
        of_target[row.target].append(row)
    chosen = dict(find_skill(reader, name) for name in names) or {
        Iri(iri): own[0].label for iri, own in of_skill.items()
    }
    postings = list(stored_postings(reader.view).values())
    listing = defaultdict(list)
    for posting in postings:
        for name in posting.skills:
            listing[name.casefold()].append(posting)
    prose = "\n".join(sorted(posting.text for posting in postings if posting.text))
    for iri, label in chosen.items():
        demands = of_skill[iri]
        beside = Counter(name for posting in listing[label.casefold()] for name in sorted(posting.skills))
        companions = [name for name, _ in beside.most_common(COMPANIONS + 1)]
        companions = companions or [row.label for demand in demands[:1] for row in of_target[demand.target]]
        entry = reader.glossary.entries.get(iri)
        context = {
            "The jobs": ", ".join(list(dict.fromkeys(row.job for row in demands))[:JOBS]),
            "Skills named beside it": ", ".join(
                [name for name in companions if name.casefold() != label.casefold()][:COMPANIONS]
            ),
            "The postings say": " ".join(f'"{line}"' for line in _quotes(prose, label)),
            "A glossary says": entry.gloss if entry else "",
        }
        yield Original(iri, label, label, "\n".join(f"{key}: {text}" for key, text in context.items() if text))


def _quotes(prose: str, label: str) -> list[str]:
    quotes: list[str] = []
    start, reach = 0, LONGEST_QUOTE // 2
    while len(quotes) < QUOTES and (at := prose.find(label, start)) >= 0:
        start = at + len(label)
        if not prose[at - 1 : at].isalnum() and not prose[start : start + 1].isalnum():
            before = re.split(r"\n|\. ", prose[max(at - reach, 0) : at])[-1]
            quotes.append(before + label + re.split(r"\n|\. ", prose[start : start + reach])[0])
    return list(dict.fromkeys(quotes))


def nodes(reader: Reader, names: Sequence[str]) -> list[Original]:
    found: dict[str, Original] = {}
    for branch in reader.branches.values():
        for node, parent in zip(branch, (*branch[1:], None)):
            context = f"It stands under: {parent.label}." if parent else ""
            found[node.iri] = Original(Iri(node.iri), node.label, node_text(node), context)
    chosen = []
    for name in names:
        named = [each for each in found.values() if name == each.iri or name_key(name) == name_key(each.label)]
        if not named:
            raise not_found("backbone class", name, (each.label for each in found.values()), "ontology")
        chosen += named
    return list(dict.fromkeys(chosen or found.values()))


FINDERS = {"courses": courses, "skills": skills, "nodes": nodes}
