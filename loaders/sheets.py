"""A CSV, TSV, Excel or JSON file as rows of clean text."""

import csv
import gzip
import hashlib
import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property, lru_cache
from pathlib import Path

from ..errors import InputError
from . import json_records

MAX_MEGABYTES = 512
MAX_CELL_CHARACTERS = 100_000
MAX_KEYS = 1000
DELIMITERS = ",\t;|"
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\ufffe\uffff]"
)
Rows = Iterator[tuple[int, list[str]]]


@lru_cache(maxsize=2**16, typed=True)
def clean(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    if isinstance(cell, str) and cell.isascii() and cell.isprintable():
        return " ".join(cell.split())
    text = cell.isoformat()[:10] if isinstance(cell, date) else str(cell)
    text = unicodedata.normalize("NFC", INVISIBLE.sub("", text))
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


@dataclass(frozen=True)
class DelimitedText:
    """One way to read a text file. The header decides which is right."""

    name: str
    text: str
    delimiter: str

    def rows(self, *, strict: bool = True) -> Rows:
        stream = io.StringIO(self.text, newline="")
        reader = csv.reader(stream, delimiter=self.delimiter, strict=strict, skipinitialspace=True)
        number = 0
        try:
            for number, cells in enumerate(reader, 1):
                yield number, list(map(clean, cells))
        except csv.Error as error:
            raise InputError(
                f"{self.name}, row {number + 1}: a quoted cell does not end where it should ({error}). Nothing was loaded.\n"
                'Close the quote, and write a quote inside a quoted cell as "".'
            ) from error


@dataclass(frozen=True)
class Worksheet:
    name: str
    cells: list[list[object]]

    def rows(self, *, strict: bool = True) -> Rows:
        return ((number, [clean(cell) for cell in row]) for number, row in enumerate(self.cells, 1))


class BrokenLine(list[str]):
    """A line of JSON Lines that is not JSON."""


@dataclass(frozen=True)
class JsonRecords:
    """The keys stand as row 0."""

    name: str
    records: list[tuple[int, dict[str, str] | str]]

    def rows(self, *, strict: bool = True) -> Rows:
        keys = list(dict.fromkeys(key for _, record in self.records if isinstance(record, dict) for key in record))
        if len(keys) > MAX_KEYS:
            raise InputError(f"{self.name} has more than {MAX_KEYS:,} different keys. Nothing was loaded.")
        yield 0, list(map(clean, keys))
        for number, record in self.records:
            if isinstance(record, str):
                yield number, BrokenLine([clean(record)])
            else:
                yield number, [clean(record.get(key, "")) for key in keys]


Sheet = DelimitedText | Worksheet | JsonRecords


class SourceFile:
    def __init__(self, path: Path) -> None:
        self.name = clean(path.name.encode(errors="replace").decode())
        try:
            with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as stream:
                self._content = stream.read(MAX_MEGABYTES * 2**20 + 1)
        except (OSError, EOFError, zlib.error) as error:
            reason = getattr(error, "strerror", None) or error
            raise InputError(f"{path} cannot be read: {reason}. Nothing was loaded.") from error
        self._refuse_above_limit(len(self._content))

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self._content).hexdigest()

    def readings(self) -> list[list[Sheet]]:
        """Per sheet, the ways in which it might be read."""
        if self._content.startswith(WORKBOOKS):
            return [[sheet] for sheet in self._worksheets()]
        from bs4.dammit import UnicodeDammit

        text = UnicodeDammit(self._content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
        if json_records.START.match(text) or (json_records.NAME.search(self.name) and text.strip()):
            return [[JsonRecords(self.name, json_records.numbered_records(self.name, text))]]
        return [[DelimitedText(self.name, text, delimiter) for delimiter in DELIMITERS]]

    def _worksheets(self) -> list[Worksheet]:
        from python_calamine import CalamineError, CalamineWorkbook

        try:
            if self._content.startswith(WORKBOOKS[0]):
                parts = zipfile.ZipFile(io.BytesIO(self._content)).infolist()
                self._refuse_above_limit(sum(part.file_size for part in parts))
            book = CalamineWorkbook.from_filelike(io.BytesIO(self._content))
            return [
                Worksheet(
                    f'{self.name}, sheet "{sheet}"' if len(book.sheet_names) > 1 else self.name,
                    book.get_sheet_by_name(sheet, load_merged_cells=False).to_python(skip_empty_area=False),  # pyright: ignore[reportArgumentType]
                )
                for sheet in book.sheet_names
            ]
        except (CalamineError, zipfile.BadZipFile) as error:
            raise InputError(
                f"{self.name} is not a workbook that can be read ({error}). Nothing was loaded.\n"
                "Save it as .xlsx or .csv, with no password."
            ) from error

    def _refuse_above_limit(self, size: int) -> None:
        if size > MAX_MEGABYTES * 2**20:
            raise InputError(
                f"{self.name} holds more than {MAX_MEGABYTES} MB. Nothing was loaded.\nSplit it into parts."
            )
