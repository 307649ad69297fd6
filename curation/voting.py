"""Majority voting, by Table 8 of the O4CM paper, for any number of models."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from ..store.terms import Iri

FEWEST_VALID = 3


class Ballot(StrEnum):
    VALID = "Valid"
    MALFORMED = "Malformed"
    FAILED = "Unanswered"


class Tier(StrEnum):
    """The weakest first."""

    NO_MAJORITY = "NoMajority"
    NO_VOTE = "NoVote"
    SIMPLE_MAJORITY = "SimpleMajority"
    HIGH_MAJORITY = "HighMajority"
    UNANIMOUS = "Unanimous"

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", " ")


class Vote(NamedTuple):
    """A valid vote with no `choice` is against. `text` is the choice in the model's words, or what went wrong."""

    model: str
    ballot: Ballot
    choice: Iri
    text: str
    answer: Iri


class Tally(NamedTuple):
    majority: Iri
    agreeing: int
    models: int
    tier: Tier
    escalation: str

    @property
    def consensus(self) -> str:
        return f"{self.agreeing}/{self.models}" if self.models else ""


def tally(votes: Sequence[Vote]) -> Tally:
    """Shares are of all models asked, so an excluded answer never strengthens a majority."""
    if not votes:
        return Tally(Iri(), 0, 0, Tier.NO_VOTE, "no model was asked")
    ranked = Counter(vote.choice for vote in votes if vote.choice).most_common()
    leader, agreeing = ranked[0] if ranked else (Iri(), 0)
    models, ballots = len(votes), Counter(vote.ballot for vote in votes)
    if 2 * agreeing <= models:
        tied = len(ranked) > 1 and ranked[1][1] == agreeing
        causes = ["tie" if tied else "split" if len(ranked) > 1 else "too few votes"]
        causes += [f"{ballots[bad]} {bad.name.lower()}" for bad in (Ballot.MALFORMED, Ballot.FAILED) if ballots[bad]]
        return Tally(Iri(), agreeing, models, Tier.NO_MAJORITY, ", ".join(causes))
    if 5 * agreeing < 4 * models:
        return Tally(leader, agreeing, models, Tier.SIMPLE_MAJORITY, "simple majority")
    few = f"fewer than {FEWEST_VALID} valid answers" if ballots[Ballot.VALID] < FEWEST_VALID else ""
    return Tally(leader, agreeing, models, Tier.UNANIMOUS if agreeing == models else Tier.HIGH_MAJORITY, few)
