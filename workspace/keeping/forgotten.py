"""The list of forgotten students, which keeps them out of later loads and holds only slow, salted digests.

A stored student is not on it, so a load digests only the students who are new to it.
"""

import hashlib
import secrets
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from ...loaders.transcripts import Transcripts
from ...store.draft import Draft
from ...store.terms import Iri, ct, describe, mint
from ...store.view import View
from ..merging import Tally

GRAPH = "forgotten"
SCRYPT = {"n": 1024, "r": 8, "p": 1, "dklen": 16}


def _digest(salt: str, student: Iri) -> str:
    return hashlib.scrypt(student.encode(), salt=salt.encode(), **SCRYPT).hex()


def forgotten_among(view: View, students: Collection[Iri]) -> set[Iri]:
    lists = view.records(GRAPH).values()
    if not lists:
        return set()
    stored = {row.node for row in view.select("internal/students_among", "transcripts", node=students)}
    new, found = [student for student in students if student not in stored], set[Iri]()
    with ThreadPoolExecutor() as pool:
        for record in lists:
            listed, digests = set(record.all("forgets")), pool.map(partial(_digest, record.one("salt")), new)
            found.update(student for student, digest in zip(new, digests) if digest in listed)
    return found


def count_forgotten(view: View) -> int:
    return sum(len(record.all("forgets")) for record in view.records(GRAPH).values())


def add_to_list(draft: Draft, student: Iri) -> None:
    salt = next((record.one("salt") for record in draft.records(GRAPH).values()), secrets.token_hex(16))
    entry = describe(mint(GRAPH, salt), a=ct("ForgottenList"), salt=salt, forgets=_digest(salt, student))
    draft.replace(GRAPH, [*draft.lines(GRAPH), *entry])


def take_off_list(draft: Draft, student: Iri) -> None:
    """A restored export may have brought a list with another salt."""
    kept = []
    for node, record in draft.records(GRAPH).items():
        salt = record.one("salt")
        if others := set(record.all("forgets")) - {_digest(salt, student)}:
            kept += describe(node, a=ct("ForgottenList"), salt=salt, forgets=others)
    draft.replace(GRAPH, kept)


def withhold(view: View, files: Sequence[Transcripts], tally: Tally) -> None:
    """Take forgotten students out of files that were read."""
    forgotten = forgotten_among(view, {student for file in files for student in file.students})
    for file in files:
        rows = sum(len(file.students.pop(student).attempts) for student in forgotten & file.students.keys())
        file.report.loaded -= rows
        file.report.left_out += rows
    note_left_out(tally, "Rows", sum(file.report.left_out for file in files), forgotten)


def note_left_out(tally: Tally, what: str, count: int, students: Iterable[Iri]) -> None:
    if count:
        tally.note(
            f"{what} left out: {count:,}, of forgotten students ({len(set(students)):,}). "
            "`competrace forget STUDENT --lift` lets one be loaded again."
        )
