"""Where the sentences of a line start, even one that has lost its breaks."""

import re
from collections.abc import Iterator
from itertools import pairwise

from . import cues
from .headings import heading
from .words import FUNCTION_WORDS, is_verb, listed

LONGEST_SENTENCE = 1500
SENTENCE_END = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)(?<![ (.][A-BD-QS-Z])(?<!\bPh)(?<!\bincl)(?<!\bvs)(?<!\bNo)(?<!\b[SJMD]r)[.!?][\"”)]?\s+(?![a-z,])"
    r"|(?<=[a-z]{2})[.!?](?=[A-Z][a-z]+ )|(?<= )\. |(?<=\S) (?:[-–*¿]|o|\d\d?[.)]) (?=[A-Z])| (?:--|[-*o])(?=[A-Z][a-z]{2})"
)
CAPITAL = re.compile(r"(?<!\S)(\S+) (?=([A-Z][a-z]*)\b[ ,]{0,2}(\S?))")
OPENERS = listed(
    """We Our You Your This They The Must Ability Able Experience Experienced Knowledge Strong Excellent Good Proven Familiarity
    Proficiency Proficient Demonstrated Understanding Responsible Previous Minimum Ideally Please If To Candidates Applicants
    Salary Have Be My As In An No A Are Do"""
)
LABEL = re.compile(
    r"(?:^|(?<= ))[A-Z][\w'’-]*(?: (?:[A-Z][\w'’-]*|and|&|of|to|we|you|have|offer|include|skills|required)){0,3} ?:"
)
LIST_MARK = re.compile(r"^(?:[\s•*#>¿–-]|\(?\d\d?[.)]\s|o\s)+")


def sentences(line: str, offset: int) -> Iterator[tuple[int, str]]:
    """Scraped ads lose their line breaks, so a capital that opens a duty or a heading also starts a sentence."""
    cuts = {0, len(line), *(found.end() for found in SENTENCE_END.finditer(line))}
    labels = [found for found in LABEL.finditer(line) if heading(found[0][:-1]) is not None]
    bare = list(cues.BARE_HEADING.finditer(line))
    cuts.update(found.end() for found in CAPITAL.finditer(line) if _opens(*found.groups()))
    for found in (*labels, *bare):
        cuts.difference_update(range(found.start() + 1, found.end() + 2))
        cuts.add(found.start())
    for found in bare:
        line = f"{line[: found.end()]}:{line[found.end() + 1 :]}"
    edges = sorted(cuts | {len(line)})
    for start, end in pairwise(edges):
        mark = LIST_MARK.match(line[start:end])
        for piece in range(start + (mark.end() if mark else 0), end, LONGEST_SENTENCE):
            yield offset + piece, line[piece : min(end, piece + LONGEST_SENTENCE)]


def _opens(before: str, word: str, following: str) -> bool:
    if before.casefold() in FUNCTION_WORDS - {"etc", "preferred", "required", "essential", "desirable", "plus"}:
        return False
    if before[-1] in ",:/&(-." or not following.islower():
        return False
    return word in OPENERS or (not before[0].isupper() and is_verb(word.casefold()))
