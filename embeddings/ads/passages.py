"""Cuts an ad into the clauses that speak of the candidate."""

import re
from collections.abc import Iterator

from . import cues
from .clauses import Passage, clauses
from .cues import Section
from .headings import BULLETS, heading, line_heading
from .sentences import sentences
from .speaker import about_the_candidate


def passages(text: str) -> Iterator[Passage]:
    """A heading holds until the next. One with words after it on its line holds for that line."""
    section, under_heading = Section.UNHEADED, False
    for line in re.finditer(r"[^\n]+", text):
        if (headed := line_heading(line[0])) is not None:
            stays = under_heading and section is Section.PREFERRED and not cues.INSISTENT_HEADING.search(line[0])
            section, under_heading = section if stays and headed is Section.REQUIRED else headed, True
            continue
        is_an_item = section is Section.UNHEADED and line[0].startswith(BULLETS)
        within, under_heading = Section.DUTIES if is_an_item else section, False
        for start, sentence in sentences(line[0], line.start()):
            own, (label, colon, rest) = within, sentence.partition(":")
            if colon and (labelled := heading(label)) is not None:
                own, start, sentence = labelled, start + len(label) + 1, rest
                within = within if labelled is Section.TERMS else labelled
                section = labelled if start >= line.end() else section
            from_, to = about_the_candidate(sentence, own)
            if from_ < to:
                within = _section_after(sentence, within)
                section = within if section in (Section.ASIDE, Section.TERMS) else section
                yield from clauses(start + from_, sentence[from_:to], within)
            if sentence.rstrip().endswith(":"):
                section = within = _section_led_by(sentence, within) if from_ < to else Section.ASIDE


def _section_after(sentence: str, section: Section) -> Section:
    """A sentence that turns to the candidate ends an aside, and one that announces duties starts them."""
    if re.search(r"\b(?:responsibilities|duties|tasks)\b[^.]{0,30}\b(?:include|are)", sentence, re.I):
        return Section.DUTIES
    return Section.UNHEADED if section in (Section.ASIDE, Section.TERMS) else section


def _section_led_by(sentence: str, section: Section) -> Section:
    if cues.NEGATED_AFTER.search(sentence):
        return Section.ASIDE
    if cues.OPTIONAL_AFTER.search(sentence) or cues.OPTIONAL_FROM.search(sentence):
        return Section.PREFERRED
    if section is Section.UNHEADED:
        return Section.REQUIRED if re.search(r"\b(?:have|possess|need|bring|with)\b", sentence) else Section.DUTIES
    return section
