"""A table of texts and their labels, a row per pair."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ..errors import InputError
from .columns import header_key
from .sheets import Sheet, SourceFile
from .table import HEADER_SEARCH_ROWS


class Pair(NamedTuple):
    """`place` names the file and the row, for messages."""

    place: str
    text: str
    label: str


def read_pairs(source: SourceFile, texts: Sequence[str], labels: Sequence[str]) -> Iterator[Pair] | None:
    """From the first sheet that has one of the headers of each kind, the likeliest first; None if none has."""
    for sheet in (sheet for readings in source.readings() for sheet in readings):
        for number, cells in islice(sheet.rows(strict=False), HEADER_SEARCH_ROWS):
            keys = [header_key(cell) for cell in cells]
            text, label = ([keys.index(key) for key in map(header_key, own) if key in keys] for own in (texts, labels))
            if text and label:
                for column in (column for column in (text[0], label[0]) if keys.count(keys[column]) > 1):
                    raise InputError(f'{sheet.name}: two columns are called "{cells[column]}".\nRename or delete one.')
                return _pairs(sheet, number, cells, text[0], label[0])
    return None


def _pairs(sheet: Sheet, start: int, header: list[str], text: int, label: int) -> Iterator[Pair]:
    for number, cells in sheet.rows():
        if number <= start or not any(cells) or cells == header:
            continue
        place = f"{sheet.name}, row {number}"
        if len(cells) <= max(text, label) or any(cells[len(header) :]):
            raise InputError(
                f"{place} has {len(cells)} cells where the header has {len(header)}.\n"
                "Put quotes around a cell that holds the separator."
            )
        if not cells[text]:
            raise InputError(f'{place}, column "{header[text]}" is empty.')
        yield Pair(place, cells[text], cells[label])
