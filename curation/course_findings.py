"""What a curator can say of a course: its domain, and whether it teaches a skill."""

from typing import NamedTuple

from ..store.terms import PREFIXES, Iri, ct
from .decisions import Finding

COURSE_DOMAIN, COURSE_SUPPORT = "CourseDomain", "CourseSupport"
IN_DOMAIN = ct("domain")
TEACHES = Iri(PREFIXES["schema"] + "teaches")


class Support(NamedTuple):
    predicate: Iri
    negated: bool
    strength: float
    words: str

    def of(self, skill: Iri) -> Finding:
        return Finding(self.predicate, skill, self.negated)


SUPPORTS = {
    "teaches": Support(TEACHES, False, 1.0, "teaches"),
    "prepares": Support(ct("preparesFor"), False, 0.35, "prepares for"),
    "no": Support(TEACHES, True, 0.0, "does not support"),
}


def support_of(finding: Finding) -> Support:
    return SUPPORTS["no" if finding.negated else "teaches" if finding.predicate == TEACHES else "prepares"]


def strength_of(finding: Finding) -> float:
    return support_of(finding).strength


def in_words(finding: Finding, label: str) -> str:
    return label if finding.predicate == IN_DOMAIN else f"{support_of(finding).words} {label}"
