"""A file of one text per line."""

import re
from pathlib import Path

from ..errors import InputError
from .limits import MAX_CELL_CHARACTERS
from .sheets import DelimitedText, SourceFile, Worksheet, clean

MAX_LINES = 200_000


def read_lines(path: Path) -> list[str]:
    """The lines that are not blank, as they were written. Of a workbook, the rows of its first sheet."""
    source = SourceFile(path)
    sheet = source.readings()[0][0]
    if type(sheet) is DelimitedText:
        return lines_in(sheet.text, source.name)
    if not isinstance(sheet, Worksheet):
        raise InputError(f"{source.name} is JSON.\nSave it as plain text, with one text per line.")
    return lines_in("\n".join(" ".join(" ".join(cells).split()) for _, cells in sheet.rows()), source.name)


def lines_in(text: str, name: str) -> list[str]:
    if "\0" in text:
        raise InputError(f"{name} is not a text file.\nSave it as plain text, with one text per line.")
    lines = [line.lstrip("\ufeff").strip() for line in re.findall(r"[^\r\n]+", text) if clean(line)]
    if not lines:
        raise InputError(f"{name} is empty.\nGive it one text per line.")
    if len(lines) > MAX_LINES:
        raise InputError(f"{name} has {len(lines):,} lines, and the limit is {MAX_LINES:,}.\nSplit it into parts.")
    if max(map(len, lines)) > MAX_CELL_CHARACTERS:
        raise InputError(
            f"{name} has a line of more than {MAX_CELL_CHARACTERS:,} characters.\nGive it one text per line."
        )
    return lines
