"""A broad demand opened into its parts, each with a student's mastery and the courses that teach it.

Advisers see only parts that are published or accepted, so nothing here needs a taxonomy's index or a language model.
"""

from collections import defaultdict
from typing import NamedTuple

from ...curation.splitting import MOST
from ...embeddings.glossary import Kind, Skill
from ...embeddings.parts.wording import name_key
from ...loaders.taxonomies.schemes import scheme_of
from ...scoring.fit import TEACHES
from ...store.terms import Iri, mint_for
from ..answer import Answer
from ..course import Course
from ..demands import Demand
from ..lookup import not_found
from ..offers import Offers
from ..reader import Reader, Target
from ..standing import Standing, Study
from ..taxonomies import reading
from ..taxonomies.demand_table import demand_table
from ..tracing import Trace
from ..yardstick import Yardstick, target_demands
from .decided import PartLink, stored_links
from .parts import Part
from .retrieving import listed
from .sources import GLOSSARY, source_of
from .wholes import Whole, find_whole, sources_for

FEWEST_PARTS = 2
SHOWN_COURSES = 3


class Piece(NamedTuple):
    """`skill` is what its supports are found for. `source` says who made it a part."""

    label: str
    skill: Skill
    source: str
    scheme: str

    @property
    def is_entry(self) -> bool:
        return self.skill.kind is not Kind.UNLISTED


class Opened(NamedTuple):
    """`offers` are courses that the student could take, with what each needs first. `taught` is whether any course teaches it."""

    piece: Piece
    mastery: float
    taken: list[Study]
    groundwork: list[Study]
    offers: list[tuple[Course, str]]
    taught: bool


def is_broad(reader: Reader, demand: Demand) -> bool:
    """Cheap enough to ask of every row of a page."""
    if not demand.is_skill:
        return False
    decided = _decided(reader, demand)
    if any(link.accepted for link in decided):
        return True
    if demand.iri in reader.glossary.entries:
        rejected = {link.part for link in decided}
        return sum(part.iri not in rejected for part in _in_the_glossary(reader, demand)) >= FEWEST_PARTS
    scheme = scheme_of(demand.iri)
    return bool(scheme) and len(source_of(reader, scheme).hierarchy.children(demand.iri)) >= FEWEST_PARTS


def open_up(reader: Reader, standing: Standing, demand: Demand, occupation: Iri | None, language: str) -> list[Opened]:
    """With the `occupation` whose demand it is, a part that is its demand too has the same mastery in both places."""
    pieces, yardstick = reader.once(
        _measured, Demand(demand.iri, demand.label, "skill", 1, None, ""), occupation, language
    )
    if yardstick is None:
        return []
    trace, offers = Trace(standing, yardstick), Offers(standing, yardstick)
    anywhere = yardstick.supports(offers.at_institution)
    opened = []
    for number, piece in enumerate(pieces):
        terms = [term for term in trace.terms if term.demand == number]
        taken = [standing.counted[term.course] for term in terms if term.strength >= TEACHES]
        groundwork = [standing.counted[term.course] for term in terms if term.strength < TEACHES]
        taught = bool(((anywhere.demand == number) & (anywhere.strength >= TEACHES)).any())
        mastery = trace.demands[number].mastery
        opened.append(Opened(piece, mastery, taken, groundwork, _best_offers(offers, number), taught or bool(taken)))
    return opened


def _best_offers(offers: Offers, demand: int) -> list[tuple[Course, str]]:
    supports = offers.supports
    teaching = (supports.demand == demand) & (supports.strength >= TEACHES)
    strength = dict(zip(supports.course[teaching].tolist(), supports.strength[teaching].tolist()))
    best = sorted(offers.sensible(list(strength)), key=lambda n: (-strength[n], len(offers.unmet(offers.courses[n]))))
    courses = {offers.courses[number].identity: offers.courses[number] for number in best}
    return [(course, offers.unmet_prerequisites(course)) for course in list(courses.values())[:SHOWN_COURSES]]


def _measured(
    reader: Reader, demand: Demand, occupation: Iri | None, language: str
) -> tuple[list[Piece], Yardstick | None]:
    pieces = _pieces(reader, demand, occupation, language)
    if not pieces:
        return [], None
    in_table = demand_table(reader, scheme_of(occupation)).column_of if occupation else {}
    demands = [Demand(Iri(each.skill.iri), each.label, "skill", 1 / len(pieces), None, "") for each in pieces]
    skills = {each.skill.iri: each.skill for each in pieces if each.skill.iri not in in_table}
    iri = mint_for("target", demand.iri)
    return pieces, Yardstick(reader, Target(iri, "", demand.label, 0, False, iri), demands=demands, skills=skills)


