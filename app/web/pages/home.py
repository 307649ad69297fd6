"""The first page, the search, and the file templates."""

import difflib
from collections.abc import Iterable
from typing import NamedTuple

from flask import Blueprint, redirect, render_template, request, send_from_directory
from flask.typing import ResponseReturnValue

from ....workspace.api import EXAMPLE, EXAMPLE_INSTITUTION
from ....workspace.desk import Desk
from ..addresses import page_of
from ..paging import page_of_rows
from ..site import desk, desk_if_loaded

SHOWN_PER_KIND = 12
pages = Blueprint("home", __name__)


class Hit(NamedTuple):
    iri: str
    name: str
    detail: str
    also: str = ""


@pages.get("/")
def index() -> str:
    loaded = desk_if_loaded()
    counts = {kind: int(count) for kind, count in loaded.facts("counts")} if loaded else {}
    if not loaded or not counts.keys() - {"institutions"}:
        return render_template("empty.html")
    return render_template(
        "home.html",
        counts=counts,
        targets=page_of_rows(loaded.reader.targets, 12),
        programmes=loaded.facts("programmes"),
        is_example=EXAMPLE_INSTITUTION in loaded.reader.institutions.values(),
    )


@pages.get("/templates/<any(transcripts, courses, postings):kind>.csv")
def template(kind: str) -> ResponseReturnValue:
    return send_from_directory(EXAMPLE, f"template-{kind}.csv", as_attachment=True, download_name=f"{kind}.csv")


@pages.get("/search")
def search() -> ResponseReturnValue:
    text = " ".join(request.args.get("q", "")[:200].split())
    wanted, everything = _plain(text), _searchable(desk())
    found = {kind: _matching(hits, text) for kind, hits in everything.items()} if wanted else {}
    exact = [hit for hits in found.values() for hit in hits if _plain(hit.name) == wanted]
    if len(exact) == 1 and sum(map(len, found.values())) == 1:
        return redirect(page_of(exact[0].iri) or "/")
    near = []
    if wanted and not any(found.values()):
        names = {hit.name.casefold(): hit.name for kind in ("Jobs", "Skills", "Fields") for hit in everything[kind]}
        near = [names[name] for name in difflib.get_close_matches(text.casefold(), names, 3)]
    return render_template("search.html", text=text, found=found, near=near, shown=SHOWN_PER_KIND)


def _plain(text: str) -> str:
    return text.casefold().replace(" ", "").replace("_", "").replace("-", "")


def _searchable(loaded: Desk) -> dict[str, Iterable[Hit]]:
    entries = loaded.reader.glossary.entries
    return {
        "Jobs": [Hit(target.iri, target.label, f"{target.postings:,} postings") for target in loaded.reader.targets],
        "Students": (Hit(row.student, row.id, row.programme, row.programme) for row in loaded.facts("students")),
        "Skills": [
            Hit(row.skill, row.label, row.targets, " ".join(entries[row.skill].names) if row.skill in entries else "")
            for row in loaded.facts("skills")
        ],
        "Courses": (Hit(row.course, row.code, row.title, row.title) for row in loaded.facts("courses")),
        "Fields": [Hit(row.domain, row.domainLabel, row.groupLabel) for row in loaded.facts("backbone")],
    }


def _matching(hits: Iterable[Hit], text: str) -> list[Hit]:
    """Those with every word of the text, the closest first."""
    words, wanted = text.casefold().split(), _plain(text)
    found = [
        hit
        for hit in hits
        if wanted in _plain(hit.name) or all(word in f"{hit.name} {hit.also}".casefold() for word in words)
    ]
    return sorted(
        found,
        key=lambda hit: (wanted not in (_plain(hit.name), _plain(hit.also)), not _plain(hit.name).startswith(wanted)),
    )
