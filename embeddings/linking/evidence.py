"""What speaks for each skill in one passage, and the score that this adds up to."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .index import Numbers, Rows, SkillIndex

SHORTLIST = 200
SHARPNESS = 20
RIVALRY = 0.14
LONE_WORD = 0.1
# What job ads say besides skills. Model-written.
BOILERPLATE = (
    *("pay and salary", "holiday and paid leave", "pension and insurance benefits", "perks for employees"),
    *("how to apply for this job", "closing date for applications", "job interview dates", "recruitment agency"),
    *("equal opportunities statement", "about our company and its history", "join our company", "career opportunities"),
    *("office location", "working hours and days", "permanent or temporary contract", "visa and work permit"),
    *("years of experience required", "academic degree required"),
)
# A logistic regression on the validation sentences: `python benchmarks/linking.py fit` prints it.
WEIGHTS = {
    "span": 5.05,
    "passage": 3.04,
    "theme": 1.36,
    "wording": 1.6,
    "gloss": 2.46,
    "breadth": 1.7,
    "boilerplate": -1.34,
    "length": 0.27,
    "constant": -9.24,
}


class Passage(NamedTuple):
    """With the centred vectors of its text, of its spans, and of the glosses of the glossary skills that it names."""

    text: str
    spans: list[str]
    vector: Rows
    span_vectors: Rows
    gloss_vectors: Rows


class Evidence(NamedTuple):
    """For the shortlisted skills: the span that speaks most for each, and a value of each term of the score."""

    skills: Numbers
    spans: list[str]
    terms: dict[str, np.ndarray]

    def log_odds(self) -> NDArray[np.float64]:
        return np.sum([weight * self.terms[name].astype(float) for name, weight in WEIGHTS.items()], axis=0)


def weigh(passage: Passage, index: SkillIndex, boilerplate: Rows) -> Evidence:
    cosines = np.vstack([passage.vector, passage.span_vectors, passage.gloss_vectors]) @ index.centres.T
    whole, by_span, by_gloss = np.split(cosines, [1, 1 + len(passage.spans)])
    gloss = (by_gloss if len(by_gloss) else whole).max(axis=0)
    wording = index.worded(passage.text)
    rough = by_span.max(axis=0) + 0.5 * whole[0] + 0.3 * gloss + 0.2 * wording
    skills = np.sort(np.argpartition(-rough, min(SHORTLIST, len(rough)) - 1)[:SHORTLIST])
    similar = (by_span[:, skills] + index.nearest_labels(passage.span_vectors, skills)) / 2
    claims = _claims(similar, passage.spans)
    best = claims.argmax(axis=0)
    terms = {
        "span": claims.max(axis=0),
        "passage": whole[0, skills],
        "theme": by_span[:, skills].mean(axis=0),
        "wording": wording[skills],
        "gloss": gloss[skills],
        "breadth": index.breadth[skills],
        "boilerplate": (passage.span_vectors @ boilerplate.T).max(axis=1)[best],
        "length": np.full(len(skills), np.log(len(passage.spans))),
        "constant": np.ones(len(skills)),
    }
    return Evidence(skills, [passage.spans[number] for number in best.tolist()], terms)


def _claims(similar: Rows, spans: list[str]) -> np.ndarray:
    """Skills compete for a span, so that the near twins of one skill do not crowd out the passage's other skills."""
    log_share = SHARPNESS * similar - np.log(np.exp(SHARPNESS * similar).sum(axis=1, keepdims=True))
    lone = np.array([" " not in span for span in spans])
    return similar + RIVALRY * log_share - LONE_WORD * lone[:, None]
