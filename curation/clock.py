"""Times in UTC, spelt as the store gives them back."""

from datetime import UTC, datetime

from pyoxigraph import Literal, NamedNode

from ..store.terms import PREFIXES


def stamp(moment: datetime | None = None) -> str:
    """Of now, by default."""
    spelt = (moment or datetime.now(UTC)).astimezone(UTC).replace(tzinfo=None).isoformat(timespec="microseconds")
    return spelt.rstrip("0").rstrip(".") + "Z"


def time_literal(time: str) -> Literal:
    return Literal(time, datatype=NamedNode(PREFIXES["xsd"] + "dateTime"))
