"""One search over jobs, students, skills, courses and fields."""

import difflib
from collections.abc import Callable
from typing import Any, NamedTuple

from .reader import Reader


class Hit(NamedTuple):
    iri: str
    name: str
    detail: str
    key: str
    words: str


def key_of(text: str) -> str:
    return text.casefold().replace(" ", "").replace("_", "").replace("-", "")


def _hit(iri: str, name: str, detail: str, also: str = "") -> Hit:
    return Hit(iri, name, detail, key_of(name), f"{name} {also}".casefold())


class SearchIndex:
    def __init__(self, reader: Reader, facts: Callable[[str], list[Any]]) -> None:
        spellings = {iri: " ".join(entry.names) for iri, entry in reader.glossary.entries.items()}
        self._hits = {
            "Jobs": [_hit(target.iri, target.label, "") for target in reader.targets],
            "Students": [_hit(row.student, row.id, row.programme, row.programme) for row in facts("students")],
            "Skills": [
                _hit(row.skill, row.label, row.targets, spellings.get(row.skill, "")) for row in facts("skills")
            ],
            "Courses": [_hit(row.course, row.code, row.title, row.title) for row in facts("courses")],
            "Fields": [_hit(row.domain, row.domainLabel, row.groupLabel) for row in facts("backbone")],
        }

    def find(self, text: str) -> dict[str, list[Hit]]:
        """By kind, those with every word of the text, the closest first."""
        words, key = text.casefold().split(), key_of(text)
        if not key:
            return {}

        def distance(hit: Hit) -> tuple[bool, bool]:
            return key not in (hit.key, key_of(hit.detail)), not hit.key.startswith(key)

        return {
            kind: sorted(
                (hit for hit in hits if key in hit.key or all(word in hit.words for word in words)), key=distance
            )
            for kind, hits in self._hits.items()
        }

    def near(self, text: str) -> list[str]:
        names = {hit.name.casefold(): hit.name for kind in ("Jobs", "Skills", "Fields") for hit in self._hits[kind]}
        return [names[name] for name in difflib.get_close_matches(text.casefold(), names, 3)]
