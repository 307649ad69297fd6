"""A single-label classification, asked for and answered as a triple: (Subject, :relation, Choice)."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from .ensemble import Exchange
from .prompting import json_in, object_of
from .proposals import Candidate, name_key
from .voting import Ballot, Vote


def token(candidate: Candidate) -> str:
    return re.sub(r"[^\w+#]+", "_", candidate.name).strip("_")


def definitions(candidates: Sequence[Candidate]) -> str:
    return "\n".join(f"- {token(candidate)}: {candidate.definition}" for candidate in candidates)


class ForcedChoice(NamedTuple):
    subject: Candidate
    relation: str
    choices: Sequence[Candidate]

    @property
    def schema(self) -> dict[str, Any]:
        triples = [f"({token(self.subject)}, :{self.relation}, {token(choice)})" for choice in self.choices]
        return object_of(triple={"type": "string", "enum": triples})

    def vote(self, exchange: Exchange) -> Vote:
        """Valid if the answer's triples all put the subject under the same known choice, or if it is only that choice."""
        wrapped = json_in(exchange.answer)
        answer = str(wrapped.get("triple")) if isinstance(wrapped, dict) else exchange.answer
        triples = re.findall(rf"\(([^()\n]+),\W*{self.relation}\W*,([^()\n]+)\)", answer, re.IGNORECASE)
        said = {(name_key(subject), name_key(choice)) for subject, choice in triples or [(self.subject.name, answer)]}
        for choice in self.choices:
            if said == {(name_key(self.subject.name), name_key(choice.name))}:
                return Vote(exchange.model, Ballot.VALID, choice.iri, choice.name, exchange.iri)
        return exchange.spoilt_vote()
