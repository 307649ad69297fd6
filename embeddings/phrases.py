"""Finds phrases in texts, whatever their case, hyphens, plurals and side of the Atlantic."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

WORD = re.compile(r"(?<!\w)\.net\b|[^\W_]+(?:\+\+|#|\+(?!\w))?|[,;:()]|\.(?=\s|$)", re.I)
COMPUTING = re.compile(
    r"programming|software|comput|\bcod(?:e|ing)\b|algorithm|statistic|\bdata\b|\b(?:using|in|with) R\b", re.I
)
ROOT_LETTERS = 6
ACRONYM_LETTERS = 4
BRITISH = (
    (r"(?<=...)[iy]s(?=e$|ed$|ing$|ation$|er$)", lambda found: found[0][0] + "z"),
    (r"(?<=...)our(?=$|al$)", "or"),
    (r"(?<=...e)ll(?=ing$|ed$|[eo]r$)", "l"),
    (r"(?<=gra)mme$", "m"),
    (r"^licence$", "license"),
)


@lru_cache(maxsize=2**17)
def stem(word: str) -> str:
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "is", "us", "ics")):
        word = word[:-3] + "y" if word.endswith("ies") else word[:-2] if word.endswith(("sses", "xes")) else word[:-1]
    for british, american in BRITISH:
        word = re.sub(british, american, word)
    return word


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    return "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))


def words(text: str) -> list[str]:
    """Punctuation stays, as words of its own, so that no phrase is found across it."""
    return [stem(word) for word in WORD.findall(text.casefold().replace("&", " and "))]


def roots(text: str) -> set[str]:
    """Words cut short, so that "statistics" meets "statistical"."""
    return _roots_of(words(text))


def _roots_of(found: list[str]) -> set[str]:
    return {word[:ROOT_LETTERS] for word in found if word.isalpha()}


def name_key(name: str) -> str:
    """What all spellings of one name share: "Node.js", "node js" and "NodeJS" have the same key.

    An acronym is no plural: "ADAS" is not "Ada".
    """
    if name.isalpha() and name.isupper() and len(name) <= ACRONYM_LETTERS:
        return name.casefold()
    return "".join(word for word in words(name) if word not in set(",;:().")) or name


class PhraseIndex:
    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        self._spaced = []
        self._having: dict[str, list[int]] = defaultdict(list)
        self.root_counts: list[int] = []
        self.by_root: dict[str, list[int]] = defaultdict(list)
        for number, text in enumerate(texts):
            found = words(text)
            self._spaced.append(f" {' '.join(found)} ")
            for word in set(found):
                self._having[word].append(number)
            own = _roots_of(found)
            self.root_counts.append(len(own))
            for root in own:
                self.by_root[root].append(number)

    def containing(self, phrase: str) -> list[int]:
        wanted = words(phrase)
        spaced = f" {' '.join(wanted)} "
        rarest = min((self._having.get(word, []) for word in wanted), key=len, default=[])
        return [number for number in rarest if spaced in self._spaced[number]]

    def naming(self, name: str) -> list[int]:
        """Texts with a proper name: "Excel", "R" and "C" are not in "excel at", "R&D" and "18th C Literature"."""
        found = self.containing(name)
        if not found or not name.isalpha() or not (name.istitle() or len(name) <= ACRONYM_LETTERS):
            return found
        exact = re.compile(rf"(?<![\w&.'’-])(?:{name}|{name.upper()})(?![\w&+#'’]|-(?!based)|(?<=\b\w)\.\w)")
        found = [number for number in found if exact.search(self._texts[number])]
        return found if len(name) > 2 or not name.istitle() else [n for n in found if COMPUTING.search(self._texts[n])]
