"""The taxonomies: a browser for each hierarchy, and a student's careers."""

from collections import defaultdict
from typing import Any

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from ....errors import NotFoundError
from ....loaders.taxonomies.schemes import scheme_of
from ....store.terms import Iri, ct
from ....workspace.reader import Target
from ....workspace.taxonomies import browsing, reading, stored_parts
from ....workspace.taxonomies.browsing import Entry
from ....workspace.taxonomies.careers import ORDERS, career_finder, career_scheme, careers_answer
from ....workspace.taxonomies.targets import occupation_target, scheme_notes, target_iri
from .. import subjects, taxonomies
from ..addresses import page_of, resource_at
from ..formats import answer_rdf_if_wanted, as_file, wanted_file
from ..paging import page_of_rows
from ..site import desk
from ..taxonomies import language

SHOWN_CAREERS = 20
pages = Blueprint("occupations", __name__)


@pages.get("/taxonomies")
def index() -> str:
    reader = desk().reader
    loaded = reading.schemes(reader)
    taxonomies.credit(*loaded)
    tops: dict[str, dict[bool, list[browsing.Named]]] = {scheme: defaultdict(list) for scheme in loaded}
    for scheme in loaded:
        jobs = reading.concepts(reader, scheme, ("Occupation", "OccupationGroup"))
        for root in browsing.named(reader, browsing.roots(reader, scheme), language()):
            tops[scheme][root.iri in jobs].append(root)
    return render_template(
        "taxonomies.html",
        tops=tops,
        releases=dict(stored_parts.release_rows(reader.view)),
        occupations={scheme: len(reading.occupations(reader, scheme)) for scheme in loaded},
    )


@pages.get("/taxonomies/<any(onet, esco, rome, occo):scheme>/<keys:key>")
def concept(scheme: str, key: str) -> ResponseReturnValue:
    reader, iri = desk().reader, resource_at(request.path)
    entry = Entry(reader, iri, language())
    if not entry.one("prefLabel"):
        raise NotFoundError("No loaded taxonomy defines this concept.")
    answer_rdf_if_wanted(iri)
    if target := occupation_target(reader, iri):
        return redirect(page_of(target.iri) or "/")
    needs = dict(desk().facts("internal/needed_by", concept=iri))
    users = sorted(browsing.named(reader, needs, language()), key=lambda user: (needs[user.iri], user.label.casefold()))
    return render_template(
        "concept.html",
        **_place(entry),
        needs=needs,
        users=page_of_rows(users, 25, "occupations"),
    )


def _place(entry: Entry) -> dict[str, Any]:
    reader, iri, tongue = desk().reader, entry.iri, language()
    taxonomies.credit(entry.scheme)
    children = browsing.named(reader, browsing.narrower(reader, entry.scheme).get(iri, ()), tongue)
    page = page_of_rows(sorted(children, key=lambda child: child.label.casefold()), 50, "narrower")
    return {
        "entry": entry,
        "lineage": browsing.named(reader, browsing.lineage(reader, iri), tongue),
        "parents": browsing.named(reader, reading.broader(reader, entry.scheme).get(iri, ()), tongue),
        "children": page,
        "below": {child.iri: browsing.descendant_count(reader, child.iri) for child in page.rows},
    }


def about_occupation(target: Target, occupation: Iri) -> dict[str, Any]:
    """What an occupation's page shows beside its ranking and its demands."""
    reader, entry = desk().reader, Entry(desk().reader, occupation, target.language)
    near, stated = browsing.neighbours(reader, occupation)
    equivalents = browsing.equivalents(reader, occupation, target.language)
    taxonomies.credit(*(scheme_of(other.concept.iri) for other in equivalents))
    zones = reading.concepts(reader, "onet", ("JobZone",)).values()
    return _place(entry) | {
        "neighbours": browsing.named(reader, near, target.language),
        "stated_neighbours": stated,
        "equivalents": page_of_rows(equivalents, 12, "equivalents"),
        "ratings": page_of_rows(desk().facts("occupation_ratings", occupation=occupation), 10, "ratings"),
        "zone": next((zone for zone in zones if zone.code == entry.one("jobZone")), None),
    }


@pages.get("/<who:who>/careers")
def careers(who: str) -> ResponseReturnValue:
    person, reader = subjects.person(who), desk().reader
    scheme = career_scheme(reader, request.args.get("scheme") or None)
    taxonomies.require_prepared(scheme)
    taxonomies.credit(scheme)
    finder = career_finder(reader, scheme)
    order = request.args.get("order") or ORDERS[0]
    zone = request.args.get("zone", type=int) if finder.zones.any() else None
    zones = [zone] if zone else []
    if layout := wanted_file():
        return as_file(careers_answer(finder, [person.standing], language(), order, zones, 0), layout, "careers")
    known, text = reading.occupations(reader, scheme, language()), request.args.get("filter", "").strip()
    ranked = [
        (place, career, known[career.occupation])
        for place, career in enumerate(finder.careers(person.standing, order, zones), 1)
        if text.casefold() in known[career.occupation].label.casefold()
    ]
    page = page_of_rows(ranked, SHOWN_CAREERS)
    return render_template(
        "careers.html",
        person=person,
        scheme=scheme,
        choices=[
            name
            for name in reading.schemes(reader)
            if reading.occupations(reader, name) and career_scheme(reader, name) == name
        ],
        has_zones=finder.zones.any(),
        order=order,
        zone=zone,
        text=text,
        careers=page,
        courses=finder.leading_courses(person.standing, [career.occupation for _, career, _ in page.rows]),
        regulated=reading.values(reader, scheme, ct("regulated")),
        notes=scheme_notes(reader, scheme),
        target_iri=target_iri,
    )
