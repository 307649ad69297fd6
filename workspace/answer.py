"""What a use case returns."""

from collections.abc import Iterable
from typing import Any


class Answer(list[dict[str, Any]]):
    """Rows as dictionaries, with the names of the columns and the notes that a reader should see beside them."""

    def __init__(self, columns: str, rows: Iterable[Iterable[Any]] = (), notes: Iterable[str] = ()) -> None:
        self.columns = columns.split()
        self.notes = list(notes)
        self.failed = False
        super().__init__(dict(zip(self.columns, row, strict=True)) for row in rows)
