"""A gold file of sentences and their skills, a row per pair."""

from itertools import islice
from pathlib import Path

from ..errors import InputError
from .columns import header_key
from .sheets import Sheet, SourceFile
from .table import HEADER_SEARCH_ROWS

SENTENCE_HEADERS = ("sentence", "text", "query")
SKILL_HEADERS = ("uri", "skilluri", "concepturi", "label", "skill")
NO_SKILL = ("", "label not present", "underspecified")


def read_skill_gold(path: Path) -> dict[str, set[str]]:
    """By sentence, the labels or IRIs of its skills, which may be none."""
    source = SourceFile(path)
    for sheet in (sheet for readings in source.readings() for sheet in readings):
        for number, cells in islice(sheet.rows(strict=False), HEADER_SEARCH_ROWS):
            keys = [header_key(cell) for cell in cells]
            sentence, skill = (
                [keys.index(key) for key in usual if key in keys] for usual in (SENTENCE_HEADERS, SKILL_HEADERS)
            )
            if sentence and skill:
                return _pairs(sheet, number, cells, sentence[0], skill[0])
    raise InputError(f'{source.name} needs a column "sentence", and a column "label" or "uri".')


def _pairs(sheet: Sheet, start: int, header: list[str], sentence: int, skill: int) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for number, cells in sheet.rows():
        if number <= start or not any(cells) or cells == header:
            continue
        if len(cells) <= max(sentence, skill) or any(cells[len(header) :]):
            raise InputError(
                f"{sheet.name}, row {number} has {len(cells)} cells where the header has {len(header)}.\n"
                "Put quotes around a cell that holds the separator."
            )
        if not cells[sentence]:
            raise InputError(f'{sheet.name}, row {number}, column "{header[sentence]}" is empty.')
        own = found.setdefault(cells[sentence], set())
        if cells[skill].casefold() not in NO_SKILL:
            own.add(cells[skill])
    return found