def _pieces(reader: Reader, demand: Demand, occupation: Iri | None, language: str) -> list[Piece]:
    """Every accepted part, and then the published ones up to twelve in all."""
    decided = _decided(reader, demand)
    pieces = [
        _piece(reader, link.part, link.label, link.description, f"accepted by {', '.join(link.reviewers)}", occupation)
        for link in decided
        if link.accepted
    ]
    room = max(MOST, len(pieces))
    pieces += [_piece(reader, part.iri, part.label, "", "glossary", None) for part in _in_the_glossary(reader, demand)]
    pieces += _in_a_taxonomy(reader, demand, occupation, language)
    seen = {demand.iri, name_key(demand.label)}
    seen |= {key for link in decided if not link.accepted for key in (link.part, name_key(link.label))}
    kept = []
    for piece in pieces:
        if seen.isdisjoint(keys := (piece.skill.iri, name_key(piece.label))):
            kept.append(piece)
        seen.update(keys)
    return kept[:room]


def _piece(reader: Reader, iri: Iri, label: str, description: str, source: str, occupation: Iri | None) -> Piece:
    """Beside postings, a part that the glossary has by name is that entry, whose supports are the surer."""
    entry = reader.glossary.entries.get(iri) or (None if occupation else reader.glossary.find(label))
    return Piece(label, entry or Skill(iri, label, Kind.UNLISTED, gloss=description), source, scheme_of(iri))


def _in_the_glossary(reader: Reader, demand: Demand) -> list[Part]:
    """The entries that are its topics, then its other children, with tools last."""
    source, entries = source_of(reader, GLOSSARY), reader.glossary.entries
    concept = source.concepts().get(demand.iri)
    if concept is None:
        return []
    topics = {iri for _, iri in source.topics(demand.iri)}

    def place(part: Part) -> tuple[bool, bool, bool]:
        is_tool = part.concept in entries and entries[part.concept].kind is Kind.TOOL
        return is_tool, not part.concept, part.concept not in topics

    return sorted(listed(Whole(source, concept, demand.label, reading.ENGLISH), source.hierarchy), key=place)


def _in_a_taxonomy(reader: Reader, demand: Demand, occupation: Iri | None, language: str) -> list[Piece]:
    """The children of the demand, or of the concept of its name. Those that the occupation needs come first."""
    scheme = scheme_of(demand.iri)
    for source in [source_of(reader, scheme)] if scheme else sources_for(reader, None):
        found = source.concepts().get(demand.iri) or source.find(demand.label, reading.ENGLISH)
        if found and source.scheme != GLOSSARY:
            needed = {each.iri for each in _occupations_demands(reader, occupation)}
            parts = listed(
                Whole(source, found, found.label, language if occupation else reading.ENGLISH), source.hierarchy
            )
            return [
                _piece(
                    reader, part.iri, part.label, source.concepts()[part.concept].description, source.label, occupation
                )
                for part in sorted(parts, key=lambda part: part.concept not in needed)
            ]
    return []


def _occupations_demands(reader: Reader, occupation: Iri | None) -> list[Demand]:
    from ..taxonomies.targets import occupation_demands

    return occupation_demands(reader, occupation, reading.ENGLISH) if occupation else []


def _decided(reader: Reader, demand: Demand) -> list[PartLink]:
    """On the demand itself, or on a skill of its name: postings and taxonomies have their own IRIs for one skill."""
    by_key = reader.once(_links_by_key)
    return list(dict.fromkeys(link for key in (demand.iri, name_key(demand.label)) for link in by_key.get(key, ())))


def _links_by_key(reader: Reader) -> dict[str, list[PartLink]]:
    found: dict[str, list[PartLink]] = defaultdict(list)
    for link in reader.once(stored_links):
        entries = filter(None, map(reader.glossary.find, link.names))
        for key in {link.whole, *map(name_key, link.names), *(entry.iri for entry in entries)}:
            found[key].append(link)
    return found


def find_demand(reader: Reader, name: str, target: Target | None) -> tuple[Demand, Iri | None]:
    """One of the target's demands, or with no target any skill. Also the target's occupation, if it is one."""
    if target is None:
        found = reader.glossary.find(name) or find_whole(reader, name)
        return Demand(Iri(found.iri), found.label, "skill", 1, None, ""), None
    entry = reader.glossary.find(name)
    demands = [demand for demand in target_demands(reader, target) if demand.is_skill]
    for demand in demands:
        if name_key(name) == name_key(demand.label) or demand.iri in (name, entry and entry.iri):
            return demand, target.occupation
    raise not_found(f"skill of {target.label} called", name, (demand.label for demand in demands), "postings")


def table(demand: Demand, opened: list[Opened]) -> Answer:
    rows = (
        (
            each.piece.label,
            each.mastery,
            ", ".join(study.course.code for study in each.taken),
            ", ".join(course.code for course, _ in each.offers),
            each.piece.source,
            each.piece.skill.iri,
        )
        for each in opened
    )
    none = f'No parts of "{demand.label}" are published or accepted. `competrace skills decompose` proposes some.'
    return Answer(
        "part mastery taken courses source uri",
        rows,
        ["Parts explain a demand, and add nothing to fit." if opened else none],
    )
