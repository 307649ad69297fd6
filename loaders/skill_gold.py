"""A gold file of sentences and their skills, a row per pair."""

from pathlib import Path

from ..errors import InputError
from .pairs import read_pairs
from .sheets import SourceFile

SENTENCE_HEADERS = ("sentence", "text", "query")
SKILL_HEADERS = ("uri", "skilluri", "concepturi", "label", "skill")
NO_SKILL = ("", "label not present", "underspecified")


def read_skill_gold(path: Path) -> dict[str, set[str]]:
    """By sentence, the labels or IRIs of its skills, which may be none."""
    source = SourceFile(path)
    if (pairs := read_pairs(source, SENTENCE_HEADERS, SKILL_HEADERS)) is None:
        raise InputError(f'{source.name} needs a column "sentence", and a column "label" or "uri".')
    found: dict[str, set[str]] = {}
    for _, sentence, skill in pairs:
        found.setdefault(sentence, set()).update([] if skill.casefold() in NO_SKILL else [skill])
    return found
