"""The user's own domains, groups or categories, from a table of names and definitions."""

import re
from pathlib import Path

from ..errors import InputError
from ..loaders.report import FileReport
from .decisions import LONGEST_NAME, LONGEST_TEXT
from .proposals import Candidate, name_key
from .tables import read_small_table
from .texts import one_line

MOST_SEEDS = 500


def read_seeds(path: Path, pool: str) -> tuple[list[Candidate], FileReport]:
    long_name = {"domain": "knowledge domain", "group": "skill group", "category": "job category"}[pool]
    headers = {
        "name": ("label", "element name", pool, f"{pool} name", long_name, "title"),
        "definition": ("description", "meaning"),
        "examples": ("example",),
    }
    table = read_small_table(path, f"{long_name} list", headers, ("name", "definition"))
    found: dict[str, Candidate] = {}
    for number, row in table.rows:
        name, definition = (one_line(row[field]) for field in ("name", "definition"))
        if not name_key(name) or len(name) > LONGEST_NAME:
            raise table.refusal(number, f"a {pool} needs a name of at most {LONGEST_NAME} characters.")
        if not 0 < len(definition) <= LONGEST_TEXT:
            raise table.refusal(number, f'"{name}" needs a definition of at most {LONGEST_TEXT:,} characters.')
        examples = {example.strip() for example in re.split(r"[;|\n]", row.get("examples", ""))} - {""}
        candidate = Candidate(pool, name, definition, tuple(sorted(examples)))
        if found.setdefault(name_key(name), candidate) != candidate:
            raise table.refusal(number, f'"{name}" is there twice, in different words. Keep one.')
    if not 0 < len(found) <= MOST_SEEDS:
        raise InputError(f"{table.report.file} has {len(found):,} rows, and must have from 1 to {MOST_SEEDS}.")
    table.report.loaded, table.report.merged = len(found), len(table.rows) - len(found)
    return list(found.values()), table.report
