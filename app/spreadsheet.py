"""CSV that a spreadsheet opens without running any of it."""

import csv
from collections.abc import Iterable
from typing import IO


def _as_text(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")) else value


def write_csv(output: IO[str], columns: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([_as_text(value) for value in row] for row in rows)
