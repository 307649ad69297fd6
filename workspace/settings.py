"""The choices that a workspace remembers."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..embeddings.vectors import DEFAULT_ENCODER
from ..store.generations import FORMAT
from ..store.terms import Iri, ct, describe, mint
from ..store.view import Record, View

NODE = mint("settings", "workspace")
# Raise this with any change to what is derived: the next commit in each workspace then derives everything again.
METHOD_VERSION = "7"


@dataclass(frozen=True)
class Settings:
    encoder: str = DEFAULT_ENCODER
    backbone: str = "default"
    followed: frozenset[Iri] = frozenset()
    standard_credits: Mapping[Iri, float] = field(default_factory=dict)
    basis: str = ""
    glossary: str = "default"

    @classmethod
    def read(cls, view: View) -> "Settings":
        records = view.records("settings")
        own = records.pop(NODE, Record())
        return cls(
            own.one("encoder") or cls.encoder,
            own.one("backboneName") or cls.backbone,
            frozenset(map(Iri, own.all("follows"))),
            {institution: float(record.one("chosenStandardCredits")) for institution, record in records.items()},
            own.one("basis"),
            own.one("glossaryName") or cls.glossary,
        )

    def triples(self) -> list[str]:
        lines = describe(
            NODE,
            a=ct("Settings"),
            formatVersion=FORMAT,
            encoder=self.encoder,
            backboneName=self.backbone,
            glossaryName=self.glossary,
            follows=self.followed,
            basis=self.basis,
        )
        for institution, credits in self.standard_credits.items():
            lines += describe(institution, chosenStandardCredits=float(credits))
        return lines
