"""The ways in which fit is varied: with a part taken out, or with a threshold or constant moved."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ...embeddings.tuning import USUAL_SUPPORTS, SupportTuning
from ...scoring.tuning import USUAL_FIT, FitTuning

THRESHOLD_STEP, CONSTANT_STEP = 0.05, 0.25
NEVER = 2.0  # no cosine is as high
BEST_ALONE = 0.01  # a breadth at which the first course leaves nothing to the next
USUAL = USUAL_FIT._asdict() | USUAL_SUPPORTS._asdict()
THRESHOLDS = {
    "kept_from": "The least support that is kept",
    "teaches_from": "The support from which a course teaches",
    "signal_from": "The signal at which a skill's support starts",
    "signal_to": "The signal at which it is full",
    "name_needs_cosine": "The likeness that a name needs",
    "word_needs_cosine": "The likeness that an everyday word needs",
    "capital_needs_cosine": "The likeness that a capitalised word needs",
    "company_from": "The likeness to its company that a lone word needs",
    "company_to": "The likeness at which that word counts fully",
    "domain_from": "The S3 at which a domain's support starts",
    "domain_to": "The S3 at which it is full",
    "least_domain_share": "The least share that makes a domain a demand",
    "subject_from": "The cosine at which a subject's support starts",
    "subject_to": "The cosine at which a subject's is full",
    "subject_kept_from": "The least support of a subject that is kept",
    "task_from": "The cosine at which a task's support starts",
    "task_to": "The cosine at which a task's is full",
    "wording_from": "The likeness to its wording that a task needs",
    "wording_to": "The likeness at which that suffices",
}
CONSTANTS = {
    "skill_share": "The skills' share of the weight",
    "subject_share": "The subject's share of the weight",
    "nice_to_have_worth": "The worth of a skill that is nice to have",
    "skill_breadth": "A skill's breadth",
    "domain_breadth": "A domain's breadth",
    "subject_breadth": "The subject's breadth",
    "largest_course": "The largest size of a course",
    "first_course_depth": "What a first course keeps of its domain",
    "first_course_groundwork": "What a first course keeps where it prepares",
    "first_course_subject": "What a first course keeps of the subject",
    "off_topic_share": "What an off-topic course keeps of its domain",
    "on_topic_worth": "The worth from which a course is on topic",
    "department_weight": "The pull of a course's department",
    "title_favour": "The favour for a domain that the title names",
    "name_bonus": "The bonus for a name",
    "topic_bonus": "The bonus for a topic",
    "counted_topics": "The number of topics that count",
    "shared_words_bonus": "The bonus for shared words",
    "usual_words": "The usual length of a text",
    "least_word_mass": "The least mass of a skill's words",
    "unnamed_ceiling": "The most support without the title",
    "named_tool": "The support of a named tool",
    "sibling_share": "What a course on a sibling skill keeps",
    "prepares": "The most support for an unnamed tool",
    "name_alone_margin": "How far company may lift a bare name",
}
AT_MOST_ONE = ("off_topic_share", "unnamed_ceiling", "named_tool")
OF_OCCUPATIONS = ("subject_", "task_", "wording_", "first_course_subject")
OF_POSTINGS = ("least_domain_share", "nice_to_have_worth", "off_topic_share", "on_topic_worth", "company_")


class Variation(NamedTuple):
    """An occupation's weights are its taxonomy's, so `skills` and `subject` scale those demands' shares afterwards."""

    name: str
    description: str
    fit: FitTuning = USUAL_FIT
    supports: SupportTuning = USUAL_SUPPORTS
    skills: float = 1
    subject: float = 1
    domains: float = 1
    even_skills: bool = False
    grades: bool = True
    credits: bool = True


ABLATIONS = (
    Variation("no domains", "Skills alone are demanded", domains=0),
    Variation("no skills", "Domains alone are demanded", domains=float("inf")),
    Variation("even skills", "Every skill weighs alike", even_skills=True),
    Variation("no grades", "Every pass is an A", grades=False),
    Variation("no credits", "Every course is of standard size", credits=False),
    Variation(
        "best course only",
        "A second course adds nothing to a demand",
        FitTuning(skill_breadth=BEST_ALONE, domain_breadth=BEST_ALONE, subject_breadth=BEST_ALONE),
    ),
    Variation(
        "likeness only",
        "Names, topics and shared words add nothing",
        supports=SupportTuning(name_needs_cosine=NEVER, word_needs_cosine=NEVER, topic_bonus=0, shared_words_bonus=0),
    ),
    Variation(
        "no levels",
        "Introductory and service courses count fully",
        FitTuning(first_course_depth=1),
        SupportTuning(first_course_groundwork=1, first_course_subject=1),
    ),
)


def moved_settings(occupation: bool) -> Iterator[Variation]:
    """Each setting that bears on this kind of target, down and then up; and then all thresholds at once."""
    foreign = OF_POSTINGS if occupation else OF_OCCUPATIONS
    thresholds, constants = ([name for name in own if not name.startswith(foreign)] for own in (THRESHOLDS, CONSTANTS))
    for name in thresholds:
        for step in (-THRESHOLD_STEP, THRESHOLD_STEP):
            yield _with(f"{name} {step:+g}", THRESHOLDS[name], {name: max(USUAL[name] + step, 0)})
    for name in constants:
        for step in (-CONSTANT_STEP, CONSTANT_STEP):
            yield _scaled(Variation(f"{name} {step:+.0%}", CONSTANTS[name]), name, 1 + step)
    for step in (-THRESHOLD_STEP, THRESHOLD_STEP):
        values = {name: max(USUAL[name] + step, 0) for name in thresholds}
        yield _with(f"all thresholds {step:+g}", "Every threshold at once", values)


def _scaled(usual: Variation, name: str, factor: float) -> Variation:
    if name == "skill_share":
        return usual._replace(skills=factor)
    if name == "subject_share":
        return usual._replace(subject=factor)
    value = USUAL[name] * factor
    return _with(usual.name, usual.description, {name: min(value, 1) if name in AT_MOST_ONE else value})


def _with(name: str, description: str, values: Mapping[str, float]) -> Variation:
    fit, supports = ({key: values[key] for key in own._fields if key in values} for own in (FitTuning, SupportTuning))
    return Variation(name, description, FitTuning(**fit), SupportTuning(**supports))
