"""Which section of an ad a heading opens."""

import re

from . import cues
from .cues import Section
from .words import FUNCTION_WORDS, listed

LONGEST_HEADING_WORDS = 7
BULLETS = ("•", "- ", "* ")
HEADING_FILLERS = FUNCTION_WORDS | listed(
    "what key main job how re s ll additional work knowledge abilities include includes need do be doing us and points can"
)


def heading(label: str) -> Section | None:
    """A heading has nothing but the words of headings, or is short and ends in one, or is "About" someone."""
    label = label.strip(" *#_•-?!")
    length = len(label.split())
    section = next((section for section, pattern in cues.HEADINGS.items() if pattern.search(label)), None)
    if section is None or length > LONGEST_HEADING_WORDS:
        return None
    ends_in_one = any(found.end() == len(label) for found in cues.HEADINGS[section].finditer(label))
    return section if _has_only_heading_words(label) or (ends_in_one and length <= 4) else None


def _has_only_heading_words(label: str) -> bool:
    if re.match(r"about |why |life at ", label, re.I):
        return True
    for pattern in (*cues.HEADINGS.values(), cues.INSISTENT_HEADING):
        label = pattern.sub(" ", label)
    return set(re.findall(r"\w+", label.casefold())) <= HEADING_FILLERS


def line_heading(line: str) -> Section | None:
    bare = line.strip(" *#_?!")
    if len(bare) > 70 or ":" in bare[:-1] or line.startswith(BULLETS):
        return None
    return heading(bare.rstrip(": *")) if bare.endswith(":") or _has_only_heading_words(bare) else None
