"""The paper's cleaning: no numbers, dates, names, punctuation or stop words; lower case; lemmas."""

import re
from typing import NamedTuple

from simplemma import is_known, lemmatize  # pyright: ignore[reportMissingImports]
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

MAX_WORDS = 256
CALENDAR = re.compile(
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)days?|january|february|april|june|july|august|(?:septem|octo|novem|decem)ber"
)
TOKEN = re.compile(r"(?P<end>[.?!:])|(?:MM|DD)/(?:DD|MM)/YY(?:YY)?|n['’]t\b|['’]\w+|(?P<word>\w+?(?=n['’]t\b)|\w+)")


class Word(NamedTuple):
    lemma: str
    written: str


def cleaned(text: str) -> list[Word]:
    """A name is capitalised inside a sentence, or capitalised and in no dictionary. An acronym is no name."""
    words, names, starts_sentence = [], set(), True
    for token in TOKEN.finditer(text):
        if (word := token["word"]) and word.isalpha() and len(word) > 1:
            words.append(word)
            if word.istitle() and not (starts_sentence and is_known(word.lower(), "en")):
                names.add(word)
        starts_sentence = bool(token["end"])
    plain = (word.lower() for word in words if word not in names)
    kept = (Word(lemmatize(word, "en").lower(), word) for word in plain if not CALENDAR.fullmatch(word))
    return [word for word in kept if ENGLISH_STOP_WORDS.isdisjoint(word)][:MAX_WORDS]
