"""Many nodes with the same properties, held as columns, which is how bulk data is written and validated."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .terms import Iri, Value, double, predicate, term

Column = Iri | Sequence[Value | None]


class Block(NamedTuple):
    """Columns are named as for `describe`. One holds a value for each subject, or one IRI for all."""

    subjects: Sequence[str]
    columns: dict[str, Column]

    def lines(self) -> list[str]:
        lines = []
        for name, column in self.columns.items():
            middle = f"> {predicate(name)} "
            if isinstance(column, Iri):
                lines += [f"<{subject}{middle}<{column}> ." for subject in self.subjects]
            else:
                lines += [
                    f"<{subject}{middle}<{value}> ."
                    if type(value) is Iri
                    else f"<{subject}{middle}{double(value) if type(value) is float else term(value)} ."
                    for subject, value in zip(self.subjects, column, strict=True)
                    if value is not None and value != ""
                ]
        return lines

    def only(self, rows: Sequence[int]) -> "Block":
        columns: dict[str, Column] = {
            name: column if isinstance(column, Iri) else [column[row] for row in rows]
            for name, column in self.columns.items()
        }
        return Block([self.subjects[row] for row in rows], columns)

    def beside(self, other: "Block") -> "Block":
        """With what another block says of the same subjects."""
        assert self.subjects == other.subjects
        return Block(self.subjects, self.columns | other.columns)


def block(subjects: Sequence[str], /, **columns: Column) -> Block:
    return Block(subjects, columns)


def lines_in(blocks: Iterable[Block]) -> list[str]:
    return [line for each in blocks for line in each.lines()]
