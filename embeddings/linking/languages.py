"""Tells the language in "fluent German" from the country in "German politics"."""

import re

from .wording import FUNCTION_WORDS

NAMES = (
    "albanian|arabic|armenian|basque|bengali|bosnian|bulgarian|catalan|chinese|croatian|czech|danish|dutch|english|estonian"
    "|finnish|french|galician|georgian|german|greek|hebrew|hindi|hungarian|icelandic|irish|italian|japanese|korean|kurdish"
    "|latin|latvian|lithuanian|macedonian|malay|maltese|norwegian|persian|polish|portuguese|punjabi|romanian|russian|serbian"
    "|slovak|slovenian|spanish|swedish|tamil|turkish|ukrainian|vietnamese|welsh|yiddish"
)
AS_A_SKILL = re.compile(rf"\b({NAMES})(?: language)?$", re.I)
MENTION = re.compile(rf"\b({NAMES})\b(?=(?: (?:and|or) (?:{NAMES}))?[ -](\w+)|)", re.I)
OF_LANGUAGE = re.compile(
    r"language|lingu|speak|spoke|fluen|\bwrit|\boral|verbal|gramma|vocabular|conversation|communicat|mother tongue|translat"
    r"|proficien|\b(?:native|elementary|intermediate|beginning|advanced|level|skills|required|preferred|essential|[ABC][12])\b",
    re.I,
)


def language_taught(label: str) -> str:
    """Of a skill such as "write German"; of any other, nothing."""
    found = AS_A_SKILL.search(label)
    return found[1].lower() if found else ""


def mere_adjectives(passage: str) -> list[str]:
    """The names of languages that only ever qualify another word, in a passage that does not speak of language."""
    if OF_LANGUAGE.search(passage):
        return []
    mentions = [(name.lower(), following.lower()) for name, following in MENTION.findall(passage)]
    alone = {name for name, after in mentions if not after or after in FUNCTION_WORDS or re.fullmatch(NAMES, after)}
    return sorted({name for name, _ in mentions} - alone)
