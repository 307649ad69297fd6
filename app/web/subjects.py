"""The student and the target that a request is about."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from flask import abort, request

from ...errors import NotFoundError
from ...loaders.courses import institution_iri
from ...loaders.grades import SCALES
from ...loaders.postings import Posting
from ...loaders.table import DEFAULT_INSTITUTION
from ...loaders.taxonomies.schemes import scheme_of
from ...store.terms import keys_of, mint
from ...workspace.ads.stored import posting_target
from ...workspace.reader import Target
from ...workspace.sources import stored_postings
from ...workspace.standing import Standing
from ...workspace.taxonomies.targets import occupation_behind, occupation_target
from ...workspace.walk_in import read_walk_in
from ...workspace.yardstick import Yardstick
from . import taxonomies
from .addresses import page_of, resource_at, target_key, with_query
from .clipboard import pasted_ad
from .site import desk
from .wording import NARROWINGS

WALK_IN = "walk-in/student"
PASTED, POSTING = "pasted~20", "ad~20"


@dataclass
class Person:
    """A stored student, or a walk-in whose courses travel in the address."""

    standing: Standing
    path: str
    carried: dict[str, str]

    @property
    def stored(self) -> bool:
        return not self.carried

    @property
    def name(self) -> str:
        return self.standing.transcript.identifier

    def url(self, view: str = "", target: str = "", **arguments: Any) -> str:
        path = f"{self.path}/{view}/{target_key(target)}" if view else self.path
        return with_query(path, **self.carried, seniority=narrowing() if view else None, **arguments)


def person(who: str) -> Person:
    if who == WALK_IN:
        return _walk_in()
    standing = desk().standing(resource_at(f"/{who}"))
    if standing is None:
        raise NotFoundError("There is no such student. A later load or an undo may have removed them.")
    return stored_person(standing)


def stored_person(standing: Standing) -> Person:
    return Person(standing, page_of(standing.transcript.student) or "", {})


def _walk_in() -> Person:
    reader = desk().reader
    name = request.args.get("institution") or next(iter(reader.institutions.values()), DEFAULT_INSTITUTION)
    text, scale = request.args.get("courses", "").strip(), request.args.get("scale") or "letter"
    if not text or scale not in SCALES:
        abort(400, "Give at least one course, and one of the listed grade scales.")
    standing = read_walk_in(reader, institution_iri(name), text, scale)
    return Person(standing, f"/{WALK_IN}", {"courses": text, "institution": name, "scale": scale})


def target(key: str) -> Target:
    reader = desk().reader
    if key.startswith(POSTING):
        found = posting_target(reader, posting(key.removeprefix(POSTING)))
        found = found if found.followed else found._replace(iri=resource_at(f"/targets/{key}"))
    elif key.startswith(PASTED):
        found = pasted_ad(reader, key.removeprefix(PASTED)).target
    elif occupation := occupation_behind(reader, resource_at(f"/targets/{key}")):
        found = occupation_target(reader, occupation, taxonomies.language())
        taxonomies.credit(scheme := scheme_of((found and found.occupation) or occupation))
        taxonomies.require_prepared(scheme)
    else:
        found = next((found for found in reader.targets if target_key(found.iri) == key), None)
    if found is None:
        raise NotFoundError("There is no such target. A later load or an undo may have removed it.")
    return found


def posting(key: str) -> Posting:
    iri = mint("posting", unquote(keys_of(resource_at(f"/targets/{key}"))))
    if (found := stored_postings(desk().reader.view, [iri]).get(iri)) is None:
        raise NotFoundError("There is no such posting. A later load or an undo may have removed it.")
    return found


def narrowing() -> str:
    chosen = request.args.get("seniority", "")
    return chosen if chosen in NARROWINGS else ""


def yardstick(key: str) -> Yardstick:
    if key.startswith(PASTED):
        return pasted_ad(desk().reader, key.removeprefix(PASTED)).yardstick
    return desk().yardstick(target(key), NARROWINGS[narrowing()][1])
