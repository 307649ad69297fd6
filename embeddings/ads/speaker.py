"""Whether a sentence is about the candidate, or about the employer and its offer."""

import re

from . import cues
from .cues import Section
from .words import FUNCTION_WORDS, is_verb

RUN_ON = 120
FRAGMENT_JOINS = 5
SHORT_PERK = 50
CANDIDATES = re.compile(r"\b(?:candidates?|hire|you)\b")
TURN = re.compile(r"\b(?:you(?:['’]ll| will| must| should| need)|(?:candidate|applicant)s? (?:will|must|should))\b")
LEAD_IN = re.compile(r"\byou\b.{0,40}:\s*$", re.I)
IS_WANTED = re.compile(rf"\w+ (?:\w+ )?(?:{cues.WANTED}|key|vital|crucial|critical|important)")
ANY_VERB = re.compile(r"(?<=\w )(?<!^The )(?<!^This )[a-z]+[^s\W]s\b")
TITLED = re.compile(r"\b[Tt]he [A-Z]\w*")


def about_the_candidate(sentence: str, section: Section) -> tuple[int, int]:
    """The stretch that is neither pay, perks, formalities nor the employer on itself."""
    first = sentence.lstrip().casefold().removeprefix("to ").partition(" ")[0].strip(",")
    is_duty = is_verb(first) and first not in ("training", "support") and not cues.BOAST.match(sentence)
    sentence = sentence[: _end_before_offers(sentence, section, is_duty)]
    start = _start_of_demands(sentence, section, first, is_duty)
    return (0, 0) if start is None else (start, len(sentence))


def _end_before_offers(sentence: str, section: Section, is_duty: bool) -> int:
    """A sentence with an offer or a formality is dropped whole, unless it has first asked for something or run on."""
    if cues.ALTERNATIVE.search(sentence):
        return 0
    asking = cues.ASKING.search(sentence)
    stop = cues.OFFER.search(sentence) or (None if is_duty else cues.FORMALITY.search(sentence))
    if stop and not (asking and stop[0].casefold() == "to apply"):
        has_asked = is_duty or stop.start() > RUN_ON or (asking and asking.end() <= stop.start())
        sentence = sentence[: stop.start() if has_asked else 0]
    if is_duty or asking or cues.SEEKING.search(sentence) or not (perk := cues.PERK.search(sentence)):
        return len(sentence)
    if perk.start() > RUN_ON:
        return perk.start()
    is_the_work = cues.EXPERTISE.search(sentence) or (section is Section.DUTIES and len(sentence) >= SHORT_PERK)
    return len(sentence) if is_the_work else 0


def _start_of_demands(sentence: str, section: Section, first: str, is_duty: bool) -> int | None:
    asking, seeking, verb = (cue.search(sentence) for cue in (cues.ASKING, cues.SEEKING, cues.FINITE_VERB))
    if seeking and sentence[: seeking.start()].endswith(("not ", "n't ", "n’t ")):
        return None
    if not verb and first in ("the", "this", "these", "it", "they") and section is Section.UNHEADED:
        verb = ANY_VERB.search(sentence)
    subject, modal = (sentence[: verb.start()], verb[0]) if verb else ("", "")
    if (cues.OUR_OWN.match(sentence) or cues.BOAST.match(sentence)) and not CANDIDATES.search(subject):
        return seeking.start() if seeking else _turn_to_you(sentence)
    is_told = modal in ("must", "should") or (modal in ("will", "would") and bool(TITLED.search(subject)))
    if section in (Section.ASIDE, Section.TERMS):
        is_about_work = (asking and not cues.MAY_BE_A_PERK.match(sentence, asking.start())) or LEAD_IN.search(sentence)
        if not (is_about_work or seeking or (is_told and _is_the_candidate(subject, unless_employer=False))):
            return None
    if not verb:
        is_prose = section is Section.UNHEADED and len(FUNCTION_WORDS.intersection(sentence.split())) > FRAGMENT_JOINS
        lists_duties = is_duty or first.endswith("ing") or first == "under" or ";" in sentence
        return 0 if not is_prose or lists_duties or asking or seeking or cues.CANDIDATE.search(sentence) else None
    if (is_duty and not _is_a_body(subject)) or (asking and asking.start() <= verb.end()):
        return 0
    if (is_told and first == "they") or _is_the_candidate(subject, unless_employer=is_told):
        return seeking.start() if seeking and seeking.start() < verb.end() + len(" currently ") else 0
    if seeking:
        return seeking.start()
    is_prose = section is Section.UNHEADED or (cues.EMPLOYER.search(subject) and first in ("the", "it", "this", "they"))
    is_prose = is_prose or (section is not Section.DUTIES and bool(cues.FIRM_ON_ITSELF.match(sentence)))
    is_wanted = cues.OPTIONAL_AFTER.search(sentence) or IS_WANTED.match(sentence, verb.start())
    return _turn_to_you(sentence) if is_prose and not is_wanted else 0


def _is_a_body(subject: str) -> bool:
    """ "Design Unit" starts as a duty would."""
    return len(subject.split()) < 6 and bool(cues.EMPLOYER.search(subject))


def _turn_to_you(sentence: str) -> int | None:
    return turn.start() if (turn := TURN.search(sentence)) else None


def _is_the_candidate(subject: str, *, unless_employer: bool) -> bool:
    """In "The Director of the Research Unit" and "The Office of the Director" the first noun decides."""
    if (owner := re.search(r"\b(?:responsibilit\w+|role|duties) of (.*)", subject)) and cues.EMPLOYER.search(owner[1]):
        return _is_the_candidate(owner[1], unless_employer=False)
    for part in reversed(re.sub(r"^As [^,]*,", "", subject).split(",")):
        head = re.split(r" (?:of|for|in|within|at) ", part)[0]
        nouns = [
            (found.end(), kind is cues.CANDIDATE)
            for kind in (cues.CANDIDATE, cues.EMPLOYER)
            for found in kind.finditer(head)
        ]
        if nouns:
            return max(nouns)[1]
    return unless_employer
