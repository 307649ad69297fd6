"""A small table of the curator's, with whatever stands above its header."""

from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..loaders.columns import column_of, header_key
from ..loaders.report import FileReport
from ..loaders.sheets import SourceFile, rows_under

MOST_ROWS = 50_000


class Table(NamedTuple):
    report: FileReport
    preamble: list[str]
    rows: list[tuple[int, dict[str, str]]]

    def refusal(self, row: int, problem: str) -> InputError:
        return InputError(f"{self.report.file}, row {row}: {problem} Nothing was changed.")


def read_small_table(path: Path, kind: str, headers: Mapping[str, Sequence[str]], required: Sequence[str]) -> Table:
    """`headers` has each field's other names. A row holds the fields that the file has."""
    source = SourceFile(path)
    for sheet in source.sheets():
        preamble: list[str] = []
        for number, cells in sheet.rows(strict=False):
            keys = [] if cells[:1] and cells[0].startswith("#") else list(map(header_key, cells))
            columns = {field: column_of(keys, (field, *others)) for field, others in headers.items()}
            layout = {field: at for field, at in columns.items() if at is not None}
            if layout.keys() >= set(required):
                body = list(islice(rows_under(sheet, number, cells, layout.values()), MOST_ROWS + 1))
                report = FileReport(
                    source.name, kind, source.sha256, {field: cells[at] for field, at in layout.items()}
                )
                return _filled(Table(report, preamble, []), layout, len(cells), body)
            if number > MOST_ROWS:
                break
            preamble.append(" ".join(cells))
    raise InputError(f"{source.name} needs a header row with the columns {', '.join(required)}. Nothing was changed.")


def _filled(table: Table, layout: dict[str, int], width: int, body: list[tuple[int, list[str]]]) -> Table:
    if len(body) > MOST_ROWS:
        raise table.refusal(body[MOST_ROWS][0], f"the limit is {MOST_ROWS:,} rows. Split the file.")
    for number, cells in body:
        if any(cells[width:]):
            raise table.refusal(
                number, "it has more cells than the header. Put quotes around one that holds the separator."
            )
        padded = cells + [""] * width
        table.rows.append((number, {field: padded[at] for field, at in layout.items()}))
    return table
