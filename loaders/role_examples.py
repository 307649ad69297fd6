"""A file of texts, each with the role that it calls for."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from .pairs import read_pairs
from .sheets import SourceFile

HEADERS = {
    "text": ("text", "question", "task", "sentence", "query", "prompt"),
    "role": ("role", "occupation", "label", "code", "O*NET-SOC Code", "class", "category"),
}
MAX_EXAMPLES = 50_000
MAX_TEXT_CHARACTERS = 20_000
MAX_ROLE_CHARACTERS = 200


class Examples(NamedTuple):
    """`repeats` counts the rows that said again what an earlier row said."""

    file: str
    sha256: str
    texts: list[str]
    roles: list[str]
    repeats: int


def read_examples(path: Path, columns: Mapping[str, str]) -> Examples:
    """A role is spelt as in its first row, whatever its case in the others."""
    for field in columns.keys() - HEADERS.keys():
        raise InputError(f'--column: there is no field "{field}". The fields are text and role.')
    source = SourceFile(path)
    texts, roles = ([columns[field]] if field in columns else usual for field, usual in HEADERS.items())
    pairs = read_pairs(source, texts, roles)
    if pairs is None:
        raise InputError(
            f'{source.name} needs a column "{texts[0]}" and a column "{roles[0]}".\n'
            "If they are there under other names, add --column text=HEADER --column role=HEADER."
        )
    spellings: dict[str, str] = {}
    rows: list[tuple[str, str]] = []
    for place, *cells in pairs:
        text, role = (" ".join(cell.split()) for cell in cells)
        if not role:
            raise InputError(f"{place} has no role.\nFill it in, or delete the row.")
        for name, cell, longest in (("text", text, MAX_TEXT_CHARACTERS), ("role", role, MAX_ROLE_CHARACTERS)):
            if len(cell) > longest:
                raise InputError(f"{place}: the {name} has {len(cell):,} characters, and the limit is {longest:,}.")
        rows.append((text, spellings.setdefault(role.casefold(), role)))
        if len(rows) > MAX_EXAMPLES:
            raise InputError(f"{source.name} has more than {MAX_EXAMPLES:,} rows.\nGive a sample of them.")
    if not rows:
        raise InputError(f"{source.name} has a header but no rows.")
    kept = list(dict.fromkeys(rows))
    return Examples(
        source.name, source.sha256, [row[0] for row in kept], [row[1] for row in kept], len(rows) - len(kept)
    )
