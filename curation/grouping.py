"""Induction's first task: the skill groups that the models propose, and the set that they most agree on."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..embeddings.vectors import Matrix
from ..store.terms import Iri
from .decisions import LONGEST_NAME, LONGEST_TEXT
from .ensemble import Exchange
from .prompting import json_in, object_of
from .proposals import Candidate, name_key
from .texts import one_line
from .voting import Ballot, Vote

GROUP = "group"
FEWEST_GROUPS, MOST_GROUPS = 2, 50
ALIKE_FROM = 0.75
Encode = Callable[[list[str]], Matrix]


def groups_schema(count: int) -> dict[str, Any]:
    group = object_of(name={"type": "string"}, definition={"type": "string"})
    return object_of(groups={"type": "array", "items": group, "minItems": FEWEST_GROUPS, "maxItems": count})


def read_groups(answer: str) -> list[Candidate]:
    """None at all unless the answer is JSON with at least two distinct groups, each named and defined."""
    found = json_in(answer)
    listed = found.get("groups") if isinstance(found, dict) else found
    groups: dict[str, Candidate] = {}
    for group in listed if isinstance(listed, list) else []:
        if not isinstance(group, dict):
            return []
        name, definition = _text(group.get("name")).replace("_", " "), _text(group.get("definition"))
        if not name_key(name) or len(name) > LONGEST_NAME or not 0 < len(definition) <= LONGEST_TEXT:
            return []
        groups.setdefault(name_key(name), Candidate(GROUP, name, definition))
    return list(groups.values()) if FEWEST_GROUPS <= len(groups) <= MOST_GROUPS else []


def _text(value: object) -> str:
    return one_line(value) if isinstance(value, str) else ""


def agreed_groups(
    exchanges: Sequence[Exchange], encode: Encode, admit: Callable[[Candidate], Candidate]
) -> dict[Iri, tuple[Vote, ...]]:
    """The one proposal that is most like the others, as groups from several would overlap.

    A model votes for a group if its own proposal has one that is alike.
    """
    proposals = [read_groups(exchange.answer) for exchange in exchanges]
    valid = sorted(proposal for proposal in proposals if proposal)
    if not valid:
        return {}

    def likeness(own: list[Candidate], other: list[Candidate]) -> Matrix:
        rows, columns = (encode([f"{group.name}. {group.definition}" for group in side]) for side in (own, other))
        same_name = np.equal.outer(*([name_key(group.name) for group in side] for side in (own, other)))
        return np.where(same_name, 1.0, rows @ columns.T)

    def centrality(own: list[Candidate]) -> float:
        tables = (likeness(own, other) for other in valid)
        return round(sum(float(table.max(axis=0).mean() + table.max(axis=1).mean()) for table in tables), 4)

    def vote(group: Candidate, exchange: Exchange, proposal: list[Candidate]) -> Vote:
        if not proposal:
            return exchange.spoilt_vote()
        row = likeness([group], proposal)[0]
        choice = group.iri if row.max() >= ALIKE_FROM else Iri()
        return Vote(exchange.model, Ballot.VALID, choice, proposal[int(row.argmax())].name, exchange.iri)

    chosen = map(admit, max(valid, key=lambda proposal: (centrality(proposal), len(proposal))))
    return {group.iri: tuple(vote(group, *pair) for pair in zip(exchanges, proposals)) for group in chosen}
