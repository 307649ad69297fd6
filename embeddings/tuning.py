"""The thresholds and constants by which a course's text supports a skill."""

from typing import NamedTuple


class SupportTuning(NamedTuple):
    """The defaults are what is scored by. Other values serve to show how much a ranking rests on them."""

    kept_from: float = 0.22
    teaches_from: float = 0.5  # as TEACHES in scoring.fit, which this layer may not import
    first_course_groundwork: float = 0.55
    # Signal = cosine + these terms; support rises with it from 0 to the unnamed ceiling.
    name_bonus: float = 0.3
    topic_bonus: float = 0.12
    counted_topics: float = 2
    shared_words_bonus: float = 1.0
    usual_words: float = 40
    least_word_mass: float = 80.0
    signal_from: float = 0.4
    signal_to: float = 0.86
    unnamed_ceiling: float = 0.9
    named_tool: float = 0.9
    name_needs_cosine: float = 0.18
    word_needs_cosine: float = 0.3
    capital_needs_cosine: float = 0.45
    company_from: float = 0.2
    company_to: float = 0.35
    sibling_share: float = 0.5
    prepares: float = 0.45
    name_alone_margin: float = 0.1
    # A taxonomy's subjects and skills are matched by likeness alone.
    subject_from: float = 0.15
    subject_to: float = 0.5
    subject_kept_from: float = 0.1
    first_course_subject: float = 0.5
    task_from: float = 0.15
    task_to: float = 0.6
    wording_from: float = 0.22
    wording_to: float = 0.62


USUAL_SUPPORTS = SupportTuning()
