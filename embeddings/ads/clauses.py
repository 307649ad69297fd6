"""How much each clause of a sentence wants what it names. A negated one wants nothing."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from . import cues
from .cues import Section

CLAUSE_END = re.compile(
    r";|\bbut (?!(?:\w+ )?not (?:\w+ )?limited)|\b(?:however|although|though|whereas)\b"
    r"|(?:(?<=required)|(?<=essential)|(?<=a must)|(?<=needed)|(?<=necessary)|(?<=a plus)|(?<=preferred)|(?<=desirable)"
    r"|(?<=an advantage)|(?<=advantageous)|(?<=a bonus)|(?<=an asset)|(?<=beneficial))"
    r"(?:,| and| while| with| [-–] | as\b)|, (?:and |with |while )?(?=(?:\w+ )?(?:experience|knowledge|familiarity|exposure)\b)"
    r"|(?<=\(required)\)|(?<=\(essential)\)|(?<=\(preferred)\)|(?<=\(desirable)\)|(?<=skills),(?! and)|(?<=experience),(?! and)",
    re.I,
)
TWICE_NEGATED = re.compile(
    r"\b(?:without|with no|lacking|who do not (?:have|hold)) (.{3,200}) (?:will|need|should) not (?:apply|be considered)",
    re.I,
)
ASIDE_IN_BRACKETS = re.compile(r"\(([^()]{3,200})\)")
NOT_NEEDED_YET_WELCOME = re.compile(
    rf"not (?:\w+ )?{cues.WANTED},? (?:but|though|although) (?:\w+ ){{0,4}}{cues.WELCOME}", re.I
)


class Need(Enum):
    IMPLIED = auto()
    NICE_TO_HAVE = auto()
    REQUIRED = auto()


class Passage(NamedTuple):
    """`listing` says that it stands in a list of requirements, where a bare word is a demand."""

    start: int
    text: str
    need: Need
    listing: bool


def clauses(start: int, sentence: str, section: Section) -> Iterator[Passage]:
    usual = {Section.PREFERRED: Need.NICE_TO_HAVE, Section.REQUIRED: Need.REQUIRED}.get(section, Need.IMPLIED)
    listing = section in (Section.REQUIRED, Section.PREFERRED)
    sentence = NOT_NEEDED_YET_WELCOME.sub(lambda found: "a plus".ljust(len(found[0])), sentence)
    if lacking := TWICE_NEGATED.search(sentence):
        yield Passage(start + lacking.start(1), lacking[1], Need.REQUIRED, True)
        return
    if (negated := cues.NEGATED_AFTER.search(sentence)) and sentence[negated.end() :].startswith(":"):
        return
    for aside in ASIDE_IN_BRACKETS.finditer(sentence):
        inner = aside[1]
        marked = cues.OPTIONAL_AFTER.search(inner) or cues.NEGATED_AFTER.search(inner) or cues.NEGATED_FROM.match(inner)
        onward = cues.OPTIONAL_FROM.match(inner)
        if (marked and (marked.start() > 7 or marked.end() < len(inner) - 20)) or (onward and not _closes(onward)):
            yield from _clause(start + aside.start(1), inner, usual, listing)
            sentence = f"{sentence[: aside.start()]}{' ' * len(aside[0])}{sentence[aside.end() :]}"
    position, pieces = 0, []
    is_marked = any(
        pattern.search(sentence)
        for pattern in (cues.OPTIONAL_AFTER, cues.OPTIONAL_FROM, cues.NEGATED_AFTER, cues.NEGATED_FROM)
    )
    for cut in CLAUSE_END.finditer(sentence) if is_marked else ():
        pieces.append((position, sentence[position : cut.start()]))
        position = cut.end()
    for offset, clause in (*pieces, (position, sentence[position:])):
        yield from _clause(start + offset, clause, usual, listing)


def _closes(cue: re.Match[str]) -> bool:
    """With no word after it, "nice to have" speaks of what came before."""
    return not re.search(r"\w", cue.string[cue.end() :])


def _clause(start: int, clause: str, usual: Need, listing: bool) -> Iterator[Passage]:
    welcome = cues.OPTIONAL_AFTER.search(clause)
    if cues.NEGATED_AFTER.search(clause) and not welcome:
        return
    if negated := cues.NEGATED_FROM.search(clause):
        is_passing = negated[0].casefold() in ("without", "no") and negated.start() > 1
        if is_passing and not re.search(cues.WANTED, clause) and (resumed := re.search(r", ", clause[negated.end() :])):
            onwards = negated.end() + resumed.end()
            yield from _clause(start + onwards, clause[onwards:], usual, listing)
        clause = clause[: negated.start()]
    onward = cues.OPTIONAL_FROM.search(clause)
    if onward and not (
        welcome and (welcome.end() <= onward.start() or (welcome.start() < onward.end() and _closes(welcome)))
    ):
        yield Passage(start, clause[: onward.start()], usual, listing)
        yield Passage(start + onward.start(), clause[onward.start() :], Need.NICE_TO_HAVE, listing)
    elif welcome:
        yield Passage(start, clause, Need.NICE_TO_HAVE, True)
    elif cues.INSISTED.search(clause):
        yield Passage(start, clause, Need.REQUIRED, listing)
    else:
        yield Passage(start, clause, usual, listing)
