"""Right answers for job titles: a table of titles and occupations, or a folder of queries, a list and judgements."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from .lines import read_lines
from .pairs import pair_headers
from .sheets import SourceFile, clean, rows_under

TITLE_HEADERS = ("vacancytitle", "jobtitle", "title", "query")
ANSWER_HEADERS = ("concepturi", "occupationuri", "uri", "code", "occupation")


class RelatedTitles(NamedTuple):
    """For each query, the places in `among` of the titles that are related to it.

    `repeats` counts the ids whose title an earlier id has too.
    """

    queries: list[str]
    among: list[str]
    related: list[list[int]]
    repeats: int


def read_matches(path: Path) -> list[tuple[str, str]]:
    """Each title with the URI or code of its occupation."""
    source = SourceFile(path)
    for sheet, start, header, *columns in pair_headers(source, TITLE_HEADERS, ANSWER_HEADERS):
        pairs = []
        for number, cells in rows_under(sheet, start, header, columns):
            if len(cells) <= max(columns) or not all(cells[column] for column in columns):
                raise InputError(
                    f"{sheet.name}, row {number} lacks a title or an occupation.\nFill it in or delete it."
                )
            pairs.append((cells[columns[0]], cells[columns[1]]))
        if pairs:
            return pairs
    raise InputError(f'{source.name} has no rows under the headers "title" and "uri" (or "code").')


def read_related(folder: Path) -> RelatedTitles:
    """Queries with no related title are left out. A title listed under several ids is one, and related if any of them is."""
    queries, among = (_titles_by_id(_only(folder, pattern)) for pattern in ("queries*.tsv", "corpus*.tsv"))
    titles = {title: place for place, title in enumerate(dict.fromkeys(among.values()))}
    places = {key: titles[title] for key, title in among.items()}
    related: dict[str, set[int]] = defaultdict(set)
    judgements = _only(folder, "annotations*.tsv")
    for line in read_lines(judgements):
        cells = list(map(clean, line.split("\t")))
        if len(cells) != 4 or cells[0] not in queries or cells[2] not in places or not re.fullmatch(r"-?\d+", cells[3]):
            raise InputError(
                f'{judgements.name}: "{line[:80]}" is not a judgement of a listed query and title.\n'
                "Each line has, between tabs, the query's id, 0, the title's id, and 1 if they are related."
            )
        if int(cells[3]) > 0:
            related[cells[0]].add(places[cells[2]])
    if not related:
        raise InputError(f"{judgements.name} calls no title related.")
    asked, answers = [queries[key] for key in related], list(map(sorted, related.values()))
    return RelatedTitles(asked, list(titles), answers, len(among) - len(titles))


def _only(folder: Path, pattern: str) -> Path:
    found = sorted(folder.glob(pattern))
    if len(found) != 1:
        raise InputError(f"{folder} has {len(found)} files called {pattern}, and should have one.")
    if not found[0].resolve().is_relative_to(folder.resolve()):
        raise InputError(
            f"{found[0]} is a link that leads out of its folder, and is not followed.\nCopy the file there."
        )
    return found[0]


def _titles_by_id(path: Path) -> dict[str, str]:
    titles = {}
    for line in read_lines(path):
        key, _, title = map(clean, line.partition("\t"))
        if not title or titles.setdefault(key, title) != title:
            raise InputError(f'{path.name}: "{line[:80]}" is not a new id, a tab and a title.')
    return titles
