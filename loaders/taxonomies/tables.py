"""The rows of one table of a release, each accounted for."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from ...errors import InputError
from ..columns import column_of, header_key
from ..limits import MAX_CELL_CHARACTERS
from ..report import CellError, FileReport, Refusal
from ..sheets import DELIMITERS, DelimitedText, Rows, Sheet
from .archives import Member
from .parts import AS_SHIPPED, Part

HEADER_WITHIN = 60
NULL = "n/a"
QUOTED = re.compile(r'"(?:[^"]|"")*"')


class Table:
    """`columns` are separated by commas. "A|B" is either header, and "A?" may be absent."""

    def __init__(self, member: Member, kind: str, columns: str, legacy_encoding: str = "windows-1252") -> None:
        self._wanted = [column.strip() for column in columns.split(",")]
        self.preamble: list[list[str]] = []
        self._rows, self._positions, self._width = self._open(member, legacy_encoding)
        self.report = FileReport(member.name, kind, member.sha256)

    def _open(self, member: Member, legacy_encoding: str) -> tuple[Rows, list[int], int]:
        closest = self._wanted
        for reading in _readings(member, legacy_encoding):
            self.preamble = []
            for number, cells in islice(reading.rows(strict=False), HEADER_WITHIN):
                positions = self._locate(cells)
                missing = [name for name, at in zip(self._wanted, positions) if at < 0 and not name.endswith("?")]
                if not missing:
                    return islice(reading.rows(), number, None), positions, len(cells)
                closest = min(closest, missing, key=len)
                self.preamble.append(cells)
        raise InputError(
            f'{member.name} has no column "{closest[0].partition("|")[0]}". Nothing was loaded.\n{AS_SHIPPED}'
        )

    def _locate(self, headers: list[str]) -> list[int]:
        keys = list(map(header_key, headers))
        return [-1 if (at := column_of(keys, name.split("|"))) is None else at for name in self._wanted]

    def into(self, parts: Part | Sequence[Part], read_row: Callable[..., object]) -> None:
        """Calls `read_row` with each row's wanted cells. A row that it refuses is reported, and one seen before is merged."""
        seen = set()
        for number, cells in self._rows:
            if not any(cells):
                continue
            cells += [""] * (self._width + 1 - len(cells))
            row = tuple("" if (cell := cells[at]) == NULL else cell for at in self._positions)
            if row in seen:
                self.report.merged += 1
                continue
            try:
                if any(cells[self._width :]) or max(map(len, row)) > MAX_CELL_CHARACTERS:
                    raise CellError("", "starts a row with too many cells, or too long a one", "Check its quotes.")
                read_row(*row)
            except CellError as error:
                column = max(self._locate_wanted(error.field), 0)
                self.report.refusals.append(
                    Refusal(
                        self.report.file,
                        number,
                        self._wanted[column].partition("|")[0],
                        row[column],
                        error.problem,
                        error.remedy,
                    )
                )
            else:
                seen.add(row)
                self.report.loaded += 1
        if not self.report.rows:
            raise InputError(
                f"{self.report.file} has no rows. Nothing was loaded.\nLeave it out, or download it again."
            )
        for part in [parts] if isinstance(parts, Part) else parts:
            part.files.append(self.report)

    def _locate_wanted(self, field: str) -> int:
        return next((n for n, name in enumerate(self._wanted) if field in name.rstrip("?").split("|")), -1)


def _is_quoted(text: str) -> bool:
    """As a spreadsheet saves it: quotation marks occur, and only around whole cells."""
    cells = [cell for line in text.splitlines() if '"' in line for cell in line.split("\t") if '"' in cell]
    return bool(cells) and all(QUOTED.fullmatch(cell) for cell in cells)


def _readings(member: Member, legacy_encoding: str) -> Iterator[Sheet]:
    if member.suffix == ".xlsx":
        member.open()
        yield from member.sheets()
        return
    text = member.text(legacy_encoding)
    if member.suffix == ".txt" and not _is_quoted(text):
        yield DelimitedText(member.name, text, "\t", quoted=False)  # as O*NET ships it
    yield from (DelimitedText(member.name, text, delimiter) for delimiter in DELIMITERS)


def required(cell: str, column: str) -> str:
    if not cell:
        raise CellError(column, "is empty", AS_SHIPPED)
    return cell
