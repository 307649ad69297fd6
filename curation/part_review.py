"""The proposed parts of one skill under review: a run whose items each ask whether a part is wanted."""

from collections.abc import Iterable

from ..store.terms import PREFIXES, Iri
from .decisions import Decision, Finding, Ruling, Signature
from .proposals import Candidate, Item, Run, name_key
from .review import Review, place

PURPOSE, QUESTION, LETTER = "decomposition", "PartProposal", "P"
WHOLE, PART = "whole", "part"


class PartReview(Review):
    def __init__(self, run: Run, decisions: Iterable[Decision]) -> None:
        super().__init__(run, decisions)
        (self.whole,) = run.pool(WHOLE)
        self.wanted = Finding(Iri(PREFIXES["skos"] + "broader"), self.whole.iri)

    @property
    def items(self) -> list[Item]:
        return sorted(self.run.items.values(), key=place)

    @property
    def pending(self) -> list[Item]:
        return [item for item in self.items if self.verdict(item).pending]

    @property
    def rulings(self) -> list[Ruling]:
        return [self.ruling(item) for item in self.items]

    def part(self, item: Item) -> Candidate:
        return self.worded(item.subject)

    def item_for(self, label: str, concept: Iri) -> Item | None:
        """The one about this concept, or else about this name, as it was proposed or as reviewers reworded it."""
        same = (item for item in self.items if concept and self.part(item).stands_for == concept)
        named = (
            item
            for item in self.items
            if name_key(label) in (name_key(self.part(item).name), name_key(self.run.candidates[item.subject].name))
        )
        return next(same, None) or next(named, None)

    def state(self, item: Item) -> str:
        """Open, disputed, accepted or rejected."""
        if (verdict := self.verdict(item)).pending:
            return verdict.lower()
        return "rejected" if self.is_rejected(item.subject) else "accepted"

    def judging(self, item: Item, verdict: str, signature: Signature, name: str | None = None) -> Decision:
        """`verdict` is accept, reject or withdraw."""
        if verdict == "withdraw":
            return self.ruling(item).withdrawal(signature)
        decision = (
            self.rejecting(item, signature) if verdict == "reject" else self.accepting(item, signature, name, None)
        )
        said = f"{'no' if decision.finding.negated else 'a'} part of {self.whole.name}"
        renamed = f', as "{decision.finding.name}"' if decision.finding.name else ""
        old = decision.old if self.ruling(item).standing else "proposed"
        return decision._replace(object_label=self.whole.name, old=old, new=said + renamed)
