"""Job postings with skill lists."""

import ast
import re
import warnings
from collections import Counter
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ..store.terms import Iri, ct, describe, mint
from .columns import Schema
from .courses import NOTHING, plain_text
from .report import CellError, FileReport
from .sheets import clean
from .table import ReadOptions, Row, read_table
from .transcripts import digest

SCHEMA = Schema("postings", ("posting_id", "job_title", "job_type", "skills"), (("job_type", "job_title"), ("skills",)))
MAX_SKILL_CHARACTERS = 200
PIECE = re.compile(r"(?:\([^()]*\)|[^;|•])+")
ITEM = re.compile(r"(?:\([^()]*\)|[^,])+")
TERMS_OF_EMPLOYMENT = re.compile(
    r"(?:(?:(?:full|part)[ -]?time|fixed[ -]term|per diem|contract(?:or)?|permanent|temp(?:orary)?|intern(?:ship)?"
    r"|seasonal|remote|hybrid|on-?site|freelance|casual|regular|employee|position|to|hire|or|ft|pt)\b\W*)+",
    re.I,
)
LIST_REMEDY = "Write the skills as ['A', 'B'], or with commas, semicolons or bars between them."


class Posting(NamedTuple):
    identifier: str
    title: str
    job_types: frozenset[str]
    skills: frozenset[str]

    @property
    def iri(self) -> Iri:
        return mint("posting", self.identifier)

    def over(self, stored: "Posting") -> "Posting":
        """The same posting keeps a title or job type that the new row does not state."""
        title = self.title or stored.title
        return self._replace(
            title=title, job_types=self.job_types or (stored.job_types if title == stored.title else frozenset())
        )

    def digest(self) -> str:
        return digest(self.title, sorted(self.job_types), sorted(self.skills))

    def triples(self) -> list[str]:
        return describe(
            self.iri,
            a=ct("Posting"),
            identifier=self.identifier,
            title=self.title,
            jobTypeName=self.job_types,
            skillName=self.skills,
            digest=self.digest(),
        )


class Postings(NamedTuple):
    postings: dict[Iri, Posting]
    report: FileReport


@lru_cache(maxsize=2**14)
def read_skills(cell: str) -> frozenset[str]:
    if re.match(r"""[\[({]\s*["']""", cell):
        items = _list_literal(cell)
    else:
        inner = re.sub(r"^\[(.*)\]$|^\{(.*)\}$", r"\1\2", cell)
        items = _separated(plain_text(inner.replace("\n", ";")))
    names = set(map(_skill_name, items)) - {""}
    if any(len(name) > MAX_SKILL_CHARACTERS for name in names):
        raise CellError("skills", f"has an item of more than {MAX_SKILL_CHARACTERS} characters", LIST_REMEDY)
    return frozenset(names)


@lru_cache(maxsize=2**14)
def _skill_name(item: str) -> str:
    name = re.sub(r"^(?:and|[-*]) ", "", clean(item).replace("\n", " ").strip(" \"'‘’“”"))
    return name if name.casefold() not in NOTHING and re.search(r"[^\W_]", name) else ""


def _separated(text: str) -> list[str]:
    """Between semicolons or bars, "Health, Safety and Environment" is one skill."""
    pieces = PIECE.findall(text)
    return [
        item
        for piece in pieces
        for item in ([piece] if len(pieces) > 1 and re.search(" and | & ", piece) else ITEM.findall(piece))
    ]


def _list_literal(cell: str) -> list[str]:
    try:
        with warnings.catch_warnings(action="ignore"):
            items = ast.literal_eval(cell)
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError) as error:
        raise CellError("skills", "starts as a list but is not one", LIST_REMEDY) from error
    items = [items] if isinstance(items, str) else items
    if isinstance(items, dict) or not all(isinstance(item, str | None) for item in items):
        raise CellError("skills", "is not a list of names", LIST_REMEDY)
    return [item.encode("utf-16", "surrogatepass").decode("utf-16", "replace") for item in items if item]


def read_postings(path: Path, options: ReadOptions) -> Postings:
    postings: dict[Iri, Posting] = {}
    copies = Counter[str]()

    def take(row: Row) -> bool:
        title, job_type = plain_text(row.get("job_title", "")), plain_text(row.get("job_type", ""))
        job_types = frozenset(
            [job_type] if job_type and not TERMS_OF_EMPLOYMENT.fullmatch(job_type[:200].replace("_", " ")) else []
        )
        if not title and not job_types:
            raise CellError(
                "job_title" if "job_title" in row else "job_type", "names no job", "Give a title or a job type."
            )
        posting = Posting(row.get("posting_id", ""), title, job_types, read_skills(row["skills"]))
        if posting.identifier.casefold() in NOTHING:
            copies[content := posting.digest()] += 1
            posting = posting._replace(identifier=f"{content}-{copies[content]}")
        iri = posting.iri
        earlier = postings.get(iri)
        if earlier:
            if earlier.title.casefold() != title.casefold():
                problem = f'is "{title}" here and "{earlier.title}" in an earlier row'
                raise CellError(
                    "posting_id", problem, "Give each posting its own id, or name the right --column posting_id."
                )
            posting = earlier._replace(job_types=earlier.job_types | job_types, skills=earlier.skills | posting.skills)
        postings[iri] = posting
        return earlier is None

    report = read_table(path, SCHEMA, options, take)
    if bare := sum(not posting.skills for posting in postings.values()):
        report.notes.append(f"Postings that name no skill ({bare:,}) are stored but demand nothing.")
    if untyped := sum(not posting.job_types for posting in postings.values()):
        report.notes.append(f"Postings with no job type ({untyped:,}) are grouped by title.")
    return Postings(postings, report)
