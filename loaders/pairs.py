"""A table of texts and their labels, a row per pair."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ..errors import InputError
from .columns import column_of, header_key
from .sheets import Sheet, SourceFile, rows_under
from .table import HEADER_SEARCH_ROWS


class Pair(NamedTuple):
    """`place` names the file and the row, for messages."""

    place: str
    text: str
    label: str


def pair_headers(
    source: SourceFile, texts: Sequence[str], labels: Sequence[str]
) -> Iterator[tuple[Sheet, int, list[str], int, int]]:
    """Each row that has a header of both kinds: its sheet, number, cells and those two columns."""
    for sheet in source.sheets():
        for number, cells in islice(sheet.rows(strict=False), HEADER_SEARCH_ROWS):
            keys = list(map(header_key, cells))
            text, label = column_of(keys, texts), column_of(keys, labels)
            if text is not None and label is not None:
                yield sheet, number, cells, text, label


def read_pairs(source: SourceFile, texts: Sequence[str], labels: Sequence[str]) -> Iterator[Pair] | None:
    """Those under the first row that has a header of both kinds; None if no row has."""
    for sheet, number, cells, text, label in pair_headers(source, texts, labels):
        keys = list(map(header_key, cells))
        for column in (column for column in (text, label) if keys.count(keys[column]) > 1):
            raise InputError(f'{sheet.name}: two columns are called "{cells[column]}".\nRename or delete one.')
        return _pairs(sheet, number, cells, text, label)
    return None


def _pairs(sheet: Sheet, start: int, header: list[str], text: int, label: int) -> Iterator[Pair]:
    for number, cells in rows_under(sheet, start, header, (text, label)):
        place = f"{sheet.name}, row {number}"
        if len(cells) <= max(text, label) or any(cells[len(header) :]):
            raise InputError(
                f"{place} has {len(cells)} cells where the header has {len(header)}.\n"
                "Put quotes around a cell that holds the separator."
            )
        if not cells[text]:
            raise InputError(f'{place}, column "{header[text]}" is empty.')
        yield Pair(place, cells[text], cells[label])
