"""The process that reads a workbook: its bytes on stdin; on stdout, pickled, each sheet as CSV or what is wrong.

It imports nothing of competrace, so as to start at once.
"""

import csv
import io
import pickle
import sys
from datetime import date

from python_calamine import CalamineError, CalamineWorkbook


def _text(cell: object) -> object:
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    return cell.isoformat()[:10] if isinstance(cell, date) else cell


def _sheets(content: bytes) -> dict[str, bytes]:
    book, sheets = CalamineWorkbook.from_filelike(io.BytesIO(content)), {}
    for name in book.sheet_names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)  # pyright: ignore[reportCallIssue]
        with io.TextIOWrapper(written := io.BytesIO(), "utf-8", "replace", newline="") as output:
            rows = sheet.iter_rows() if sheet.start else ()
            csv.writer(output, quoting=csv.QUOTE_ALL).writerows(map(_text, row) for row in rows)
            output.flush()
            sheets[name] = written.getvalue()
    return sheets


if __name__ == "__main__":
    try:
        reply = _sheets(sys.stdin.buffer.read())
    except CalamineError as error:
        reply = str(error)
    pickle.dump(reply, sys.stdout.buffer)
